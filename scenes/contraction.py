"""Two wild guesses, swept side by side, meet at one fixed point: their largest gap must shrink."""

import numpy as np
from manim import Mobject

from bellman_core.explain.display import Format, Scale
from bellman_core.explain.spread import fast_forward
from bellman_core.explain.stories.guesses import Guesses
from bellman_core.explain.sums import Piece
from bellman_core.stage import outlines
from bellman_core.stage.frame import CONTENT, Box, Layer, point
from bellman_core.stage.lesson import Lesson
from bellman_core.stage.motion import (
    Motion,
    appear,
    arrive,
    draw,
    during,
    linear,
    move,
    pulse,
    send,
    staggered,
    vanish,
)
from bellman_core.stage.props.gap_chart import GapChart
from bellman_core.stage.props.panels import named, seats
from bellman_core.stage.shapes import Shape, bounds
from bellman_core.stage.text import NORMAL, SMALL, Label, maths, row, text
from bellman_core.stage.view import View
from bellman_core.stage.views import view_of

MOST_PULSES = 30


class Contraction(Lesson):
    takes = frozenset({"seed"})

    def construct(self) -> None:
        self.set_the_stage()
        story, say = self.story, self.say

        large = self.boards(CONTENT)  # until the chart needs the room
        with self.beat("guesses", story.opening()):
            for view, name in large:
                self.play(view.reveal(), appear(name), run_time=1)

        with self.beat("gap", story.gap(say)):
            self.step_aside(large)
            self.measure(0, run_time=1.4)

        self.sweep(1)
        if (state := story.worsened()) is not None:
            with self.beat("worse", story.worse(state, say), hold=1.2):
                self.subtract(
                    1, state, f"this gap, up from {story.gap_at(0, state, say)}", run_time=1.4
                )

        with self.beat("why", story.why(), hold=1.5):
            self.cancel_the_rewards()

        with self.beat("bound", story.limit(), hold=1.2):
            line, name = self.chart.limit(story.bound, story.largest(0, say))
            rule = maths('"new" lt.eq <discount|gamma> times "old"', 0.52)
            self.state_that("the largest gap, at every sweep", rule)
            self.play(draw(line), appear(name).during(0.5, 0.9), run_time=1.5)

        for sweep in story.slow[1:]:
            self.sweep(sweep)
        if story.slow[-1] < story.sweeps:
            self.fast_forward(story.slow[-1])

        with self.beat("meet", story.ending(say), hold=1.2):
            self.play(self.clear_working(), run_time=0.4)
            self.pulse_in_pairs()

        caption = "With γ below 1, every guess ends at this one fixed point: Banach’s theorem."
        with self.beat("fixed-point", caption, hold=2):
            claim = maths('<value|v^*> = "sweep"(<value|v^*>)', 0.52)
            self.state_that("the only values a sweep leaves alone", claim)
            self.pulse_in_pairs()

    def set_the_stage(self) -> None:
        problem = self.load()
        story = self.story = Guesses(problem, self.direction.solve)
        grid = problem.grid
        width = float(np.clip(0.8 + 3.9 * grid.cols / grid.rows, 4.7, 7)) if grid else 7
        left, right = CONTENT.cut_left(width, gap=0.35)
        self.working, below = right.cut_top(1.25, gap=0.1)
        self.chart = GapChart(story.gaps, below)
        self.views, self.names = zip(*self.boards(left), strict=True)
        self.say = Format(min(view.say.decimals for view in self.views))
        self.passing: list[Mobject] = []
        self.description = story.description(self.say)
        self.head(self.title_at(0), problem)

    def boards(self, box: Box) -> list[tuple[View, Label]]:
        """Both guesses at sweep 0, each with its name."""
        story, problem, boards = self.story, self.story.problem, []
        # Colours suit the answer, not the guesses, so that the boards come into focus.
        answer = Scale.of(*((problem, trace.values[-1]) for trace in story.traces))
        scale = Scale(float(f"{1.3 * answer.limit:.2g}"))
        for i, seat in enumerate(seats([problem] * 2, box, title_width=0.6)):
            seen = np.vstack([story.sample(i), story.sample(1 - i), story.traces[i].values[-1]])
            view = view_of(problem, seen, seat.view, self.direction, scale)
            boards.append((view, named(view, seat, Piece("AB"[i]))))
        return boards

    def step_aside(self, large: list[tuple[View, Label]]) -> None:
        """The large boards shrink to where the small ones stand, which take over."""
        motions = [appear(self.chart).during(0.7, 1)]
        for (old, old_name), view, name in zip(large, self.views, self.names, strict=True):
            start, end = bounds(old), bounds(view)
            scale = min(end.width / start.width, end.height / start.height)
            motions += [
                # First to their own heights, so that they pass clear of each other.
                move(old, point(start.x, end.y), scale=scale).during(0, 0.35),
                move(old, end.center).during(0.35, 0.75),
                vanish(old_name).during(0, 0.2),
                vanish(old).during(0.75, 0.92),
                *during(0.75, 0.95, map(appear, (view, name))),
            ]
        self.play(motions, run_time=1.3)

    def title_at(self, sweep: int) -> list[Piece]:
        return [Piece("Two guesses"), Piece(": sweep "), Piece(str(sweep))]

    def clear_working(self) -> list[Motion]:
        gone, self.passing = self.passing, []
        return [vanish(thing) for thing in gone]

    def subtract(self, sweep: int, state: int, name: str, run_time: float) -> Label:
        """One state's two values fly from their boards into a difference."""
        clearing, box = self.clear_working(), self.working
        pieces = self.story.subtraction(sweep, state, self.say)
        size = float(np.clip(box.width / row(pieces, 1).advance, SMALL, 0.52))
        line = row(pieces, size)
        title = self.titled(name, line)
        marks = [view.highlight([state]) for view in self.views]
        sources = {str(i): view.spot(state) for i, view in enumerate(self.views)}
        motions = [
            arrive(part, sources[part.key]).during(0.25, 0.85)
            if part.key in sources
            else appear(part).during(0.75, 1)
            for part in line.parts
        ]
        self.add(line)
        self.passing = [title, *marks, line]
        coming = during(0.15, 0.35, map(appear, self.passing[:-1]))
        self.play(during(0, 0.15, clearing), coming, motions, run_time=run_time)
        return line

    def measure(self, sweep: int, run_time: float) -> None:
        """The largest gap is worked out, and lands on the chart."""
        if not self.story.gaps[sweep]:
            self.play(self.clear_working(), self.grow_chart(sweep), run_time=0.6)
            return
        line = self.subtract(sweep, int(self.story.widest[sweep]), "the largest gap", run_time)
        result = line.twin()
        for part in result.parts[:-1]:
            part.points = part.points[:0]
        self.play(
            send(result, self.chart.dot_at(sweep), scale=0.4),
            self.grow_chart(sweep).during(0.6, 1),
            run_time=0.7 * run_time,
        )

    def grow_chart(self, sweep: int) -> Motion:
        return Motion(self.chart, lambda t: self.chart.set_sweep(max(0, sweep - 1 + t)))

    def sweep(self, sweep: int) -> None:
        with self.beat("sweep", self.story.sweep(sweep, self.say), nth=sweep):
            runs = zip(self.views, self.story.traces, strict=True)
            self.play(
                during(0, 0.4, self.clear_working()),
                [view.to_values(trace.values[sweep]).during(0.3, 0.8) for view, trace in runs],
                self.heading.retitle(self.title_at(sweep)).during(0, 0.4),
                run_time=1,
            )
            self.measure(sweep, run_time=1.3 if sweep == 1 else 1)

    def titled(self, words: str, line: Label) -> Label:
        """Put `line` where the working goes, and give its title."""
        box = self.working
        line.at(box.x, box.bottom + 0.3)
        return text(words, SMALL, "muted").at(box.x, box.top - 0.35)

    def state_that(self, words: str, line: Label) -> None:
        clearing = during(0, 0.4, self.clear_working())
        self.passing = [self.titled(words, line), line]
        self.play(clearing, during(0.4, 1, map(appear, self.passing)), run_time=0.8)

    def cancel_the_rewards(self) -> None:
        """For one move, the two scores differ only by gamma times the old gap."""
        box = self.working
        scores = maths(
            "(<reward:a|r> + <discount|gamma> <value|A>) - "
            "(<reward:b|r> + <discount|gamma> <value|B>)"
            " = <discount|gamma> (<value|A> - <value|B>)",
            NORMAL if box.width > 6.5 else SMALL,
        )
        self.state_that("one move’s score, A minus B", scores)
        self.wait(0.8)
        strokes = [struck(scores.part(key)) for key in "ab"]
        self.play(staggered(map(draw, strokes)), run_time=1)
        self.passing += strokes

    def fast_forward(self, first: int) -> None:
        """Every frame shows one true sweep; nothing is blended."""
        story, shown = self.story, first

        def advance(t: float) -> None:
            nonlocal shown
            if (sweep := fast_forward(first, story.sweeps, t)) != shown:
                shown = sweep
                for view, trace in zip(self.views, story.traces, strict=True):
                    view.set_values(trace.values[sweep])
                self.chart.set_sweep(sweep)
                self.heading.set_title(self.title_at(sweep))

        caption = "Fast forward. The two guesses forget where they began."
        with self.beat("fast-forward", caption, hold=0.4):
            self.play(self.clear_working(), run_time=0.3)
            self.play(
                Motion(self.chart, advance, ease=linear),
                [Motion(thing, lambda _: None) for thing in (self.heading, *self.views)],
                run_time=float(np.clip(0.4 * (story.sweeps - first), 1.5, 6)),
            )

    def pulse_in_pairs(self) -> None:
        """Each number swells with its twin on the other board."""
        states = list(self.views[0].numbers)
        if not 0 < len(states) <= MOST_PULSES:
            self.play([pulse(name) for name in self.names], run_time=1)
            return
        waves = [staggered((pulse(view.numbers[s]) for s in states), 0.3) for view in self.views]
        self.play(*waves, run_time=2)


def struck(thing: Mobject) -> Shape:
    box = bounds(thing).grown(0.08)
    ends = point(box.left, box.bottom), point(box.right, box.top)
    return Shape(outlines.polyline(ends), stroke="ink", width=3, layer=Layer.FLYING)

"""A walk's discounted rewards add up to its return, and the long sum folds into one step."""

from collections.abc import Mapping

import numpy as np
from manim import Group, Mobject

from bellman_core.errors import BadInput
from bellman_core.explain.settled import settled
from bellman_core.explain.stories.long_sum import LongSum, real_walk
from bellman_core.stage.frame import CONTENT, Box, point
from bellman_core.stage.lesson import Lesson
from bellman_core.stage.motion import (
    Motion,
    appear,
    arrive,
    draw,
    during,
    fade,
    linear,
    move,
    pulse,
    recolour,
    send,
    staggered,
    vanish,
    within,
)
from bellman_core.stage.moves import gather, walk_along
from bellman_core.stage.props.reward_bars import RewardBars, bracket_under
from bellman_core.stage.shapes import Shape, bounds, set_presence
from bellman_core.stage.text import SMALL, Label, Part, maths, row, text
from bellman_core.stage.views import view_of

BOARD, PANEL = CONTENT.cut_left(5.1, gap=0.4)
CHART, SUMS = PANEL.cut_top(2.85)
MOST_TERMS = 5
LEAST_ROOM = 0.8  # in a narrower state, a symbol would touch the walk's arrows


class Returns(Lesson):
    default_grid = "toll"
    takes = frozenset({"policy", "seed"})

    def construct(self) -> None:
        self.set_the_stage()
        self.walk()
        story, bars = self.story, self.bars
        long, factored, folded = self.lines

        with self.beat("shrink", story.shrink()):
            for t, weight in enumerate(story.weights(0)):
                self.play(bars.weigh(t, weight), run_time=0.9 if t == 1 else 0.65)

        with self.beat(
            "sum", story.remark("Add them up. That is the walk's return, G: {total}."), hold=1.2
        ):
            self.add(long)
            self.drop_into(long, {f"term-{t}": weight for t, weight in enumerate(bars.weights)})
            self.name(0, "G", long.part("whole"))

        caption = "Every term after the first contains γ. Take one γ outside the bracket."
        with self.beat("tail", caption, hold=1.4):
            bracket = bracket_under(bounds(*self.tail(long, with_sign=True)))
            self.play(draw(bracket), fade(bars.columns[0], 0.35))
            self.play(*(bars.weigh(t, weight) for t, weight in enumerate(story.weights(1), 1)))
            self.add(factored)
            origins = {part.key: part for part in long.parts if part.key.startswith("term")}
            self.drop_into(factored, {**origins, "discount": bracket})

        caption = "Inside is the return from the next state, one step on: G′, which is {next}."
        with self.beat("fold", story.remark(caption), hold=1.4):
            ahead, inside = (
                self.view.highlight([story.episode.states[1]], "value"),
                self.tail(factored),
            )
            self.play(appear(ahead), [recolour(part, "value") for part in inside], run_time=0.8)
            self.wait(0.8)
            self.add(folded)
            others = [part for part in folded.parts if part.key != "next"]
            knot = bounds(folded.part("next")).center
            self.play(
                [appear(part).during(0.6, 1) for part in others],
                appear(folded.part("next")).during(0.6, 0.9),
                [vanish(part).during(0, 0.4) for part in factored.parts if part not in inside],
                [move(part, knot, scale=0.4).during(0, 0.8) for part in inside],
                [vanish(part).during(0.35, 0.7) for part in inside],
                run_time=1.6,
            )
            self.name(1, "G'", folded.part("next"))

        caption = "The whole long sum is one reward, r, plus γ times the next return."
        with self.beat("equation", caption, hold=1.6):
            source = "<value:whole|G> = <reward:term-0|r> + <discount|gamma> thin <value:next|G'>"
            equation = maths(source, 0.66).at(SUMS.x, SUMS.bottom + 0.3)
            self.add(equation)
            numbers = {part.key: part for part in folded.parts if part.key != "ink"}
            self.play(
                gather(equation, numbers),
                fade(bars.columns[0], 1),
                *(bars.weigh(t, weight) for t, weight in enumerate(story.weights(0)) if t),
                run_time=1.8,
            )

        self.value(folded.part("result"), ahead)

    def set_the_stage(self) -> None:
        trace = self.trace = settled(self.direction, self.load())
        episode = real_walk(trace, self.direction.solve.seed or 0)
        for most in range(MOST_TERMS, 1, -1):
            story = self.story = LongSum(trace, episode, most, self.direction.digits)
            sums = story.written_out(), story.factored(), story.folded()
            size = min(0.46, SUMS.width / max(row(pieces, 1).advance for pieces in sums))
            if size >= SMALL:
                break
        else:
            raise BadInput("the walk's numbers are too long to draw; use fewer --digits")
        left = SUMS.x - max(row(pieces, size).advance for pieces in sums) / 2
        self.lines = [
            row(pieces, size).at(left, SUMS.top - drop, "left")
            for pieces, drop in zip(sums, (0.55, 1.35, 1.35), strict=True)
        ]
        self.bars = RewardBars(story, CHART)
        seen = np.array([trace.problem.mdp.terminal_value, trace.values[-1]])
        self.view = view_of(trace.problem, seen, BOARD, self.direction)
        self.names: dict[int, Label] = {}
        self.description = story.description()
        self.head("The return", trace.problem)

    def walk(self) -> None:
        """The values are the end of this story, so until then the states are blank."""
        story, view, bars = self.story, self.view, self.bars
        steps = len(story.episode.pairs)
        with self.beat("walk", story.walk()):
            self.blanks = Group(*view.numbers.values())
            self.add(view)
            self.play(
                view.reveal(),
                Motion(view, lambda _: set_presence(self.blanks, 0), ease=linear),
                appear(bars.axis),
            )
            self.add(*bars.columns)
            motions = []
            for t, term in enumerate(story.terms):
                is_last = t == len(story.terms) - 1
                reached = 0.76 * (1 if is_last else (t + 1) / steps)
                motions += during(reached, reached + 0.22, bars.collect(t, view.spot(term.state)))
            trip = walk_along(view, story.episode.states)
            self.play(trip.during(0, 0.82), motions, run_time=min(7, 2 + steps))

    def drop_into(self, line: Label, origins: Mapping[str, Mobject]) -> None:
        """Each number starts just under its origin, from left to right, so that none collide."""
        under = {
            key: Box.around(bounds(origin).center - point(0, 0.3), 0, 0)
            for key, origin in origins.items()
        }
        self.play(
            staggered(
                (
                    arrive(part, under[part.key], 0) if part.key in under else appear(part)
                    for part in line.parts
                ),
                0.3,
            ),
            run_time=1.9,
        )

    def name(self, step: int, symbol: str, source: Part) -> None:
        """A return is written on the state where it starts, if that has a blank for it."""
        state = self.story.episode.states[step]
        is_blank = state in self.view.numbers and not self.trace.problem.mdp.is_terminal[state]
        if is_blank and self.view.spot(state).width > LEAST_ROOM and state not in self.names:
            blank = self.view.numbers[state]
            self.names[state] = maths(symbol, blank.size, "value").on(bounds(blank).center)
            self.play(arrive(self.names[state], source), run_time=0.8)

    def value(self, result: Part, ahead: Shape) -> None:
        story, view, start = self.story, self.view, self.story.episode.states[0]
        with self.beat("value", story.value(), hold=2):
            copy = text(story.say(story.returns[0]), colour="value").on(bounds(result).center)
            self.play(
                [vanish(mark) for mark in (ahead, *self.names.values())],
                appear(view.highlight([start], "value")),
                pulse(result, 1.1),
                run_time=0.7,
            )
            arriving = [send(copy, view.center_of(start))] if story.is_certain else []
            self.play(
                arriving,
                view.to_values(self.trace.values[-1]).during(0.4, 0.8),
                Motion(view, lambda t: set_presence(self.blanks, within(t, 0.65, 1)), ease=linear),
                run_time=1.8,
            )

    def tail(self, line: Label, *, with_sign: bool = False) -> list[Part]:
        """The second term, the last, and all between."""
        keys = [part.key for part in line.parts]
        first, last = keys.index("term-1"), keys.index(f"term-{len(self.story.terms) - 1}")
        return line.parts[first - with_sign : last + 1]

"""One real step, three targets: Expected SARSA, SARSA and Q-learning differ in a single term."""

import numpy as np
from manim import Group, Mobject

from bellman_core.explain.display import Format
from bellman_core.explain.stories.next_terms import TargetRemarks, telling_transition
from bellman_core.stage.frame import CONTENT, Box, point
from bellman_core.stage.lesson import Lesson
from bellman_core.stage.motion import (
    Motion,
    appear,
    arrive,
    draw,
    fade,
    pulse,
    relabel,
    staggered,
    vanish,
)
from bellman_core.stage.moves import gather, walk_along, work_out
from bellman_core.stage.pictures.grid_view import Cells
from bellman_core.stage.pictures.wedges import Wedges
from bellman_core.stage.props import growth
from bellman_core.stage.props.step_pictures import move_mark, picture_of, step_marks
from bellman_core.stage.props.target_card import TargetCard
from bellman_core.stage.shapes import frame_around, set_presence
from bellman_core.stage.text import SMALL, Label, maths
from bellman_core.stage.views import view_of
from bellman_core.stage.working import Working, lines_that_fit

OWN_EPSILON = 0.2
LEARNERS = {
    "Expected SARSA": "sum_(a') pi(a'|s') thin q(s',a')",
    "SARSA": "q(s',a')",
    "Q-learning": "limits(max)_(a') q(s',a')",
}
SHORT_TERMS = ("average", "as taken", "max")


class Family(Lesson):
    takes = frozenset({"seed", "epsilon"})

    def construct(self) -> None:
        self.set_the_stage()
        self.one_step()
        self.three_targets()
        self.off_policy()

    def set_the_stage(self) -> None:
        direction = self.direction
        trace = self.solve()
        problem, values = trace.problem, trace.values[-1]
        grid = problem.grid
        # Three cells across then have room for −0.90, as the cards write it.
        left, right = CONTENT.cut_left(5.82 if grid else 6.2, gap=0.35)
        width = max(left.width, Cells(grid, CONTENT).box.width if grid else 0)
        middle = Box.around(CONTENT.center, width, CONTENT.height)
        board = self.board = picture_of(trace, left, direction)
        self.opening = picture_of(trace, middle, direction)
        self.plain = (
            view_of(problem, values, middle, direction, board.colour_scale) if grid else None
        )

        # The sums quote the wedges, so they keep the wedges' decimals where those are enough.
        shown = board.say_q if isinstance(board, Wedges) else board.say
        is_enough = direction.digits is None and shown.decimals >= min(2, board.say.decimals)
        decimals = (shown if is_enough else board.say).decimals
        say = Format(max(decimals, int(direction.digits is None)))  # an average is rarely whole
        self.seed, epsilon = direction.solve.seed or 0, direction.solve.epsilon
        self.step = telling_transition(
            trace, say, OWN_EPSILON if epsilon is None else epsilon, self.seed
        )
        self.strip, self.below = right.cut_top(1.05, gap=0.1)
        self.rows = self.below.rows(3, gap=0.14)
        self.cards = [
            TargetCard(name, term, self.step, target, board.colour_scale, box)
            for name, term, target, box in zip(
                LEARNERS, SHORT_TERMS, self.step.targets, self.rows, strict=True
            )
        ]
        self.form = self.form_with('thin "?"')
        self.remarks = TargetRemarks(self.step)
        self.description = self.remarks.description()
        self.head("One step, three targets", problem)

    def form_with(self, term: str) -> Label:
        start = '<value:lhs|q(s,a)> "aims at" <reward|r> + <discount|gamma>'
        source = f"{start} thin <value:next|{term}>"
        size = float(np.clip(self.strip.width / 17.6, SMALL, 0.39))  # the average's line, in ems
        return maths(source, size).on(point(self.strip.left, self.strip.y + 0.15), "left")

    def one_step(self) -> None:
        board, opening, step = self.board, self.opening, self.step
        landing = step.walk[-1]
        with self.beat("wedges", self.remarks.wedges(), hold=1.5):
            self.play((self.plain or opening).reveal(), run_time=1.2)
            self.wait(0.6)
            if self.plain:
                self.play(
                    [fade(number, 0).during(0, 0.2) for number in self.plain.numbers.values()],
                    appear(opening).during(0.2, 0.85),
                    vanish(self.plain).during(0.7, 1),
                    run_time=1.3,
                )
            else:
                self.play(staggered(map(pulse, opening.q_numbers.values())), run_time=1.3)

        with self.beat("step", self.remarks.step(), hold=1.2):
            if len(set(step.walk[:-1])) > 1:
                standing = [*self.mobjects]
                before = walk_along(opening, step.walk[:-1])
                self.play(before, run_time=min(3, 0.5 * len(step.walk)))
                self.play([vanish(m) for m in self.mobjects if m not in standing], run_time=0.3)
            marks = step_marks(opening, step)
            self.play(staggered(map(appear, marks), 0.4), run_time=1.5)

        with self.beat("form", self.remarks.form(), hold=1.2):
            self.play(
                growth.step_aside([opening, *marks], [board, *step_marks(board, step)]), run_time=1
            )
            self.add(self.form)
            self.play(
                arrive(self.form.part("lhs"), move_mark(board, step.pair)),
                [appear(part).during(0.6, 1) for part in self.form.parts if part.key != "lhs"],
                run_time=1.3,
            )
            for card in self.cards:
                set_presence(card, 0)
                self.add(card)
            self.play(
                staggered(arrive(card.cell, board.spot(landing), 0.2) for card in self.cards),
                run_time=1.8,
            )

    def three_targets(self) -> None:
        first, second, third = self.cards
        waiting = Group(second.cell, third.cell)
        with self.beat("average", self.remarks.average(), hold=2):
            self.play(fade(waiting, 0), self.take_up(0), run_time=0.9)
            box = self.below.trimmed(top=self.rows[0].height + 0.15)
            table = Working(self.step.averaging(lines_that_fit(box)), box)
            self.add(table)
            plans = [
                work_out(line, {} if pair is None else {"value": first.numbers[pair]})
                for line in table.lines
                for pair in [line.entry.source]
            ]
            for motions in plans:
                self.play(motions, run_time=3.2 / len(plans))

        with self.beat("expected-sarsa", self.remarks.expected_sarsa(), hold=1.2):
            self.aim(first, table.lines[-1].result)
            self.play(vanish(table).during(0, 0.5), fade(waiting, 1).during(0.5, 1), run_time=0.8)

        with self.beat("sarsa", self.remarks.sarsa(), hold=1.2):
            self.taken = move_mark(self.board, self.step.next_pair)
            self.play(appear(self.taken), self.take_up(1), run_time=1.2)
            self.aim(second, self.lit_number(1))

        with self.beat("q-learning", self.remarks.q_learning(), hold=1.2):
            self.play(vanish(self.taken), self.take_up(2), run_time=1.2)
            self.aim(third, self.lit_number(2))

        with self.beat("compare", self.remarks.compare(), hold=1.5):
            for key in ("value", "result"):
                parts = [part for card in self.cards for part in card.sum.parts if part.key == key]
                if parts:
                    self.play(staggered(pulse(part, 1.35) for part in parts), run_time=1.4)

    def take_up(self, index: int) -> list[Motion]:
        """The learner's term goes into the equation, and its wedges light up."""
        card, term = self.cards[index], list(LEARNERS.values())[index]
        return [
            relabel(self.form, self.form_with(term)),
            *map(appear, (card.title, card.term)),
            *card.light(self.step.targets[index]),
        ]

    def lit_number(self, index: int) -> Label:
        pair = self.step.options[int(np.argmax(self.step.targets[index].weights))]
        return self.cards[index].numbers[pair]

    def aim(self, card: TargetCard, source: Mobject) -> None:
        self.play(gather(card.sum, {"value": source}), run_time=1.7)

    def off_policy(self) -> None:
        other = self.step.by_another_walker(self.seed)
        with self.beat("another-walker", self.remarks.another_walker(other), hold=1.2):
            for card, target in zip(self.cards[:2], other.targets, strict=False):
                self.play(card.to_target(target), run_time=1.3)

        with self.beat("off-policy", self.remarks.off_policy(), hold=2):
            self.play(draw(frame_around(self.rows[2], pad=0.06)), run_time=1.2)

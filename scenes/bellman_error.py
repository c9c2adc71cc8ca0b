"""Each step measures how wrong a value is; for the true values the errors balance at zero."""

import numpy as np
from manim import Mobject

from bellman_core.errors import BadInput
from bellman_core.explain.display import Format
from bellman_core.explain.numbers import trimmed
from bellman_core.explain.stories.fork import telling_state
from bellman_core.explain.stories.surprise import Balance, Surprises, balance_of
from bellman_core.explain.stories.td_step import TdStep, with_sign
from bellman_core.stage.legend import legend
from bellman_core.stage.lesson import Lesson
from bellman_core.stage.motion import (
    Motion,
    appear,
    arrive,
    draw,
    during,
    pop,
    relabel,
    send,
    staggered,
    vanish,
)
from bellman_core.stage.moves import gather, work_out
from bellman_core.stage.props.beam import Beam, odds
from bellman_core.stage.props.tally import Tally
from bellman_core.stage.props.td_desk import Desk, WorkedStep, step_arrows
from bellman_core.stage.views import Layout, view_of
from bellman_core.stage.working import Working

ERROR = "<ink:error|delta> = <reward|r> + <discount|gamma> thin <value|V(s')> - <value:old|V(s)>"
AVERAGE = '<chance|"average of"> thick delta = 0'


class BellmanError(Lesson):
    takes = frozenset({"alpha", "seed", "state"})

    def construct(self) -> None:
        problem, options = self.load(), self.direction.solve
        if options.sweeps is not None or options.tol is not None:
            raise BadInput("--sweeps and --tol do not apply: this scene needs the exact values")
        named = self.direction.state
        state = None if named is None else telling_state(problem, problem.initial_values, named)
        story = self.story = Surprises(problem, options.alpha, options.seed or 0, state)
        balance = balance_of(story, state)
        self.description = story.description(balance)
        self.desk = Desk.of(problem)
        seen = np.vstack([story.nudged.values, story.truth, *([balance.values] if balance else [])])
        view = self.view = view_of(problem, seen, self.desk.view, self.direction)
        self.say = story.guessed[0].format(view.say, self.direction.digits)
        self.head("The Bellman error", problem)

        with self.beat(
            "guess", "These values are only a guess. A single step can put one to the test."
        ):
            self.play(view.reveal(), run_time=1.2)
            key = legend(view, Layout.of(problem).panel)
            self.play(staggered(map(appear, key), 0.3), run_time=1.4)

        self.one_step([*key])
        self.the_walk()
        self.the_truth()
        if balance is not None:
            self.on_average(balance)

    def one_step(self, leftovers: list[Mobject]) -> None:
        story, view, say = self.story, self.view, self.say
        step = story.guessed[0]
        worked = WorkedStep(step, say, self.desk, view.spot(step.state), view.spot(step.landing))
        self.walker, self.trail = view.highlight([step.state]), list[Mobject]()

        with self.beat("step", story.step_remark(say)):
            self.play(appear(self.walker), list(map(vanish, leftovers)), run_time=0.5)
            self.add(worked)
            self.play(worked.expect)
            self.play(self.stride(step), run_time=0.8)
            self.play(worked.look_ahead, run_time=1.3)
            self.play(worked.aim, run_time=0.8)

        with self.beat("error", story.error_remark(say)):
            self.play(worked.measure, run_time=1.5)

        with self.beat(
            "equation", "In symbols: r is the reward, V the value, and the step goes from s to s′."
        ):
            self.formula = self.desk.written(ERROR)
            sums = (*worked.error_line.working.parts, *worked.target_line.working.parts)
            origins = {part.key: part for part in sums if part.key != "ink"}
            self.add(self.formula)
            self.play(
                gather(self.formula, {**origins, "error": worked.error_line.result}), run_time=1.8
            )

        with self.beat("nudge", story.nudge_remark(say)):
            self.play(worked.nudge, run_time=1.6)
            self.play(
                send(worked.answer.twin(), view.center_of(step.state)),
                view.to_values(story.nudged.values[1]).during(0.55, 1),
                run_time=1.3,
            )
        self.table, self.gauge = worked.table, worked.gauge
        self.remove(worked)
        self.add(self.table, self.gauge)

    def the_walk(self) -> None:
        story, view = self.story, self.view
        errors = np.array([[step.error for step in run] for run in (story.guessed, story.checked)])
        tally = self.tally = Tally(
            "δ at each step", errors, self.desk.figure, lambda error: with_sign(self.say, error)
        )
        with self.beat(
            "walk", f"Each step of a walk has its own δ, and nudges the {view.noun} it left."
        ):
            self.play(vanish(self.gauge).during(0, 0.5), appear(tally).during(0.5, 1), run_time=0.6)
            self.play(tally.to_bar(0, errors[0, 0]), run_time=0.5)
            for i, step in enumerate(story.guessed[1:], 1):
                self.measure(i, step, lines=3, seconds=1.4)
                self.play(
                    send(self.table.lines[-1].result.twin(), view.center_of(step.state)),
                    view.to_values(story.nudged.values[i + 1]).during(0.55, 1),
                    run_time=0.8,
                )

    def the_truth(self) -> None:
        story, view = self.story, self.view
        with self.beat(
            "truth", "Now swap the guess for the true values. What becomes of the errors?"
        ):
            self.play(
                view.to_values(story.truth, np.linspace(0, 0.5, len(story.truth))),
                during(0, 0.4, map(vanish, [*self.trail, self.table])),
                self.walker.slide_to([story.checked[0].state]),
                run_time=1.5,
            )
        self.trail = []
        with self.beat("check", story.check_remark(), hold=1.5):
            for i, step in enumerate(story.checked):
                self.measure(i, step, lines=2, seconds=1.3)
                self.wait(0.7)

    def measure(self, index: int, step: TdStep, lines: int, seconds: float) -> None:
        """The walker takes the step, its sums are done, and its bar moves to its error."""
        motions = [vanish(self.table).during(0, 0.2)] if self.table in self.mobjects else []
        self.table = Working(step.entries(self.say)[:lines], self.desk.sums, keep_names=False)
        origins = {"value": self.view.spot(step.landing), "old": self.view.spot(step.state)}
        for i, line in enumerate(self.table.lines):
            motions += during(0.2, 0.9, work_out(line, origins if i < 2 else {}))
        self.add(self.table)
        self.play(
            during(0, 0.45, self.stride(step)),
            motions,
            self.tally.to_bar(index, step.error).during(0.6, 1),
            run_time=seconds,
        )

    def stride(self, step: TdStep) -> list[Motion]:
        """The outline marks the state under test, and an arrow the step from it."""
        arrows = step_arrows(self.view, step)
        self.trail += arrows
        slide = self.walker.slide_to([step.state]).during(0, 0.6)
        return [slide, *during(0.3, 1, map(draw, arrows))]

    def on_average(self, balance: Balance) -> None:
        view = self.view
        say = Format.of(
            np.r_[balance.errors * balance.chances, balance.values[balance.state]],
            self.direction.digits,
        )
        table = Working(balance.sums(say), self.desk.sums, keep_names=False)
        if not table.lines[0].working.wording:  # too wide for the desk
            table = Working(balance.sums(say, brief=True), self.desk.sums, keep_names=False)
        outcomes = [line.entry.name for line in table.lines]
        stacks = odds(balance.errors, balance.chances, outcomes, self.desk.figure)
        clearing = [
            *during(0, 0.4, map(vanish, [*self.trail, self.table, self.tally])),
            self.walker.slide_to([balance.state]),
        ]
        if balance.problem is not self.story.problem:
            caption = "Now a move slips sideways with chance {slip}. These are the new true values."
            with self.beat("slip", caption, slip=trimmed(balance.problem.slip)):
                self.play(
                    clearing,
                    self.heading.describe(balance.problem).during(0, 0.4),
                    view.to_values(balance.values).during(0.3, 1),
                    run_time=1.5,
                )
                self.play(self.fan_out(balance), staggered(map(pop, stacks)))
        else:
            with self.beat(
                "chance", "A move can end in several ways, and one value must serve for them all."
            ):
                self.play(clearing)
                self.play(self.fan_out(balance), staggered(map(pop, stacks)))

        caption = "The best move here is “{move}”. Its δ depends on where it lands."
        with self.beat("outcomes", caption, move=balance.move):
            own = {"old": view.spot(balance.state)}
            plans = [
                work_out(line, own | ({} if s is None else {"value": view.spot(s)}))
                for line in table.lines
                for s in [line.entry.source]
            ]
            self.add(table)
            for plan in plans:
                self.play(plan, run_time=1.1)

        names = [line.entry.result for line in table.lines]
        beam = Beam(balance.errors, balance.chances, names, self.desk.figure)

        def weigh(i: int) -> None:
            self.play(arrive(beam.names[i], table.lines[i].result), pop(beam.pins[i]), run_time=0.7)
            self.play(beam.load(i), run_time=1.3)

        with self.beat("beam", "Put each δ on a beam, with a weight as heavy as its chance."):
            self.play([vanish(stack.outcome) for stack in stacks], run_time=0.3)
            self.remove(*stacks)
            self.add(beam)
            self.play(beam.take(stacks), appear(beam.stand).during(0.65, 1), run_time=1.2)
            weigh(0)

        with self.beat("balance", "With every outcome on it, the beam comes level.", hold=1.2):
            for i in range(1, len(names)):
                weigh(i)

        with self.beat(
            "average",
            "The weighted errors add up to 0: with true values, δ is zero only on average.",
            hold=2,
        ):
            shares = Working(balance.shares(say), self.desk.sums, keep_names=False)
            plans = [
                work_out(line, {"chance": chance, "error": name})
                for line, chance, name in zip(shares.lines, beam.chances, beam.names, strict=True)
            ]
            self.add(shares)
            self.play(vanish(table), run_time=0.3)
            for plan in plans:
                self.play(plan, run_time=0.75)
            self.play(relabel(self.formula, self.desk.written(AVERAGE)), run_time=0.8)

    def fan_out(self, balance: Balance) -> list[Motion]:
        arrows = [a for step in balance.steps for a in step_arrows(self.view, step, "chance")]
        return list(map(draw, arrows))

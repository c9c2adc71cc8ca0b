"""Evaluate a policy, improve it, and repeat until no arrow flips."""

from dataclasses import replace
from itertools import compress

import numpy as np
from manim import Mobject

from bellman_core.errors import BadInput
from bellman_core.explain.captions import Remark
from bellman_core.explain.display import Scale
from bellman_core.explain.spread import Spread, fast_forward
from bellman_core.explain.stories.commentary import Commentary
from bellman_core.explain.stories.improvement import Rounds, worth_watching
from bellman_core.explain.sums import Piece
from bellman_core.explain.worked import WorkedBackup
from bellman_core.problems.mdp import Floats, Ints
from bellman_core.solvers.walk import find_walk
from bellman_core.stage.legend import legend
from bellman_core.stage.lesson import Lesson
from bellman_core.stage.motion import (
    Motion,
    appear,
    during,
    fade,
    linear,
    move,
    staggered,
    vanish,
)
from bellman_core.stage.moves import fill_in, final_walk
from bellman_core.stage.props.cycle import Cycle
from bellman_core.stage.props.round_strip import History
from bellman_core.stage.views import Layout, view_of
from bellman_core.stage.working import Working, lines_that_fit

WIDEST_SCALE = 8  # times the largest optimal value


class PolicyIteration(Lesson):
    takes = frozenset({"policy", "algorithm"})

    def construct(self) -> None:
        self.set_the_stage()
        run, rounds, view = self.run, self.rounds, self.view

        with self.beat("policy", rounds.opening()):
            self.play(view.reveal(), run_time=1.2)
            self.leftovers: list[Mobject] = [*legend(view, self.layout.panel)]
            self.play(staggered(map(appear, self.leftovers), 0.3), view.to_arrows(run.given > 0))
            self.play(view.stress_arrows(), run_time=0.8)

        if run.redirected.any():
            with self.beat("redirect", rounds.redirect()):
                self.flip(rounds.redirected(), run.rounds[0].policy, [])

        self.evaluate(1)
        self.choose("compare", rounds.gainer(), rounds.compare(rounds.gainer()))
        if tie := rounds.tie():
            self.choose("tie", tie, rounds.keep(tie))
        for k in rounds.slow():
            if k > 1:
                self.evaluate(k)
            with self.beat("improve", rounds.improve(k), nth=k):
                self.improve(k)
        if len(rounds.slow()) < rounds.count - 1:
            self.fast_forward(rounds.slow()[-1], rounds.count - 1)
        if rounds.count > 1:
            self.evaluate(rounds.count)

        with self.beat("stable", rounds.stable(), hold=2.5):
            self.improve(rounds.count)
        self.walk()

    def set_the_stage(self) -> None:
        options = self.direction.solve
        if options.algorithm not in (None, "policy-iteration"):
            raise BadInput("--algorithm: this scene shows policy-iteration; try rings or learning")
        replace(options, algorithm="policy-iteration").refuse_unused()
        problem = self.load()
        self.run = worth_watching(options, problem)
        self.layout = Layout.of(problem, averaged=True)
        # A first policy's huge losses must not wash out the values that follow.
        ever, final = (Scale.of((problem, self.run.trace.values[k:])).limit for k in (0, -1))
        scale = Scale(min(ever, WIDEST_SCALE * final))
        self.view = view_of(problem, self.run.trace.values, self.layout.view, self.direction, scale)
        self.rounds = Rounds(self.run, self.view.say, self.view.noun)
        self.description = self.rounds.description()
        self.cycle = Cycle(self.layout.equation)
        self.history = History(self.rounds, self.layout.work, self.layout.view)
        self.marks = self.view.highlight([])
        self.head(self.title_at(1), problem)

    def evaluate(self, k: int) -> None:
        with self.beat("evaluate", self.rounds.evaluate(k), nth=k):
            if k == 1:
                self.play(
                    during(0, 0.5, map(vanish, [*self.leftovers, self.marks])),
                    appear(self.cycle).during(0.5, 1),
                    run_time=0.7,
                )
            self.play(
                self.heading.retitle(self.title_at(k)).during(0, 0.3),
                vanish(self.marks).during(0.6, 1),
                self.cycle.evaluate(),
                self.view.to_values(self.run.trace.values[k], self.rounds.delays(k)),
                run_time=2 if k <= 2 else 1.4,
            )
            if k == 1:
                state, entries = self.rounds.evaluated(lines_that_fit(self.layout.work))
                table, focus = (
                    Working(entries, self.layout.work, keep_names=False),
                    self.view.highlight([state]),
                )
                sums = [motion for line in table.lines for motion in fill_in(line, self.view)]
                self.add(table)
                self.play(appear(focus).during(0, 0.3), sums, run_time=1.3)
                self.leftovers = [table, focus]

    def choose(self, name: str, worked: WorkedBackup, remark: Remark) -> None:
        """One state's moves are scored; the frame slides from the old move to the new."""
        view, first = self.view, self.run.rounds[0]
        room = lines_that_fit(self.layout.work)
        entries, is_old = self.rounds.scores(worked, room)
        table = Working(entries, self.layout.work)
        chosen = [line for line in table.lines if line.entry.is_best]
        old = list(compress(table.lines, is_old))
        beaten = [line for line in table.lines if line.entry.result != chosen[0].entry.result]
        frames, focus = [line.frame() for line in old], view.highlight([worked.state])
        arrows = np.where(
            view.problem.mdp.pair_state == worked.state, first.improved > 0, view.arrows
        )
        with self.beat(name, remark, hold=1.2):
            turn = [self.cycle.announce_improve()] if name == "compare" else []
            self.play(appear(focus), list(map(vanish, self.leftovers)), turn, run_time=0.5)
            plans = [fill_in(line, view) for line in table.lines]
            self.add(table)
            for plan in plans:
                self.play(plan, run_time=(3 if name == "compare" else 1.4) / max(3, len(plans)))
            self.play(list(map(appear, frames)), run_time=0.5)
            self.play(
                [move(f, chosen[0].box.center) for f in frames if old != chosen],
                [fade(line, 0.45) for line in beaten],
                view.to_arrows(arrows).during(0.4, 1),
            )
        self.leftovers = [table, *frames, focus]

    def improve(self, k: int) -> None:
        if self.history not in self.mobjects:
            self.play(
                during(0, 0.5, map(vanish, self.leftovers)),
                appear(self.history).during(0.5, 1),
                run_time=0.6,
            )
        self.flip(self.rounds.flips(k), self.run.rounds[k - 1].improved, [self.cycle.improve()])
        self.play(self.history.to_round(k), self.view.stress_arrows())

    def flip(self, states: Ints, policy: Floats, alongside: list[Motion]) -> None:
        """The states that change are outlined, and then their arrows turn."""
        self.marks = self.view.highlight(states)
        self.play(
            appear(self.marks).during(0, 0.3),
            self.view.to_arrows(policy > 0).during(0.4, 0.9),
            alongside,
            run_time=1.5,
        )

    def fast_forward(self, first: int, last: int) -> None:
        """Every frame shows one true round; nothing is blended."""
        shown = first

        def advance(t: float) -> None:
            nonlocal shown
            self.cycle.set_turns(t * min(6, last - first))
            if (k := fast_forward(first, last, t)) == shown:
                return
            for passed in range(shown, k):
                self.history.set_round(passed + 1)
            shown = k
            self.view.set_values(self.run.trace.values[k])
            if self.view.shows_arrows:
                self.view.set_arrows(self.run.rounds[k - 1].improved > 0)
            self.marks.enclose(self.rounds.flips(k))
            self.heading.set_title(self.title_at(k))

        with self.beat("fast-forward", self.rounds.fast_forward(), hold=0.4):
            others = (self.cycle, self.history, self.marks, self.heading)
            self.play(
                Motion(self.view, advance, ease=linear),
                [Motion(thing, lambda _: None) for thing in others],
                run_time=float(np.clip(0.7 * (last - first), 2.5, 6)),
            )

    def walk(self) -> None:
        trace, view = self.run.trace, self.view
        walk = find_walk(trace.problem, self.run.rounds[-1].policy > 0)
        if not walk.pairs:
            return
        remarks = Commentary(trace, Spread(trace), view.say, view.noun)
        with self.beat("walk", remarks.walk(walk), hold=2):
            self.play(final_walk(view, walk), run_time=min(4, 1 + 0.5 * len(walk.pairs)))

    def title_at(self, k: int) -> list[Piece]:
        return [Piece("Policy iteration"), Piece(": round "), Piece(str(k))]

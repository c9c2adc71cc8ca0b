"""How long a learner runs, and what its curves, averaged over many runs, truly show."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from bellman_core.errors import BadInput
from bellman_core.explain.captions import Remark, counted
from bellman_core.explain.display import Format
from bellman_core.explain.numbers import trimmed
from bellman_core.explain.stories.learning_methods import METHODS
from bellman_core.problems.mdp import Floats
from bellman_core.problems.problem import Problem
from bellman_core.solvers.episodes import start_chances
from bellman_core.solvers.learning import Learning
from bellman_core.solvers.options import SolveOptions

SHORT_RUN = 50  # episodes
LONGER = 4  # times the usual episodes
QUICK_STEPS = 8_000  # in a run


def learned(options: SolveOptions, problem: Problem) -> Learning:
    """Unless the user says how many episodes, a curve that is soon flat is cut short, and one
    that has far to go is given longer, if that is quick.
    """
    run = options.learning(problem)
    mean = run.start_values.mean(axis=0)
    if options.episodes is not None:
        return run
    if np.ptp(mean[SHORT_RUN // 2 :]) < 0.05 * np.ptp(mean):
        return replace(options, episodes=SHORT_RUN).learning(problem)
    if _is_under_way(run, 0.3) and sum(len(path.pairs) for path in run.paths) < QUICK_STEPS:
        with suppress(BadInput):  # past a limit, the shorter run will do
            return replace(options, episodes=LONGER * len(run.paths)).learning(problem)
    return run


def _is_under_way(run: Learning, share: float) -> bool:
    """Whether the average has over `share` of its way left, and its last third gained on that."""
    gaps = np.abs(run.start_values.mean(axis=0) - run.exact_start)
    return bool(share * gaps[0] < gaps[-1] < gaps[2 * len(gaps) // 3] - 0.04 * gaps[0])


class Curves:
    def __init__(self, run: Learning, digits: int | None, noun: str) -> None:
        self.run, self.trace, self.problem = run, run.trace, run.trace.problem
        self.method, self.learns_q = METHODS[run.trace.algorithm], run.trace.learned_q is not None
        self.runs, self.episodes, self.noun = len(run.returns), len(run.paths), noun
        self.mean = run.start_values.mean(axis=0)
        self.say = Format.of(np.r_[self.mean[-1], run.exact_start, self.earned], digits)

    def settings(self) -> str:
        exploring = f", ε = {trimmed(self.run.epsilon)}" if self.learns_q else ""
        return f": α = {trimmed(self.run.alpha)}{exploring}"

    @property
    def measure(self) -> str:
        """What the curves follow."""
        is_single = np.count_nonzero(start_chances(self.problem)) == 1
        return "value of the start" if is_single else "mean value of the starts"

    def fast_forward(self) -> Remark:
        template = f"Fast forward to episode {{last}}. The curve is the {self.measure}."
        return Remark(template, {"last": self.episodes})

    def many_runs(self) -> Remark:
        template = "One run can mislead. So average {runs} of them, each with its own luck."
        return Remark(template, {"runs": self.runs})

    def exact(self) -> Remark:
        who = "The runs average {mean}" if self.runs > 1 else "This run ends at {mean}"
        who += ", still closing in." if self.runs > 1 and _is_under_way(self.run, 0.05) else "."
        is_greedy = self.learns_q and not self.run.epsilon
        aim = METHODS["q-learning"].aim if is_greedy else self.method.aim
        return Remark(
            f"{aim} {who}",
            {"exact": self.say(self.run.exact_start), "mean": self.say(self.mean[-1])},
        )

    @property
    def settled_from(self) -> int:
        """The first fifth of the episodes is left out of an average of returns."""
        return self.episodes // 5

    @property
    def earned(self) -> float:
        return float(self.run.returns[:, self.settled_from :].mean())

    @property
    def returns_are_whole(self) -> bool:
        """False where episodes were cut short while their later rewards still counted."""
        ended = all(path.ended for path in self.run.paths[self.settled_from :])
        return ended or self.problem.mdp.gamma**self.run.max_steps < 1e-3

    def earnings(self) -> Remark:
        template = "What did its own walks earn? From episode {first} on, {earned} on average."
        costly = self.trace.algorithm == "q-learning" and self.run.epsilon
        best = self.run.exact_start
        if not self.returns_are_whole:
            template = (
                "Its walks, cut at {limit} steps, earn {earned} on average from episode {first}."
            )
        elif (
            costly
            and self.earned < best - 0.05 * abs(best)
            and abs(self.mean[-1] - best) < 0.05 * abs(best)
        ):
            template = (
                "Yet it still explores: from episode {first} on, its walks average only {earned}."
            )
        return Remark(
            template,
            {
                "first": self.settled_from + 1,
                "earned": self.say(self.earned),
                "limit": self.run.max_steps,
            },
        )

    def errors(self) -> Remark:
        first, last = self.run.errors.mean(axis=0)[[0, -1]]
        verb = "falls" if last < first else "goes"
        template = f"Over the {self.noun}s it can visit, the typical error {verb} "
        template += "from {first} to {last}."
        return Remark(template, {"first": self.say(first), "last": self.say(last)})

    def description(self) -> str:
        problem = self.problem
        return (
            f"{self.method.title} on {problem.title or problem.name}: after "
            f"{counted(self.episodes, 'episode')}, the start's value averages "
            f"{self.say(self.mean[-1])} over {counted(self.runs, 'run')}, against an exact "
            f"{self.say(self.run.exact_start)}."
        )


def in_view(curve: Floats, also: float, settled_from: int) -> tuple[int, Floats]:
    """Where to begin a curve whose first points would dwarf the rest, and the range to show."""
    low, high = min(curve[settled_from:].min(), also), max(curve[settled_from:].max(), also)
    room = max(high - low, abs(low), abs(high))
    outside = np.flatnonzero((curve < low - room) | (curve > high + room))
    first = int(outside[-1]) + 1 if outside.size else 0
    return first, np.r_[curve[first:], also]

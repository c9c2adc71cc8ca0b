"""A policy's values beside the best values, and what can truly be said of the pair."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from bellman_core.explain.captions import Remark, shortened
from bellman_core.explain.display import occupied
from bellman_core.explain.stories.fork import Fork
from bellman_core.explain.stories.fork_remarks import evaluated
from bellman_core.problems.problem import Problem
from bellman_core.solvers.backup import per_state
from bellman_core.solvers.options import SolveOptions
from bellman_core.solvers.planning import NotSettling
from bellman_core.solvers.trace import Trace


def both_runs(solve: SolveOptions, problem: Problem) -> tuple[Trace, Trace]:
    """Policy evaluation, by default of random moves, and value iteration."""
    best = replace(solve, policy=None).trace(problem)
    if solve.policy is None:
        with suppress(NotSettling):  # undiscounted, a random walk can take too long to end
            return evaluated(replace(solve, policy="uniform"), problem), best
    return evaluated(solve, problem), best


class Rivals:
    """`average` and `best` are one state's backups from the policy's values."""

    def __init__(self, runs: tuple[Trace, Trace], average: Fork, best: Fork, noun: str) -> None:
        self._runs, self._average, self._best, self._noun = runs, average, best, noun
        self._held = average.say(average.values[average.state])
        self.last = max(run.sweeps for run in runs)
        self._settled = all(run.converged for run in runs)

    def _remark(self, template: str, **facts: object) -> Remark:
        known = {
            "held": self._held,
            "average": self._average.result,
            "best": self._best.result,
            "move": shortened(self._best.leading.name),
            "last": self.last,
        }
        return Remark(template.replace("<cell>", self._noun), known | facts)

    def policy(self) -> Remark:
        run, chances = self._runs[0], self._average.policy
        assert chances is not None
        low, high = (per_state(run.problem.mdp, end, chances) for end in (np.minimum, np.maximum))
        how = "pick every move at random" if np.allclose(low, high) else "follow a fixed policy"
        worth = (
            "this is what each <cell> is worth" if run.converged else "these are the values so far"
        )
        return self._remark(f"If you {how}, {worth}.")

    def tree(self) -> Remark:
        return self._remark(
            "Score each move from one <cell>: its reward, plus γ times the value where it lands."
        )

    def twice(self) -> Remark:
        return self._remark(
            "One tree, twice. There are two ways to turn its scores into one value."
        )

    def average(self) -> Remark:
        if self._held == self._average.result:
            return self._remark(
                "Average them by the policy's chances, π: {average}, the <cell>'s own value."
            )
        return self._remark("Average them by the policy's chances, π: that gives {average}.")

    def maximum(self) -> Remark:
        if self._best.result == self._average.result:
            return self._remark("Or keep only the highest, the max. Here that is {best} too.")
        return self._remark("Or keep only the highest, the max: {best}, more than the policy gets.")

    def boards(self) -> Remark:
        return self._remark(
            "Now start again from zero, and sweep one copy of the world with each rule."
        )

    def sweep(self, sweep: int) -> Remark:
        if sweep == 1:
            return self._remark(
                "Sweep {sweep}: every <cell> averages on the left, and takes the max on the right.",
                sweep=sweep,
            )
        return self._remark("Sweep {sweep}: each side repeats its own rule.", sweep=sweep)

    def fast_forward(self) -> Remark:
        if self._settled:
            return self._remark("Fast forward, until neither side changes.")
        return self._remark("Fast forward to sweep {last}, and stop there.")

    def expectation(self) -> Remark:
        return self._remark(
            "The average asks: how good is this policy? Policy iteration is built on it."
        )

    def optimality(self) -> Remark:
        return self._remark(
            "The max asks: how good can it get? Value iteration and Q-learning use it."
        )

    def compared(self) -> tuple[int, Remark]:
        """The state to point at: the start, or else the one whose tree was shown."""
        problem, say = self._average.problem, self._average.say
        start, state = problem.start, self._average.state
        if start is not None and not problem.mdp.is_terminal[start]:
            state = start
        left, right = (say(run.values[-1][state]) for run in self._runs)
        place = "The start" if state == start else "This <cell>"
        gaps = (self._runs[1].values[-1] - self._runs[0].values[-1])[occupied(problem)]
        if not self._settled:
            template = place + " holds {left} and {right} so far; not all values have settled."
        elif np.abs(gaps).max() <= 1e-6 * problem.mdp.reward_size:
            template = "Both sides agree everywhere: this policy is already a best one."
        elif left == right:
            template = place + " reads {left} on both sides; the policy loses elsewhere."
        else:
            template = place + " is worth {left} under the policy, and {right} at best."
        return state, self._remark(template, left=left, right=right)

    def description(self) -> str:
        problem = self._average.problem
        return (
            f"The expectation and optimality equations side by side on "
            f"{problem.title or problem.name}: the scores of one state's moves average "
            f"{self._average.result}, and their max is {self._best.result}."
        )

"""Two wild starting guesses swept side by side, and the gaps between them."""

import numpy as np

from bellman_core.errors import BadInput
from bellman_core.explain.captions import Remark
from bellman_core.explain.display import Format, occupied
from bellman_core.explain.numbers import trimmed
from bellman_core.explain.stories.varying import choosing, refuse_if_no_moves
from bellman_core.explain.sums import Piece, number
from bellman_core.problems.mdp import Floats
from bellman_core.problems.problem import Problem
from bellman_core.solvers.backup import NOISE
from bellman_core.solvers.options import SolveOptions
from bellman_core.solvers.planning import DEFAULT_TOL, iterate

DRAWS = 30
SLOW_SWEEPS = 3
MOST_SAMPLED = 1_000_000


class Guesses:
    """`gaps[k]` is the largest gap after sweep k, at state `widest[k]`; `bound[k]` is its limit."""

    def __init__(self, problem: Problem, options: SolveOptions) -> None:
        gamma = problem.mdp.gamma
        if gamma == 1:
            raise BadInput("--gamma: contraction needs a gamma below 1; try --gamma 0.9")
        if options.sweeps == 0:
            raise BadInput("--sweeps: contraction needs at least 1 sweep")
        refuse_if_no_moves(problem)
        self.problem, self._shown = problem, choosing(problem)
        self.noun = "cell" if problem.grid else "state"
        tol = options.tol or DEFAULT_TOL
        starts = self._instructive_pair(np.abs(options.trace(problem).values[-1]).max(), options)
        self.sweeps = options.sweeps or max(
            iterate(problem, start_values=start, tol=tol).sweeps for start in starts
        )
        self.traces = [
            iterate(problem, start_values=start, sweeps=self.sweeps, tol=tol) for start in starts
        ]
        first, second = (trace.values for trace in self.traces)
        self._apart = np.abs(first - second) * occupied(problem)
        self._apart[self._apart <= NOISE * np.abs(first).max(axis=1, keepdims=True)] = 0
        self.gaps, self.widest = self._apart.max(axis=1), self._apart.argmax(axis=1)
        self.bound = self.gaps[0] * gamma ** np.arange(self.sweeps + 1)
        self.slow = range(1, min(SLOW_SWEEPS, self.sweeps) + 1)

    def _instructive_pair(self, size: float, options: SolveOptions) -> Floats:
        """[2, S] round numbers; if any draw allows, one state's gap grows in the first sweep."""
        unit = 10.0 ** np.floor(np.log10(size or 1) + 0.3)
        random = np.random.default_rng(options.seed or 0)
        for _ in range(DRAWS):
            # One guess runs high and one low, but they overlap, so a few states start close.
            whole = random.integers(-2, 10, (2, len(self._shown))) * [[1], [-1]]
            whole[1] -= whole[0] == whole[1]
            pair = np.asarray(unit * whole * self._shown)
            a, b = (iterate(self.problem, start_values=v, sweeps=1).values for v in pair)
            before, after = np.abs(a - b)
            if (after - before)[self._shown].max() >= unit and after.max() < before.max():
                break
        return pair

    def worsened(self) -> int | None:
        """The state whose own gap grew most in the first sweep, if any did to speak of."""
        growth = np.where(self._shown, self._apart[1] - self._apart[0], 0)
        return int(growth.argmax()) if growth.max() > 0.02 * self.gaps[0] else None

    def sample(self, guess: int) -> Floats:
        """One guess's rows of values; of a very large run, only some."""
        values = self.traces[guess].values
        return values[:: 1 + values.size // MOST_SAMPLED]

    def gap_at(self, sweep: int, state: int, say: Format) -> str:
        return trimmed(self._apart[sweep][state], say.decimals)

    def largest(self, sweep: int, say: Format) -> str:
        return self.gap_at(sweep, self.widest[sweep], say)

    def subtraction(self, sweep: int, state: int, say: Format) -> list[Piece]:
        """The larger value less the smaller. Their keys are their guesses' indices."""
        values = [float(trace.values[sweep][state]) for trace in self.traces]
        low, high = (number(say(values[i]), "value", str(i)) for i in np.argsort(values))
        return (high - low).equals(say(self._apart[sweep][state]))

    def _remark(self, template: str, **facts: object) -> Remark:
        gamma = trimmed(self.problem.mdp.gamma, 8)
        return Remark(template, {"noun": self.noun, "gamma": gamma, **facts})

    def opening(self) -> Remark:
        return self._remark("Does the first guess matter? Take two wild ones, A and B.")

    def gap(self, say: Format) -> Remark:
        template = "Find the {noun} where they disagree most. That largest gap is {gap}."
        return self._remark(template, gap=self.largest(0, say))

    def sweep(self, k: int, say: Format) -> Remark:
        before, after = self.largest(k - 1, say), self.largest(k, say)
        if not self.gaps[k - 1]:
            template = "Sweep {sweep}: they agree everywhere, and stay together."
        elif before == after:
            template = "Sweep {sweep}: the largest gap falls, too little to see yet."
        elif k == 1:
            template = "Sweep both once. The largest gap falls from {before} to {after}."
        else:
            template = "Sweep {sweep}: the largest gap falls again, to {after}."
        return self._remark(template, sweep=k, before=before, after=after)

    def worse(self, state: int, say: Format) -> Remark:
        template = "A single {noun} can get worse: this gap grew from {before} to {after}."
        before, after = (self.gap_at(k, state, say) for k in (0, 1))
        return self._remark(template, before=before, after=after)

    def why(self) -> Remark:
        return self._remark(
            "A move pays the same reward in A and B, so only γ times an old gap is left."
        )

    def limit(self) -> Remark:
        return self._remark(
            "So a sweep leaves at most {gamma} of the largest gap: it stays under this line."
        )

    def ending(self, say: Format) -> Remark:
        if not all(trace.converged for trace in self.traces):
            template = "Stopped at sweep {sweep}, not settled. The largest gap is {gap}."
        elif self.gaps[-1]:
            template = "By sweep {sweep} the gap is only {gap}. Both reach the same values."
        else:
            template = "By sweep {met} no gap is left. Both have reached the same values."
        met = int(np.count_nonzero(self.gaps))
        return self._remark(template, sweep=self.sweeps, met=met, gap=self.largest(-1, say))

    def description(self, say: Format) -> str:
        return (
            f"Two starting guesses on {self.problem.title or self.problem.name}, swept side by "
            f"side: their largest gap falls from {say(self.gaps[0])} to {say(self.gaps[-1])} by "
            f"sweep {self.sweeps}, never above the line set by gamma."
        )

"""The record of a solver's run, from which every number on screen is read.

`values[0]` is the start and `values[k]` follows sweep k. For policy iteration a "sweep" is a
round, and for a learner an episode. `residuals[k - 1]` is the largest change in sweep k.
"""

from dataclasses import dataclass

import numpy as np

from bellman_core.problems.mdp import Bools, Floats, freeze_arrays
from bellman_core.problems.problem import Problem
from bellman_core.solvers.backup import (
    NOISE,
    action_values,
    best_pairs,
    denoised,
    moved,
    term_sizes,
    top_pairs,
)
from bellman_core.solvers.walk import Walk, find_walk

SWEEPING = ("value-iteration", "policy-evaluation")
WIDEST_TIE = 1e-7  # relative; however loose the tolerance, a larger gap is a real one


@dataclass(frozen=True, eq=False, repr=False)
class Trace:
    problem: Problem
    algorithm: str
    values: Floats  # [K + 1, S]
    residuals: Floats  # [K]
    converged: bool
    policy: Floats | None = None  # [P] the chances being evaluated; None for the max backup
    in_place: bool = False
    learned_q: Floats | None = None  # [K + 1, P] for learners that keep action values

    def __post_init__(self) -> None:
        freeze_arrays(self)

    def __repr__(self) -> str:
        state = "converged" if self.converged else "not converged"
        return f"<Trace of {self.algorithm} on {self.problem.name}: {self.sweeps} sweeps, {state}>"

    @property
    def sweeps(self) -> int:
        return len(self.residuals)

    def q(self, k: int = -1) -> Floats:
        """[P] the action values under `values[k]`; a learner's own, if it keeps them."""
        if self.learned_q is not None:
            return np.asarray(self.learned_q[k])
        return action_values(self.problem.mdp, self.values[k])

    def best(self, k: int = -1) -> Bools:
        """[P] every tied best action under `values[k]`."""
        mdp, q = self.problem.mdp, self.q(k)
        if self.learned_q is not None:
            return top_pairs(mdp, q, NOISE * np.abs(q))
        sizes = term_sizes(mdp, self.values[k])
        slack = NOISE * sizes
        if k in (-1, self.sweeps) and self.converged and self.algorithm in SWEEPING:
            slack += np.minimum(self._still_to_come(), WIDEST_TIE * sizes)
        return top_pairs(mdp, q, slack)

    def _still_to_come(self) -> Floats:
        """[P] a generous estimate of how far q would yet move. Ties in the limit differ by this."""
        mdp = self.problem.mdp
        before, last = np.concatenate([[0.0], self.residuals])[-2:]
        rate = min(last / before if before else 1, mdp.gamma, 0.999)
        change = np.abs(self.values[-1] - self.values[-2])
        return np.asarray(2 * rate / (1 - rate) * mdp.expect(change[mdp.next_state]))

    def operands(self, k: int, s: int) -> Floats:
        """[S] the values that the backup of state `s` in sweep `k` read."""
        old, new = self._around(k)
        return np.concatenate([new[:s], old[s:]]) if self.in_place else old

    def won(self, k: int) -> Bools:
        """[P] the pairs with the highest action value in their backup of sweep `k`."""
        mdp = self.problem.mdp
        old, new = self._around(k)
        if not self.in_place:
            return best_pairs(mdp, old)
        is_new = mdp.next_state < mdp.pair_state[mdp.outcome_pair]
        later = mdp.gamma * np.where(is_new, new[mdp.next_state], old[mdp.next_state])
        sizes = mdp.expect(np.abs(mdp.reward) + np.abs(later))
        return top_pairs(mdp, denoised(mdp.expect(mdp.reward + later), sizes), NOISE * sizes)

    def changed(self, k: int) -> Bools:
        """[S] the states whose value changed in sweep `k`. None does in sweep 0."""
        return moved(*self._around(k)) if k else np.zeros(self.values.shape[1], dtype=bool)

    def walk(self) -> Walk:
        """The path from the start that follows the best actions under the last values."""
        return find_walk(self.problem, self.best())

    def _around(self, k: int) -> tuple[Floats, Floats]:
        if not 1 <= abs(k) <= self.sweeps:
            raise IndexError(f"sweep {k} is not among sweeps 1 to {self.sweeps}")
        return self.values[k - 1], self.values[k]


def largest_changes(values: Floats) -> Floats:
    return np.asarray(np.abs(np.diff(values, axis=0)).max(axis=1))

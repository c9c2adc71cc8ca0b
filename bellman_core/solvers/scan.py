"""One setting swept over a range: exact solutions along it, and where the best move changes.

The range is a row of notches, a round step apart. Some are solved, evenly spread; where two
neighbours disagree on a best move, bisection finds the first notch at which it has changed.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from bellman_core.problems import limits
from bellman_core.problems.mdp import Bools, Floats
from bellman_core.problems.problem import Problem
from bellman_core.solvers.backup import action_values, any_pair, term_sizes, top_pairs
from bellman_core.solvers.policy_iteration import iterate_policies

MOST_STATES = 2_500
FEWEST_NOTCHES = 200
MOST_DECIMALS = 6
TIE = 1e-9  # relative; well above what a linear solve rounds away


@dataclass(frozen=True, eq=False)
class Solved:
    notch: int
    setting: float
    problem: Problem
    values: Floats  # [S]
    q: Floats  # [P]
    best: Bools  # [P]
    policy: Floats  # [P] to start a neighbour from


@dataclass(frozen=True, eq=False)
class Flip:
    """`old` was a best pair of `state` at the notch before `at`, and `new` beats it at `at`."""

    at: Solved
    state: int
    old: int
    new: int


class Scan:
    """`stops` run from `first` to `last`. `flips` are the clearest few, of `flip_count` seen."""

    def __init__(
        self,
        problem_at: Callable[[float], Problem],
        first: float,
        last: float,
        watched: Bools,
        most_flips: int,
    ) -> None:
        limits.check(len(watched), MOST_STATES, "states", "--scene dial")
        span = abs(last - first)
        fine = math.ceil(math.log10(FEWEST_NOTCHES / span))
        exact = (
            d for d in range(MOST_DECIMALS) if (round(first, d), round(last, d)) == (first, last)
        )
        self.decimals = max(fine, next(exact, fine))
        self._first, self._step = first, math.copysign(10.0**-self.decimals, last - first)
        self._problem_at = problem_at
        self._solved: dict[int, Solved] = {}

        count = 121 if len(watched) <= 30 else 61 if len(watched) <= 200 else 25
        notches = np.linspace(0, round(span / abs(self._step)), count).round().astype(int).tolist()
        even = [self._solve(notches[0], None)]
        for notch in notches[1:]:
            even.append(self._solve(notch, even[-1]))
        changes = self._changes(even, watched)
        self.flip_count = len(changes)
        clearest: dict[tuple[int, int], int] = {}  # one between any two neighbours
        for _, low, high, old in sorted(changes, reverse=True):
            if len(clearest) < most_flips:
                clearest.setdefault((low, high), old)
        self.flips = [self._narrowed(*ends, old) for ends, old in sorted(clearest.items())]
        notches += [flip.at.notch for flip in self.flips]
        self.stops = [self._solved[notch] for notch in sorted(set(notches))]

    def _solve(self, notch: int, near: Solved | None) -> Solved:
        if notch not in self._solved:
            setting = round(self._first + notch * self._step, self.decimals) + 0.0
            problem = self._problem_at(setting)
            mdp = problem.mdp
            final = iterate_policies(problem, near.policy if near else None).rounds[-1]
            q = action_values(mdp, final.values)
            best = top_pairs(mdp, q, TIE * term_sizes(mdp, final.values))
            self._solved[notch] = Solved(
                notch, setting, problem, final.values, q, best, final.policy
            )
        return self._solved[notch]

    def _changes(self, even: list[Solved], watched: Bools) -> list[tuple[float, int, int, int]]:
        """(how clear, notch before, notch after, the pair that lost). A passing tie is none."""
        mdp = even[0].problem.mdp
        q = np.array([stop.q for stop in even])
        held, changes = even[0].best, []
        for i, (before, after) in enumerate(pairwise(even), 1):
            kept = any_pair(mdp, held & after.best)
            for state in np.flatnonzero(watched & ~kept).tolist():
                old, new = (next(p for p in mdp.pairs(state) if of[p]) for of in (held, after.best))
                lead = q[:, new] - q[:, old]
                changes.append(
                    (min(-lead[:i].min(), lead[i:].max()), before.notch, after.notch, old)
                )
            held = after.best & (held | ~kept[mdp.pair_state])
        return changes

    def _narrowed(self, low: int, high: int, old: int) -> Flip:
        while high - low > 1:
            middle = (low + high) // 2
            still_best = self._solve(middle, self._solved[low]).best[old]
            low, high = (middle, high) if still_best else (low, middle)
        at = self._solved[high]
        state = int(at.problem.mdp.pair_state[old])
        return Flip(at, state, old, next(p for p in at.problem.mdp.pairs(state) if at.best[p]))

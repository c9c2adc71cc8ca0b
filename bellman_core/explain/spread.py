"""How news of the rewards spreads through a trace, ring by ring, and which sweeps to dwell on."""

from functools import cached_property

import numpy as np

from bellman_core.explain.display import occupied
from bellman_core.problems.mdp import Bools, Ints
from bellman_core.solvers.trace import SWEEPING, Trace

SLOW_SWEEPS = 4
MOST_SWEEPS_IN_FULL = 6


class Spread:
    """A state joins ring k when sweep k changes it by way of a state that had the news already.

    A run that is not known to be made of backups has no rings: what changed stands in for them.
    """

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        mdp = trace.problem.mdp
        self._standing = occupied(trace.problem)
        self._state_of = mdp.pair_state[mdp.outcome_pair]
        # The sweep in which each state got the news, and from which state.
        self._joined = np.where(mdp.is_terminal & (trace.values[0] == mdp.terminal_value), 0, -1)
        self._source = np.arange(len(mdp.states))
        self._swept = 0

    def ring(self, sweep: int) -> Ints:
        if self.trace.algorithm not in SWEEPING:
            return np.flatnonzero(self.trace.changed(sweep) & self._standing)
        while self._swept < sweep and (self._joined < 0).any():
            self._swept += 1
            self._extend(self._swept)
        return np.flatnonzero((self._joined == sweep) & self._standing)

    def sources(self, sweep: int) -> Ints:
        """For each state of the ring, the state that passed it the news."""
        return np.asarray(self._source[self.ring(sweep)])

    def _extend(self, sweep: int) -> None:
        trace, mdp = self.trace, self.trace.problem.mdp
        waiting = trace.changed(sweep) & (self._joined < 0)
        if not waiting.any():
            return
        if not (self._joined >= 0).any():
            # With no terminal to start from, the first states to move furthest have the news.
            change = np.abs(trace.values[sweep] - trace.values[sweep - 1])
            firsts = (
                waiting & mdp.is_terminal if mdp.is_terminal.any() else change > np.median(change)
            )
            self._joined[firsts if firsts.any() else waiting] = sweep
            return
        self._joined[waiting & mdp.is_terminal] = sweep
        used = trace.won(sweep) if trace.policy is None else trace.policy > 0
        heard = (self._joined >= 0) & (self._joined < sweep)
        carrying = np.flatnonzero(
            used[mdp.outcome_pair] & waiting[self._state_of] & heard[mdp.next_state]
        )
        landing = mdp.next_state[carrying]
        worth = mdp.reward[carrying] + mdp.gamma * trace.values[sweep - 1][landing]
        weakest_first = carrying[
            np.argsort(mdp.probability[carrying] * np.abs(worth), kind="stable")
        ]
        self._source[self._state_of[weakest_first]] = mdp.next_state[weakest_first]
        self._joined[self._state_of[carrying]] = sweep

    def arrows(self, sweep: int) -> Bools:
        """The moves that won each state's backup, once its value has changed."""
        mdp = self.trace.problem.mdp
        moved = self._first_change <= sweep
        # Any other run made no such backup: it gets the best moves under the values it shows.
        chosen = self.trace.won if self.trace.algorithm in SWEEPING else self.trace.best
        return np.asarray(chosen(sweep) & moved[mdp.pair_state])

    @cached_property
    def _first_change(self) -> Ints:
        first = np.full(self.trace.values.shape[1], self.trace.sweeps + 1)
        for sweep in range(self.trace.sweeps, 0, -1):
            first[self.trace.values[sweep] != self.trace.values[0]] = sweep
        return first

    def slow_sweeps(self) -> range:
        """The sweeps that get a beat each; any others are fast-forwarded."""
        count = self.trace.sweeps
        return range(1, (count if count <= MOST_SWEEPS_IN_FULL else SLOW_SWEEPS) + 1)

    def example(self) -> tuple[int, int] | None:
        """The (sweep, state) whose backup is worth working by hand: the first to get the news."""
        trace, mdp = self.trace, self.trace.problem.mdp
        choosing = ~mdp.is_terminal & self._standing
        if not trace.sweeps or not choosing.any() or trace.algorithm not in SWEEPING:
            return None
        for sweep in range(1, min(2, trace.sweeps) + 1):
            if (ring := self.ring(sweep)[choosing[self.ring(sweep)]]).size:
                change = trace.values[sweep][ring] - trace.values[sweep - 1][ring]
                return sweep, int(ring[np.argmax(np.abs(change))])
        return 1, int(np.flatnonzero(choosing)[0])


def fast_forward(first: int, last: int, progress: float) -> int:
    """The sweep to show `progress` of the way from `first` to `last`: at a growing pace."""
    return min(last, int(first * ((last + 1) / first) ** progress))

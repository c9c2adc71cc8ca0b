"""The one model that every problem compiles to: an immutable, sparse MDP.

There are S states, P *pairs* and O *outcomes*. A pair is a state with one of its actions; an
outcome is one thing that can follow a pair. Both are stored flat, in order, with offsets:

    the pairs of state s      pair_start[s] : pair_start[s + 1]
    the outcomes of pair p    outcome_start[p] : outcome_start[p + 1]

A terminal is a state with no pairs. It has a value of its own, `terminal_value[s]`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bellman_core.errors import BadInput, suggestion
from bellman_core.problems import limits

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

SUM_TOLERANCE = 1e-6  # admits float32 arrays; refuses 0.333 three times


class Outcome(NamedTuple):
    probability: float
    next_state: int
    reward: float


class Transitions(NamedTuple):
    """A table as five columns, with a row for each thing that can happen, in any order."""

    state: Ints
    action: Ints
    next_state: Ints
    probability: Floats
    reward: Floats

    @classmethod
    def from_rows(cls, rows: Sequence[tuple[int, int, int, float, float]]) -> "Transitions":
        table = np.array(rows, dtype=float).reshape(-1, 5)
        state, action, next_state = table[:, :3].T.astype(np.int64)
        return cls(state, action, next_state, table[:, 3], table[:, 4])


def freeze_arrays(record: object) -> None:
    """Make a frozen dataclass's arrays read-only too."""
    for field in vars(record).values():
        if isinstance(field, np.ndarray):
            field.flags.writeable = False


@dataclass(frozen=True, eq=False, repr=False)
class MDP:
    states: tuple[str, ...]
    actions: tuple[str, ...]
    gamma: float
    pair_start: Ints  # [S + 1]
    pair_state: Ints  # [P]
    pair_action: Ints  # [P]
    outcome_start: Ints  # [P + 1]
    probability: Floats  # [O]
    next_state: Ints  # [O]
    reward: Floats  # [O]
    is_terminal: Bools  # [S]
    terminal_value: Floats  # [S], 0 where not terminal
    start_distribution: Floats  # [S]

    def __post_init__(self) -> None:
        freeze_arrays(self)

    def __repr__(self) -> str:
        return f"<MDP: {len(self.states)} states, {len(self.actions)} actions, gamma {self.gamma}>"

    def pairs(self, s: int) -> range:
        return range(self.pair_start[s], self.pair_start[s + 1])

    def outcomes(self, pair: int) -> list[Outcome]:
        """In the order they were given; on a grid, the intended move comes first."""
        return [
            Outcome(float(self.probability[o]), int(self.next_state[o]), float(self.reward[o]))
            for o in range(self.outcome_start[pair], self.outcome_start[pair + 1])
        ]

    def action_name(self, pair: int) -> str:
        return self.actions[int(self.pair_action[pair])]

    def index(self, state_name: str) -> int:
        if state_name not in self._indices:
            hint = suggestion(state_name, self.states)
            raise BadInput(f"no state is named {state_name!r}; {hint}")
        return self._indices[state_name]

    @property
    def deterministic(self) -> bool:
        return len(self.probability) == len(self.pair_state)

    @cached_property
    def outcome_pair(self) -> Ints:
        """[O] the pair that each outcome belongs to."""
        return np.repeat(np.arange(len(self.pair_state)), np.diff(self.outcome_start))

    @cached_property
    def reward_size(self) -> float:
        """The largest reward or terminal value, sign aside: the problem's natural unit."""
        return float(max(np.abs(self.reward).max(initial=0), np.abs(self.terminal_value).max()))

    @property
    def has_gains_and_losses(self) -> bool:
        numbers = np.concatenate([self.reward, self.terminal_value])
        return bool(numbers.min() < 0 < numbers.max())

    def expect(self, per_outcome: Floats) -> Floats:
        """[O] -> [P]: the average over each pair's outcomes."""
        return np.add.reduceat(self.probability * per_outcome, self.outcome_start[:-1])

    @cached_property
    def _indices(self) -> dict[str, int]:
        return {name: s for s, name in enumerate(self.states)}


def build_mdp(
    states: Sequence[str],
    actions: Sequence[str],
    gamma: float,
    table: Transitions,
    *,
    where: str,
    terminal_value: Floats | None = None,
    start: int | Floats | None = None,
) -> MDP:
    """Check and pack a table. With no `start`, episodes begin in any state that has actions."""
    count = len(states)
    limits.check(count, limits.STATES, "states", where)
    limits.check(len(table.state), limits.OUTCOMES, "outcomes", where)
    keys, pair = np.unique(table.state * len(actions) + table.action, return_inverse=True)
    pair_state, pair_action = np.divmod(keys, max(len(actions), 1))

    totals = np.bincount(pair, table.probability, len(keys))
    for p in np.flatnonzero(np.abs(totals - 1) > SUM_TOLERANCE):
        hint = '; write thirds as "1/3"' if abs(totals[p] - 1) < 0.011 else ""
        raise BadInput(
            f"{where}: the probabilities of state {states[pair_state[p]]!r}, action "
            f"{actions[pair_action[p]]!r} sum to {totals[p]:.7g}, not 1{hint}"
        )
    # Rescaling a sum that is only rounding away from 1 would turn 0.8 into 0.8000000000000002.
    probability = table.probability / np.where(np.abs(totals - 1) > 1e-14, totals, 1)[pair]
    rows, probability = _merged(pair, table, probability, count)

    pair_start = np.searchsorted(pair_state, np.arange(count + 1))
    is_terminal = np.diff(pair_start) == 0
    if start is None:
        start = ~is_terminal / max(np.count_nonzero(~is_terminal), 1)
    elif isinstance(start, int):
        start = (np.arange(count) == start).astype(float)
    return MDP(
        states=tuple(states),
        actions=tuple(actions),
        gamma=gamma,
        pair_start=pair_start,
        pair_state=pair_state,
        pair_action=pair_action,
        outcome_start=np.searchsorted(pair[rows], np.arange(len(keys) + 1)),
        probability=probability,
        next_state=table.next_state[rows],
        reward=table.reward[rows] + 0.0,  # no negative zero
        is_terminal=is_terminal,
        terminal_value=np.zeros(count) if terminal_value is None else terminal_value + 0.0,
        start_distribution=start,
    )


def _merged(pair: Ints, table: Transitions, probability: Floats, count: int) -> tuple[Ints, Floats]:
    """The first row of each distinct, possible outcome, by pair, and the outcome's whole chance."""
    possible = np.flatnonzero(probability > 0)
    edge = pair * count + table.next_state
    order = possible[np.lexsort((table.reward[possible], edge[possible]))]
    is_first = np.ones(len(order), dtype=bool)
    is_first[1:] = (np.diff(edge[order]) != 0) | (np.diff(table.reward[order]) != 0)
    rows = order[is_first]
    chances = np.add.reduceat(probability[order], np.flatnonzero(is_first))
    as_given = np.argsort(pair[rows] * len(pair) + rows, kind="stable")
    return rows[as_given], chances[as_given]

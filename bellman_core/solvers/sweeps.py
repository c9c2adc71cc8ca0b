"""One sweep over all states, prepared once and run many times.

Each of these does what backup.py says; they differ in which values they read, and in speed.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bellman_core.problems.mdp import MDP, Floats, Ints
from bellman_core.solvers.backup import NOISE, action_values, denoised, per_state, state_values
from bellman_core.solvers.reach import spans

SPARSE_FROM = 10_000  # outcomes; below this, importing scipy costs more than it saves
CALL_COST = 10_000  # a round of numpy calls takes as long as visiting this many outcomes


class Sweep(NamedTuple):
    run: Callable[[Floats], Floats]  # old values -> new values
    cost: int  # in outcomes visited


def synchronous(mdp: MDP, chances: Floats | None) -> Sweep:
    """Every state is backed up from the old values."""
    cost = len(mdp.reward) + CALL_COST
    if len(mdp.reward) < SPARSE_FROM:
        return Sweep(lambda v: state_values(mdp, action_values(mdp, v), chances), cost)
    return Sweep(_sparse(mdp, chances), cost)


def _sparse(mdp: MDP, chances: Floats | None) -> Callable[[Floats], Floats]:
    """The backup as one sparse matrix product."""
    from scipy.sparse import csr_array

    count, pairs = len(mdp.states), len(mdp.pair_state)
    pair, reward = mdp.outcome_pair, mdp.expect(mdp.reward)
    weight = mdp.gamma * mdp.probability
    counts = np.diff(mdp.pair_start)
    width = int(counts.max())
    ragged = chances is None and width * count > 4 * pairs
    if chances is not None:  # averaging is linear, so it folds into the matrix
        row, weight = mdp.pair_state[pair], weight * chances[pair]
        constant = per_state(mdp, np.add, chances * reward) + mdp.terminal_value
    elif ragged:
        row, constant = pair, reward
    else:  # a block of rows for each state's first action, then its second: the max runs on blocks
        slot = (np.arange(pairs) - mdp.pair_start[mdp.pair_state]) * count + mdp.pair_state
        row, constant = slot[pair], np.full(width * count, -np.inf)
        constant[:count] = mdp.terminal_value
        constant[slot] = reward
    places = row.astype(np.int32), mdp.next_state.astype(np.int32)
    matrix = csr_array((weight, places), shape=(len(constant), count))
    # Only a reward can be told to have cancelled here without a second product.
    paid = per_state(mdp, np.maximum, np.abs(reward)) * NOISE
    cancels = bool(paid.any()) and mdp.has_gains_and_losses

    def run(v: Floats) -> Floats:
        q = matrix @ v
        q += constant
        new: Floats = state_values(mdp, q) if ragged else q.reshape(-1, count).max(axis=0)
        if cancels:
            new[np.abs(new) < paid] = 0
        return new

    return run


class _Wave(NamedTuple):
    """States that can be backed up together, since none reads a new value of another."""

    states: Ints
    first_pair: Ints
    first_outcome: Ints
    chances: Floats | None
    probability: Floats
    reward: Floats
    reads: Ints  # into the old values followed by the new


def in_place(mdp: MDP, chances: Floats | None) -> Sweep:
    """States are backed up in order, each reading the new values of those before it."""
    count = len(mdp.states)
    reader = mdp.pair_state[mdp.outcome_pair]
    is_new = mdp.next_state < reader
    depth = [0] * count
    for s, earlier in zip(reader[is_new].tolist(), mdp.next_state[is_new].tolist(), strict=True):
        depth[s] = max(depth[s], depth[earlier] + 1)
    live = np.flatnonzero(~mdp.is_terminal)
    depths = np.array(depth)[live]
    order = np.argsort(depths, kind="stable")
    reads = mdp.next_state + count * is_new
    groups = np.split(live[order], np.flatnonzero(np.diff(depths[order])) + 1)
    waves = [_wave(mdp, states, chances, reads) for states in groups]

    def run(v: Floats) -> Floats:
        both = np.concatenate([v, mdp.terminal_value])
        new = both[count:]
        for wave in waves:
            later = mdp.gamma * both[wave.reads]
            q = np.add.reduceat(wave.probability * (wave.reward + later), wave.first_outcome)
            terms = wave.probability * (np.abs(wave.reward) + np.abs(later))
            q = denoised(q, np.add.reduceat(terms, wave.first_outcome))
            if wave.chances is None:
                new[wave.states] = np.maximum.reduceat(q, wave.first_pair)
            else:
                q *= wave.chances
                size = np.add.reduceat(np.abs(q), wave.first_pair)
                new[wave.states] = denoised(np.add.reduceat(q, wave.first_pair), size)
        return new

    return Sweep(run, 5 * len(mdp.reward) + CALL_COST * len(waves))


def _wave(mdp: MDP, states: Ints, chances: Floats | None, reads: Ints) -> _Wave:
    pairs = spans(mdp.pair_start[states], mdp.pair_start[states + 1])
    outcomes = spans(mdp.outcome_start[pairs], mdp.outcome_start[pairs + 1])
    return _Wave(
        states,
        np.searchsorted(pairs, mdp.pair_start[states]),
        np.searchsorted(outcomes, mdp.outcome_start[pairs]),
        None if chances is None else chances[pairs],
        mdp.probability[outcomes],
        mdp.reward[outcomes],
        reads[outcomes],
    )

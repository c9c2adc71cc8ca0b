"""Which states lead to which, when only some pairs may be used."""

import numpy as np

from bellman_core.problems.mdp import MDP, Bools, Ints
from bellman_core.solvers.backup import action_values, any_pair


def steps_to(mdp: MDP, targets: Bools, allowed: Bools | None = None) -> Ints:
    """[S] the fewest steps in which each state can reach a target, with luck; -1 for never."""
    tails, heads = _edges(mdp, allowed)
    return _breadth_first(targets, heads, tails)


def reachable(mdp: MDP, sources: Bools, allowed: Bools | None = None) -> Bools:
    """[S] the states that play from `sources` can visit."""
    return _breadth_first(sources, *_edges(mdp, allowed)) >= 0


def resting_pairs(mdp: MDP, allowed: Bools) -> Bools:
    """[P] those of the `allowed` pairs by which play can go on for ever, unpaid."""
    resting: Bools = allowed & (action_values(mdp, np.zeros(len(mdp.states))) == 0)
    while True:
        leaves = mdp.expect((~any_pair(mdp, resting)).astype(float)[mdp.next_state]) > 0
        if not (resting & leaves).any():
            return resting
        resting &= ~leaves


def _edges(mdp: MDP, allowed: Bools | None) -> tuple[Ints, Ints]:
    used = slice(None) if allowed is None else allowed[mdp.outcome_pair]
    return mdp.pair_state[mdp.outcome_pair[used]], mdp.next_state[used]


def _breadth_first(sources: Bools, tails: Ints, heads: Ints) -> Ints:
    order = np.argsort(tails, kind="stable")
    heads, first = heads[order], np.searchsorted(tails[order], np.arange(len(sources) + 1))
    steps = np.where(sources, 0, -1)
    frontier, depth = np.flatnonzero(sources), 0
    while len(frontier):
        depth += 1
        found = heads[spans(first[frontier], first[frontier + 1])]
        frontier = np.unique(found[steps[found] < 0])
        steps[frontier] = depth
    return steps


def spans(starts: Ints, stops: Ints) -> Ints:
    """The ranges starts[i]:stops[i], joined end to end."""
    lengths = stops - starts
    return np.repeat(stops - np.cumsum(lengths), lengths) + np.arange(lengths.sum())

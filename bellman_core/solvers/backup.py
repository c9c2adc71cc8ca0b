"""The Bellman backup, in two halves.

    q(s, a) = sum over outcomes of  probability * (reward + gamma * v(s'))      [P]
    v(s)    = max of q(s, a), or its average under a policy                     [S]

A policy is `chances` [P]: the chance of each action in its state.
"""

import numpy as np

from bellman_core.problems.mdp import MDP, Bools, Floats

# Two sums count as equal when they differ by less than this share of the terms added up. Being
# relative, it keeps rounding error from breaking a tie, yet tells 1e-30 from 2e-30.
NOISE = 1e-12


def denoised(total: Floats, size: Floats) -> Floats:
    """Exactly 0 where terms of this `size` cancel, as 0.1 + 0.2 - 0.3 should."""
    return np.where(np.abs(total) <= NOISE * size, 0.0, total)


def term_sizes(mdp: MDP, v: Floats) -> Floats:
    """[P] how large the terms of each action value are, whatever their signs."""
    return mdp.expect(np.abs(mdp.reward) + mdp.gamma * np.abs(v)[mdp.next_state])


def action_values(mdp: MDP, v: Floats) -> Floats:
    """[P] q from v."""
    return denoised(mdp.expect(mdp.reward + mdp.gamma * v[mdp.next_state]), term_sizes(mdp, v))


def per_state(mdp: MDP, combine: np.ufunc, per_pair: Floats) -> Floats:
    """[P] -> [S]: each state's entries combined, by `np.maximum` or `np.add`. Terminals get 0."""
    live = ~mdp.is_terminal
    result = np.zeros(len(live))
    result[live] = combine.reduceat(per_pair, mdp.pair_start[:-1][live])
    return result


def any_pair(mdp: MDP, chosen: Bools) -> Bools:
    """[P] -> [S]: the states with at least one `chosen` pair."""
    return np.bincount(mdp.pair_state[chosen], minlength=len(mdp.states)) > 0


def state_values(mdp: MDP, q: Floats, chances: Floats | None = None) -> Floats:
    """[S] v from q: the max, or the average under `chances`. Terminals keep their own value."""
    if chances is None:
        return per_state(mdp, np.maximum, q) + mdp.terminal_value
    average = per_state(mdp, np.add, chances * q)
    return denoised(average, per_state(mdp, np.add, chances * np.abs(q))) + mdp.terminal_value


def top_pairs(mdp: MDP, q: Floats, slack: Floats) -> Bools:
    """[P] the pairs whose q is the best in their state, give or take their and its `slack`."""
    assured = per_state(mdp, np.maximum, q - slack)
    return np.asarray(q + slack >= assured[mdp.pair_state])


def best_pairs(mdp: MDP, v: Floats) -> Bools:
    """[P] every tied best action under v."""
    return top_pairs(mdp, action_values(mdp, v), NOISE * term_sizes(mdp, v))


def even_mix(mdp: MDP, chosen: Bools) -> Floats:
    """The policy that picks evenly among each state's `chosen` pairs."""
    return chosen / per_state(mdp, np.add, chosen.astype(float))[mdp.pair_state]


def uniform_policy(mdp: MDP) -> Floats:
    return even_mix(mdp, np.ones(len(mdp.pair_state), dtype=bool))


def greedy_policy(mdp: MDP, v: Floats) -> Floats:
    """Tied best actions share the chance evenly."""
    return even_mix(mdp, best_pairs(mdp, v))


def epsilon_greedy(mdp: MDP, v: Floats, epsilon: float) -> Floats:
    """Greedy under v, except that with chance `epsilon` any action is taken."""
    return (1 - epsilon) * greedy_policy(mdp, v) + epsilon * uniform_policy(mdp)


def moved(old: Floats, new: Floats) -> Bools:
    """Where values differ by more than rounding error."""
    return np.asarray(np.abs(new - old) > NOISE * np.maximum(np.abs(old), np.abs(new)))

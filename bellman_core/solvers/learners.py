"""TD(0), SARSA, Expected SARSA and Q-learning, for R runs at once.

All four nudge an estimate towards a target, and differ only in the next-state term:

    estimate += alpha * (reward + gamma * next_term - estimate)

    td               V(s')
    sarsa            Q(s', a'), for the action really taken
    expected-sarsa   the mean of Q(s', .) under the policy
    q-learning       the max of Q(s', .)

At a terminal the term is the terminal's own value. Arguments hold one entry for each run.
"""

from typing import NamedTuple

import numpy as np

from bellman_core.problems.mdp import MDP, Floats, Ints


class Dice:
    """Draws one entry from each of many groups; a group is a run of `weights` that sums to 1."""

    def __init__(self, weights: Floats, group_start: Ints) -> None:
        self._edges = np.concatenate([[0.0], np.cumsum(weights)])
        self._floor = self._edges[group_start[:-1]]
        # Kept just inside the group, so that rounding never picks an entry of the next.
        self._span = (self._edges[group_start[1:]] - self._floor) * (1 - 1e-9)

    def roll(self, groups: Ints, luck: Floats) -> Ints:
        """`luck` is uniform on [0, 1)."""
        mark = self._floor[groups] + luck * self._span[groups]
        return np.asarray(np.searchsorted(self._edges, mark, side="right") - 1)


class Nudge(NamedTuple):
    next_pair: Ints  # meaningless at a terminal
    old: Floats
    next_term: Floats
    target: Floats
    new: Floats


class StateLearner:
    """TD(0): follows a fixed policy and learns what it is worth."""

    def __init__(self, mdp: MDP, policy: Floats, alpha: float, guess: Floats) -> None:
        self.mdp, self.alpha, self.v = mdp, alpha, guess.copy()  # v is [R, S]
        self._policy = Dice(policy, mdp.pair_start)

    def act(self, runs: Ints, states: Ints, luck: Floats) -> Ints:
        return self._policy.roll(states, luck)

    def update(self, runs: Ints, pairs: Ints, reward: Floats, reached: Ints, luck: Floats) -> Nudge:
        at = runs, self.mdp.pair_state[pairs]
        old, term = self.v[at], self.v[runs, reached]
        target = reward + self.mdp.gamma * term
        self.v[at] = new = old + self.alpha * (target - old)
        return Nudge(self.act(runs, reached, luck), old, term, target, new)

    def values(self, runs: Ints) -> Floats:
        return self.v[runs]


class ActionLearner:
    """Learns action values while acting epsilon-greedily on them; ties are broken at random."""

    def __init__(self, mdp: MDP, algorithm: str, alpha: float, epsilon: float, guess: Floats):
        self.mdp, self.algorithm, self.alpha, self.epsilon = mdp, algorithm, alpha, epsilon
        # The table is [R, S, widest]. A terminal has one entry, its value, which is never updated.
        counts = np.maximum(np.diff(mdp.pair_start), 1)
        exists = np.arange(counts.max()) < counts[:, None]
        self._even = exists / counts[:, None]
        self._absent = np.where(exists, 0, -np.inf)
        self._slot = np.arange(len(mdp.pair_state)) - mdp.pair_start[mdp.pair_state]
        self._table = np.repeat(guess[:, :, None], counts.max(), axis=2)

    def act(self, runs: Ints, states: Ints, luck: Floats) -> Ints:
        q = self._table[runs, states] + self._absent[states]
        best = q == q.max(axis=1, keepdims=True)
        greedy = best * ((1 - self.epsilon) / best.sum(axis=1, keepdims=True))
        edges = (greedy + self.epsilon * self._even[states]).cumsum(axis=1)
        slot = (edges > luck[:, None] * edges[:, -1:]).argmax(axis=1)
        return np.asarray(self.mdp.pair_start[states] + slot)

    def update(self, runs: Ints, pairs: Ints, reward: Floats, reached: Ints, luck: Floats) -> Nudge:
        # SARSA commits to its next action first; the others choose from the updated table.
        if self.algorithm == "sarsa":
            taken = self.act(runs, reached, luck)
            term = self._table[runs, reached, taken - self.mdp.pair_start[reached]]
        else:
            term = self._worth(self._table[runs, reached], reached)
        at = runs, self.mdp.pair_state[pairs], self._slot[pairs]
        old, target = self._table[at], reward + self.mdp.gamma * term
        self._table[at] = new = old + self.alpha * (target - old)
        if self.algorithm != "sarsa":
            taken = self.act(runs, reached, luck)
        return Nudge(taken, old, term, target, new)

    def values(self, runs: Ints) -> Floats:
        worth = self._worth(self._table[runs], slice(None))
        return np.where(self.mdp.is_terminal, self.mdp.terminal_value, worth)

    def q(self, run: int) -> Floats:
        return np.asarray(self._table[run, self.mdp.pair_state, self._slot])

    def _worth(self, q: Floats, states: Ints | slice) -> Floats:
        """The max for Q-learning; for the others, the mean under the policy that they follow."""
        top: Floats = (q + self._absent[states]).max(axis=-1)
        if self.algorithm == "q-learning":
            return top
        return np.asarray(top + self.epsilon * ((q * self._even[states]).sum(axis=-1) - top))

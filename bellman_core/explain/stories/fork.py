"""One state's backup as a tree: its actions, their outcomes, and the numbers on them."""

from dataclasses import dataclass

import numpy as np

from bellman_core.errors import BadInput, suggestion
from bellman_core.explain.display import Format, occupied
from bellman_core.explain.numbers import trimmed
from bellman_core.explain.sums import Piece, number
from bellman_core.explain.worked import landing_name
from bellman_core.problems.mdp import Floats, Outcome
from bellman_core.problems.problem import Problem
from bellman_core.solvers.backup import action_values, best_pairs, per_state, state_values

FEWEST_BRANCHES = 4  # kept even if their outcomes must be merged


@dataclass(frozen=True)
class Leaf:
    """An outcome; or several merged, and then `value` is their mean reward + gamma x value."""

    chance: float
    reward: str
    value: float
    written: str
    share: str  # what it adds to its action's score
    state: int | None = None
    name: str = ""
    is_merged: bool = False


@dataclass(frozen=True)
class Branch:
    """An action; or the several that there is no room for, which have no leaves."""

    name: str
    chance: float
    score: str
    share: str  # what it adds to the state's value, under a policy
    is_best: bool
    leaves: tuple[Leaf, ...] = ()

    def weighing(self) -> list[Piece]:
        """What follows its score: times its chance, and the result."""
        product = number(self.score) * number(trimmed(self.chance, 3), key="chance")
        return product.equals(self.share, "value")[1:]


class Fork:
    """The backup of `state` from `values`, pruned to so many branches and leaves.

    What is pruned is merged, so the numbers shown still give the result. With no `policy`
    the actions are combined by the max.
    """

    def __init__(
        self, problem: Problem, values: Floats, state: int, say: Format, policy: Floats | None,
        *, most_branches: int, most_leaves: int,
    ) -> None:  # fmt: skip
        mdp = problem.mdp
        self.problem, self.values, self.state, self.policy = problem, values, state, policy
        self.say = Format(say.decimals)
        self._q, self._best = action_values(mdp, values), best_pairs(mdp, values)
        self.value = float(state_values(mdp, self._q, policy)[state])
        self.result = self.say(self.value)
        pairs = list(mdp.pairs(state))
        self.moves, self.ties = len(pairs), int(self._best[pairs].sum())
        widest = max(len(mdp.outcomes(pair)) for pair in pairs)
        room = min(most_branches, max(FEWEST_BRANCHES, most_leaves // widest))
        ranked = sorted(pairs, key=lambda p: (-self._best[p].item(), -self._chance(p), -self._q[p]))
        kept = len(pairs) if len(pairs) <= room else room - 1
        each = max(2, most_leaves // min(room, len(pairs)))
        self.branches = [self._branch(pair, each) for pair in sorted(ranked[:kept])]
        self.branches += [self._others(ranked[kept:])] if ranked[kept:] else []
        self.leaves = [leaf for branch in self.branches for leaf in branch.leaves]
        self.leading = next(branch for branch in self.branches if branch.is_best)

    def _chance(self, pair: int) -> float:
        return 0 if self.policy is None else float(self.policy[pair])

    def _branch(self, pair: int, room: int) -> Branch:
        mdp = self.problem.mdp
        outcomes = sorted(mdp.outcomes(pair), key=lambda outcome: -outcome.probability)
        kept = len(outcomes) if len(outcomes) <= room else room - 1
        leaves = [self._leaf(outcome) for outcome in outcomes[:kept]]
        if rest := outcomes[kept:]:
            chance, share = sum(o.probability for o in rest), sum(map(self._share, rest))
            mean = share / chance
            leaves.append(
                Leaf(
                    chance,
                    "",
                    mean,
                    self.say(mean),
                    self.say(share),
                    None,
                    f"{len(rest)} more",
                    is_merged=True,
                )
            )
        score, is_best = self.say(self._q[pair]), bool(self._best[pair])
        weight = self._chance(pair)
        part = self.say(weight * self._q[pair])
        return Branch(mdp.action_name(pair), weight, score, part, is_best, tuple(leaves))

    def _share(self, outcome: Outcome) -> float:
        chance, landing, reward = outcome
        return float(chance * (reward + self.problem.mdp.gamma * self.values[landing]))

    def _leaf(self, outcome: Outcome) -> Leaf:
        chance, landing, reward = outcome
        value = float(self.values[landing])
        written = self.say.operand(self.problem, landing, value)
        share = self.say(self._share(outcome))
        name = landing_name(self.problem, self.state, landing)
        return Leaf(chance, trimmed(reward), value, written, share, landing, name)

    def _others(self, pairs: list[int]) -> Branch:
        chances, q = np.array([self._chance(pair) for pair in pairs]), self._q[pairs]
        score = np.average(q, weights=chances) if chances.any() else q.max()
        name, share = f"{len(pairs)} more", self.say(chances @ q)
        return Branch(name, float(chances.sum()), self.say(score), share, is_best=False)


def telling_state(problem: Problem, values: Floats, named: str | None = None) -> int:
    """The state `named`; else the one whose moves lead to the most places and differ the most."""
    mdp = problem.mdp
    choosing = ~mdp.is_terminal & occupied(problem)
    if named is not None:
        # On a grid, "1, 2" and "(1,2)" are how people write the cell 1,2.
        name = named.strip("()[] ").replace(" ", "") if problem.grid else named
        if name not in mdp.states:
            raise BadInput(f"--state: no state is named {named!r}; {suggestion(name, mdp.states)}")
        if not choosing[mdp.index(name)]:
            raise BadInput(f"--state: no move is made from {name!r}; choose a state with moves")
        return mdp.index(name)
    if not choosing.any():
        raise BadInput(f"--grid: {problem.name} has no state with a move to back up")
    q, count = action_values(mdp, values), len(mdp.states)
    spread = per_state(mdp, np.maximum, q) - per_state(mdp, np.minimum, q)
    edges = np.unique(mdp.pair_state[mdp.outcome_pair] * count + mdp.next_state)
    places = np.minimum(np.bincount(edges // count, minlength=count), FEWEST_BRANCHES)
    return int(np.lexsort((spread, places, spread > 0, choosing))[-1])

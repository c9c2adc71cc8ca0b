"""Episodes sampled from a policy and the world's own chances."""

from dataclasses import dataclass

import numpy as np

from bellman_core.errors import BadInput
from bellman_core.problems.mdp import Floats
from bellman_core.problems.problem import Problem


@dataclass(frozen=True)
class Episode:
    states: tuple[int, ...]  # T + 1 of them
    pairs: tuple[int, ...]  # T
    rewards: tuple[float, ...]  # T
    ended: bool  # at a terminal, rather than cut short
    gamma: float
    final_value: float  # the terminal's own value; 0 when cut short

    def returns(self, tail: float | None = None) -> Floats:
        """[T + 1] G from each state on: G[t] = rewards[t] + gamma G[t + 1].

        The last is `final_value`, or `tail` to stand for the rest of an episode cut short.
        """
        backward = [self.final_value if tail is None else tail]
        for reward in reversed(self.rewards):
            backward.append(reward + self.gamma * backward[-1])
        return np.array(backward[::-1])


def sample_episode(
    problem: Problem, chances: Floats, *, seed: int, start: int | None = None, max_steps: int
) -> Episode:
    """One seeded episode under the policy `chances`, from `start` or the problem's own starts."""
    mdp, rng = problem.mdp, np.random.default_rng(seed)

    def draw(weights: Floats) -> int:
        return int(rng.choice(len(weights), p=weights / weights.sum()))

    states = [draw(start_chances(problem)) if start is None else int(start)]
    pairs: list[int] = []
    rewards: list[float] = []
    while len(pairs) < max_steps and (options := mdp.pairs(states[-1])):
        pairs.append(options[draw(chances[options])])
        outcomes = mdp.outcomes(pairs[-1])
        outcome = outcomes[draw(np.array([o.probability for o in outcomes]))]
        states.append(outcome.next_state)
        rewards.append(outcome.reward)
    ended, final_value = bool(mdp.is_terminal[states[-1]]), float(mdp.terminal_value[states[-1]])
    return Episode(tuple(states), tuple(pairs), tuple(rewards), ended, mdp.gamma, final_value)


def start_chances(problem: Problem) -> Floats:
    """[S] where episodes begin; refuses a problem that has none to play."""
    chances = problem.mdp.start_distribution * ~problem.mdp.is_terminal
    if not chances.any():
        raise BadInput(f"{problem.name} has no episodes: there is no move to make from its start")
    return np.asarray(chances / chances.sum())

"""The small real examples that a recap shows: one step, one choice and one sampled walk."""

import numpy as np

from bellman_core.explain.display import Format
from bellman_core.explain.stories.varying import choosing, refuse_if_no_moves
from bellman_core.explain.sums import Piece, lookahead
from bellman_core.solvers.backup import epsilon_greedy
from bellman_core.solvers.episodes import Episode, sample_episode
from bellman_core.solvers.trace import Trace

MOST_STEPS = 8
EXPLORING = 0.3


class Summary:
    """`pair` is a best move of `state`, and `landing` is where it most likely leads."""

    def __init__(self, trace: Trace) -> None:
        problem, mdp = trace.problem, trace.problem.mdp
        refuse_if_no_moves(problem)
        self._trace, standing = trace, choosing(problem)
        on_the_walk = [s for s in trace.walk().states if standing[s]][:3]
        self.state = max(
            on_the_walk or np.flatnonzero(standing)[:50].tolist(),
            key=lambda state: len(self._neighbours(state)),
        )
        best = trace.best()
        self.pair = next(p for p in mdp.pairs(self.state) if best[p])
        self.landing = self._likeliest(self.pair)
        self.others = sorted(self._neighbours(self.state) - {self.landing})[:7]

    def working(self, say: Format) -> list[list[Piece]]:
        """The step's sum and its result, as two lines; none if one short sum would not be true."""
        problem, values = self._trace.problem, self._trace.values[-1]
        if not (problem.mdp.deterministic and self._trace.converged):
            return []
        (outcome,) = problem.mdp.outcomes(self.pair)
        later = say.operand(problem, self.landing, values[self.landing])
        step, result = lookahead(outcome.reward, problem.mdp.gamma, later), say(values[self.state])
        return [
            [*step.pieces],
            [Piece(f"{step.sign_for(result)} "), Piece(result, "value", "result")],
        ]

    def _likeliest(self, pair: int) -> int:
        return max(self._trace.problem.mdp.outcomes(pair), key=lambda o: o.probability).next_state

    def _neighbours(self, state: int) -> set[int]:
        return {self._likeliest(pair) for pair in self._trace.problem.mdp.pairs(state)} - {state}

    def sampled(self, seed: int) -> Episode:
        problem = self._trace.problem
        chances = epsilon_greedy(problem.mdp, self._trace.values[-1], EXPLORING)
        start = (
            problem.start
            if problem.start is not None and choosing(problem)[problem.start]
            else self.state
        )
        return sample_episode(problem, chances, seed=seed, start=start, max_steps=MOST_STEPS)

    def of_sampling(self, episode: Episode) -> str:
        if self._trace.best()[list(episode.pairs)].all():
            return "No map? Explore, and learn from each real step, as TD and Q-learning do."
        return "No map? Explore, and learn from each real step. Even a wrong turn teaches."

"""The action values to show beside a row of state values."""

import numpy as np

from bellman_core.explain.direction import Direction
from bellman_core.problems.mdp import MDP, Floats
from bellman_core.solvers.backup import (
    NOISE,
    action_values,
    denoised,
    per_state,
    term_sizes,
)


class Scores:
    """After sweep k, the scores that sweep k chose among, so a state's best score is its value.

    Scores under the new values would run a sweep ahead of the story.
    """

    def __init__(self, mdp: MDP, seen: Floats, direction: Direction) -> None:
        run = direction.trace or direction.solve
        self._mdp, self._seen, self._in_place = mdp, seen, run.in_place
        self._averaged = run.policy is not None or run.algorithm == "policy-evaluation"

    def behind(self, values: Floats, shown: Floats, shown_scores: Floats) -> Floats:
        """[P] for `values`, which take the place of the values `shown` and their scores."""
        mdp = self._mdp
        rows = np.flatnonzero((self._seen == values).all(axis=1))
        if rows.size:
            return self.of_row(int(rows[-1]))
        # Part of a sweep: only the states that differ have been backed up.
        scores = np.where(
            (values != shown)[mdp.pair_state], self._read(shown, values), shown_scores
        )
        return scores if self._account_for(scores, values) else action_values(mdp, values)

    def of_row(self, row: int) -> Floats:
        mdp, values = self._mdp, self._seen[row]
        if row == 0 and len(self._seen) > 1:
            return np.asarray(values[mdp.pair_state])  # a guess tells no move from another
        scores = self._read(self._seen[row - 1], values)
        return scores if self._account_for(scores, values) else action_values(mdp, values)

    def sample(self) -> Floats:
        """Scores from the first rows and from rows spread over the rest, to size a picture by."""
        count = len(self._seen)
        rows = {*range(min(count, 8)), *np.linspace(0, count - 1, 24).astype(int).tolist()}
        return np.array([self.of_row(row) for row in sorted(rows)])

    def _read(self, old: Floats, new: Floats) -> Floats:
        mdp = self._mdp
        is_new = self._in_place & (mdp.next_state < mdp.pair_state[mdp.outcome_pair])
        later = np.where(is_new, new[mdp.next_state], old[mdp.next_state])
        return denoised(mdp.expect(mdp.reward + mdp.gamma * later), term_sizes(mdp, old))

    def _account_for(self, scores: Floats, values: Floats) -> bool:
        """Whether their max, or an average, gives `values`; rows need not be sweeps."""
        mdp, slack = self._mdp, NOISE * np.abs(scores).max(initial=0)
        high = per_state(mdp, np.maximum, scores)
        low = per_state(mdp, np.minimum, scores) if self._averaged else high
        return bool((mdp.is_terminal | ((low - slack <= values) & (values <= high + slack))).all())

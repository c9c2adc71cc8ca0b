"""When sweeps have settled, and how to tell early that they never will."""

import numpy as np

from bellman_core.errors import BellmanError
from bellman_core.problems.mdp import MDP, Floats
from bellman_core.solvers.backup import (
    NOISE,
    action_values,
    any_pair,
    best_pairs,
    moved,
    state_values,
)
from bellman_core.solvers.reach import resting_pairs, steps_to

LONGEST_CYCLE = 64  # sweeps; a longer one runs into the limit on sweeps instead


class NotSettling(BellmanError):
    """The values have no limit, or will not reach it within the sweeps allowed."""

    def __init__(self, reason: str, advice: str = "use --sweeps N to see the first N sweeps"):
        super().__init__(reason, advice)
        self.reason, self.advice = reason, advice

    def __str__(self) -> str:
        return f"the values do not settle: {self.reason}; {self.advice}"


def still_spreading(mdp: MDP, values: Floats, chances: Floats | None) -> bool:
    """Whether the last sweep brought value to a new cell, however little of it."""
    old, new = values[-2], values[-1]
    fresh = np.flatnonzero((old == values[0]) & (new != old))
    if moved(old[fresh], new[fresh]).any():
        return True
    # With a step reward every cell moves from sweep 1, and news shows as a first preference.
    if chances is not None or np.array_equal(old, new):
        return False
    return _undecided(mdp, new) < _undecided(mdp, old)


def _undecided(mdp: MDP, v: Floats) -> int:
    """How many states find all their actions equally good."""
    return int(np.count_nonzero(~any_pair(mdp, ~best_pairs(mdp, v))))


def check_earned(mdp: MDP, v: Floats, threshold: float) -> None:
    """Raise if value iteration at gamma 1 has stopped on values that no policy earns.

    Where waiting is free, sweep k can wait, take a gain at step k and leave its cost to step k + 1.
    The sign of it is a value above 0 that best play can keep only by waiting for ever.
    """
    if not mdp.has_gains_and_losses:
        return
    slack = max(1000 * threshold, NOISE * mdp.reward_size)  # how far v may be from its limit
    best = action_values(mdp, v) >= v[mdp.pair_state] - slack
    gains = (v > slack)[mdp.pair_state]
    done = mdp.is_terminal | any_pair(mdp, resting_pairs(mdp, best & ~gains))
    waiting = any_pair(mdp, resting_pairs(mdp, best & gains))
    for s in np.flatnonzero(waiting & (steps_to(mdp, done, best) < 0)):
        raise NotSettling(
            f"at gamma 1, state {mdp.states[s]} can wait for free and put a cost off past the "
            "last sweep, so sweeps give it more than any policy earns",
            "use --algorithm policy-iteration, or a --gamma below 1",
        )


def check_progress(
    mdp: MDP, values: Floats, chances: Floats | None, threshold: float, sweeps_left: int
) -> None:
    """Raise if the sweeps so far prove that the change cannot fall to `threshold` in time."""
    shrink = mdp.gamma**sweeps_left
    change = np.abs(values[-1] - values[-2]).max()
    if change * shrink <= threshold:
        return
    if mdp.gamma == 1:
        for earlier in values[-LONGEST_CYCLE:-2]:
            if np.abs(values[-1] - earlier).max() <= NOISE * change:
                raise NotSettling("at gamma 1 they go round in a cycle")

    # If a backup moves every state of a set one way, and play cannot leave that set, then so does
    # every later backup, less only by gamma. Averaging sweeps first evens out a periodic drift.
    v = values[len(values) // 2 :].mean(axis=0)
    drift = state_values(mdp, action_values(mdp, v), chances) - v
    least = max(threshold / shrink, NOISE * np.abs(v).max(), (1 - mdp.gamma) * mdp.reward_size)
    used = None if chances is None else chances > 0
    for verb, drifting, allowed in (
        ("falling", drift < -least, used),
        ("rising", drift > least, best_pairs(mdp, v) if used is None else used),
    ):
        for s in np.flatnonzero(steps_to(mdp, ~drifting, allowed) < 0):
            how_long = "for ever" if mdp.gamma == 1 else "past the limit on sweeps"
            raise NotSettling(
                f"play from state {mdp.states[s]} never ends, "
                f"so at gamma {mdp.gamma:.12g} its value keeps {verb} {how_long}"
            )

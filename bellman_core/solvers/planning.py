"""Value iteration and policy evaluation: one loop, which records every sweep."""

import numpy as np
from numpy.typing import ArrayLike

from bellman_core.errors import BadInput
from bellman_core.problems import limits, settings
from bellman_core.problems.arrays import finite_array
from bellman_core.problems.mdp import MDP, SUM_TOLERANCE, Floats
from bellman_core.problems.problem import Problem
from bellman_core.solvers import sweeps as sweep_kinds
from bellman_core.solvers.backup import per_state
from bellman_core.solvers.settling import NotSettling, check_earned, check_progress, still_spreading
from bellman_core.solvers.trace import Trace

__all__ = ["DEFAULT_TOL", "NotSettling", "checked_policy", "iterate", "starting_values"]

DEFAULT_TOL = 1e-9
FIRST_CHECK = 64  # the sweep at which progress is first checked; then at each doubling


def iterate(
    problem: Problem,
    *,
    policy: Floats | None = None,
    start_values: ArrayLike | None = None,
    in_place: bool = False,
    sweeps: int | None = None,
    tol: float = DEFAULT_TOL,
) -> Trace:
    """Sweep until the values settle, or exactly `sweeps` times. With a `policy`, evaluate it."""
    mdp = problem.mdp
    policy = None if policy is None else checked_policy(mdp, policy)
    start = starting_values(problem, start_values)
    sweep = (sweep_kinds.in_place if in_place else sweep_kinds.synchronous)(mdp, policy)
    most = min(
        limits.SWEEPS,
        limits.RECORDED_NUMBERS // len(start) - 1,
        limits.OUTCOME_VISITS // sweep.cost,
    )
    if sweeps is not None:
        most = settings.whole(sweeps, f"--sweeps for {problem.name}", 0, most)
    threshold = settings.positive(tol, "--tol") * (mdp.reward_size or np.abs(start).max())

    values = np.empty((most + 1, len(start)))  # memory is taken only as rows are written
    values[0] = start
    residuals: list[float] = []
    converged, next_check = False, FIRST_CHECK
    for k in range(1, most + 1):
        values[k] = change = sweep.run(values[k - 1])
        change -= values[k - 1]
        residuals.append(float(np.abs(change, out=change).max()))
        if k == next_check:
            next_check *= 2
            # No tolerance can ask for more than floats hold.
            threshold = max(threshold, 4 * np.spacing(np.abs(values[k]).max()))
            if sweeps is None:
                check_progress(mdp, values[: k + 1], policy, threshold, most - k)
        if residuals[-1] <= threshold and (sweeps is None or k == sweeps):
            converged = not still_spreading(mdp, values[: k + 1], policy)
            if converged:
                break
    if sweeps is None and not converged:
        raise NotSettling(f"they still change after {most:,} sweeps, the limit for this problem")
    if sweeps is None and policy is None and mdp.gamma == 1 and start_values is None:
        check_earned(mdp, values[len(residuals)], threshold)
    values.resize((len(residuals) + 1, len(start)), refcheck=False)
    algorithm = "value-iteration" if policy is None else "policy-evaluation"
    return Trace(problem, algorithm, values, np.array(residuals), converged, policy, in_place)


def starting_values(problem: Problem, guess: ArrayLike | None) -> Floats:
    """[S] sweep 0 from a guess, one number or one for each state. Terminals are left alone."""
    start = problem.initial_values
    if guess is None:
        return start
    given = finite_array(guess, "start_values")
    if given.shape not in ((), start.shape):
        raise BadInput(f"start_values: expected {len(start)} values, not shape {given.shape}")
    return np.where(problem.mdp.is_terminal, start, given)


def checked_policy(mdp: MDP, policy: ArrayLike) -> Floats:
    chances = finite_array(policy, "policy")
    if chances.shape != mdp.pair_state.shape or (chances < 0).any():
        raise BadInput(f"policy: expected {len(mdp.pair_state)} chances, one for each pair")
    totals = per_state(mdp, np.add, chances)
    for s in np.flatnonzero((np.abs(totals - 1) > SUM_TOLERANCE) & ~mdp.is_terminal):
        raise BadInput(f"policy: the chances in state {mdp.states[s]!r} sum to {totals[s]:.7g}")
    return chances

"""Solving from Python."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bellman_core.errors import BadInput
from bellman_core.explain import report
from bellman_core.problems import settings
from bellman_core.problems.arrays import as_floats, finite_array
from bellman_core.problems.problem import Problem
from bellman_core.solvers.backup import action_values, state_values
from bellman_core.solvers.options import LEARNERS, SolveOptions
from bellman_core.solvers.planning import DEFAULT_TOL
from bellman_core.solvers.trace import Trace, largest_changes


class Solution(Trace):
    """A trace that prints as a table, in a terminal or a notebook."""

    def __str__(self) -> str:
        return report.as_text(self)

    def _repr_html_(self) -> str:
        return report.as_html(self)


def solve(
    grid: str | Path | Problem = "3x3",
    *,
    gamma: float | None = None,
    slip: float | None = None,
    step_reward: float | None = None,
    terminal: str | None = None,
    policy: Any = None,
    in_place: bool = False,
    sweeps: int | None = None,
    tol: float | None = None,
    algorithm: str | None = None,
    seed: int | None = None,
    alpha: float | None = None,
    epsilon: float | None = None,
    episodes: int | None = None,
) -> Solution:
    """What `bellman solve` does. `policy` may also be a dict by state, or a chance for each pair.

    For a learner this is one run; `SolveOptions.learning` gives many.
    """
    options = SolveOptions(**locals(), runs=1 if algorithm in LEARNERS else None)
    options.refuse_unused()
    return Solution(**vars(options.trace(options.problem())))


def from_values(
    grid: str | Path | Problem,
    values: ArrayLike,
    *,
    policy: Any = None,
    in_place: bool = False,
    tol: float = DEFAULT_TOL,
) -> Solution:
    """A trace of your own solver: `values[k]` follows sweep k, and `values[0]` is the start.

    Each is a value for every state in order or, for a grid, an array in the board's shape with
    anything in the walls. Give `policy` if your solver evaluates one, and `in_place` if it reads
    new values within a sweep. It has converged if the Bellman equation holds to within `tol`.
    """
    options = SolveOptions(grid, policy=policy, in_place=in_place)
    problem = options.problem()
    mdp, board, chances = problem.mdp, problem.grid, options.chances(problem)
    given = as_floats(values, "values")
    if board and given.shape[1:] == board.state_at.shape:
        given = given[:, board.state_at >= 0]
    if given.ndim != 2 or given.shape[1] != len(mdp.states) or not len(given):
        shapes = f"(sweeps + 1, {len(mdp.states)})"
        shapes += f" or (sweeps + 1, {board.rows}, {board.cols})" if board else ""
        raise BadInput(f"values: expected shape {shapes}, not {given.shape}")
    table = finite_array(given, "values")
    # A solver with a fault can stop changing too: converged means that the equation holds.
    changes, last = largest_changes(table), table[-1]
    error = np.abs(state_values(mdp, action_values(mdp, last), chances) - last).max()
    threshold = settings.positive(tol, "tol") * mdp.reward_size
    converged = len(changes) > 0 and max(error, changes[-1]) <= threshold
    return Solution(problem, "own", table, changes, bool(converged), chances, in_place)

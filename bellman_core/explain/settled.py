"""For scenes that tell of finished values and show no sweeps."""

from collections.abc import Callable
from functools import partial

import numpy as np

from bellman_core.errors import BadInput
from bellman_core.explain.direction import Direction
from bellman_core.explain.numbers import trimmed
from bellman_core.problems.mdp import Floats
from bellman_core.problems.problem import Problem
from bellman_core.solvers.trace import Trace

Say = Callable[[float], str]


def settled(direction: Direction, problem: Problem) -> Trace:
    trace = direction.solve.trace(problem)
    if not trace.converged:
        raise BadInput("--sweeps: this scene needs values that have settled; allow more sweeps")
    return trace


def brief_format(values: Floats, digits: int | None, figures: int = 4) -> Say:
    """With no padding (1, 3.9, 5.51): to the user's digits, or else to about so many figures."""
    if digits is not None:
        return partial(trimmed, decimals=digits)
    magnitude = np.floor(np.log10(np.abs(values).max() or 1))
    most = figures - 1 if magnitude >= -1 else figures + 1
    return partial(trimmed, decimals=int(np.clip(figures - 1 - magnitude, 0, most)))

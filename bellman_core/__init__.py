"""Films of the Bellman equation, from any small MDP."""

from bellman_core.errors import BadInput, BellmanError
from bellman_core.film.result import Film
from bellman_core.lectures.api import lecture, lecture_script
from bellman_core.problems.arrays import from_mdptoolbox, from_quantecon
from bellman_core.problems.loading import load, parse
from bellman_core.problems.problem import Problem
from bellman_core.rendering import render
from bellman_core.solvers.options import SolveOptions
from bellman_core.solvers.settling import NotSettling
from bellman_core.solvers.trace import Trace
from bellman_core.solving import from_values, solve

__all__ = [
    "BadInput",
    "BellmanError",
    "Film",
    "NotSettling",
    "Problem",
    "SolveOptions",
    "Trace",
    "from_mdptoolbox",
    "from_quantecon",
    "from_values",
    "lecture",
    "lecture_script",
    "load",
    "parse",
    "render",
    "solve",
]

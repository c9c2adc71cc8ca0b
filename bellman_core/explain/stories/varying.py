"""The settings that a scene may vary, and words for what differs between the results."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bellman_core.errors import BadInput
from bellman_core.explain.captions import shortened
from bellman_core.explain.display import occupied
from bellman_core.explain.numbers import trimmed
from bellman_core.explain.sums import Piece
from bellman_core.problems.mdp import Bools
from bellman_core.problems.problem import Problem
from bellman_core.solvers.options import SolveOptions


class Knob(NamedTuple):
    symbol: str
    role: str
    noun: str
    short: str  # what a caption calls it


KNOBS = {
    "gamma": Knob("γ", "discount", "the discount γ", "γ"),
    "step_reward": Knob("𝑟", "reward", "the step reward", "step reward"),
    "slip": Knob("slip", "chance", "the chance to slip", "slip"),
}


def setting_of(problem: Problem, parameter: str) -> float:
    return problem.mdp.gamma if parameter == "gamma" else float(getattr(problem, parameter))


def setting_piece(problem: Problem, parameter: str) -> Piece:
    knob = KNOBS[parameter]
    return Piece(f"{knob.symbol} = {trimmed(setting_of(problem, parameter), 6)}", knob.role)


def steady_settings(problems: Iterable[Problem], varied: str = "") -> list[Piece]:
    """The settings that all of `problems` share, spaced for a heading."""
    first, *others = problems
    has_rules = all(problem.world for problem in (first, *others))
    shared = [
        setting_piece(first, parameter)
        for parameter in (KNOBS if has_rules else ["gamma"])
        if parameter != varied
        and (parameter != "slip" or first.slip)
        and all(setting_of(other, parameter) == setting_of(first, parameter) for other in others)
    ]
    return [piece._replace(text="    " + piece.text) for piece in shared]


def with_setting(problem: Problem, parameter: str, setting: float | str) -> Problem:
    try:
        return replace(SolveOptions(problem), **{parameter: setting}).problem()  # type: ignore[arg-type]
    except BadInput as error:
        raise BadInput(f"--vary: {str(error).removeprefix('--')}") from None


def refuse_if_fixed(options: SolveOptions, parameter: str) -> None:
    if getattr(options, parameter) is not None:
        name = parameter.replace("_", "-")
        raise BadInput(f"--{name} fixes what --vary {name}=... varies; give only one of them")


def choosing(problem: Problem) -> Bools:
    """[S] the states whose value is worked out, and shown as such."""
    return np.asarray(occupied(problem) & ~problem.mdp.is_terminal)


def refuse_if_no_moves(problem: Problem) -> None:
    if not choosing(problem).any():
        raise BadInput(f"--grid: {problem.name} has only terminals; this scene needs a move")


def place(problem: Problem, state: int) -> str:
    """What to call a state that is outlined on screen."""
    grid = problem.grid
    if grid is None:
        name = shortened(problem.mdp.states[state], 12)
        return f"state {name}" if name.isdigit() else f"“{name}”"
    if state == problem.start:
        return "the start"
    row, col = grid.cell_of[state].tolist()
    if min(grid.rows, grid.cols) > 1:
        up = {0: "top", grid.rows - 1: "middle", 2 * grid.rows - 2: "bottom"}.get(2 * row)
        across = {0: "left", grid.cols - 1: "middle", 2 * grid.cols - 2: "right"}.get(2 * col)
        if up and across:
            return "the centre" if up == across else f"{up} {across}"
    return "the marked cell"


def listed(words: Iterable[object]) -> str:
    """`1, 2 and 3`."""
    *most, last = map(str, words)
    return f"{', '.join(most)} and {last}" if most else last

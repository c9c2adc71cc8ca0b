"""From whatever `--grid` names to a problem."""

import os
import re
from pathlib import Path

from bellman_core import catalogue
from bellman_core.errors import BadInput, suggestion
from bellman_core.problems.grid_text import generate_grid, parse_grid
from bellman_core.problems.gym import load_gym
from bellman_core.problems.problem import Problem
from bellman_core.problems.settings import DEFAULT_GAMMA
from bellman_core.problems.text import is_toml, parse_toml, read_text, unfenced
from bellman_core.problems.toml_problem import problem_from_toml


def load(
    grid: str | Path | Problem,
    *,
    gamma: float | None = None,
    slip: float | None = None,
    step_reward: float | None = None,
    terminal: str | None = None,
) -> Problem:
    """A file, a built-in name, `WxH`, `gym:ID` or `-`; the settings given override its own."""
    problem = grid if isinstance(grid, Problem) else _find(grid)
    return problem.changed(gamma=gamma, slip=slip, step_reward=step_reward, terminal=terminal)


def parse(text: str, name: str = "problem", where: str = "") -> Problem:
    """A problem from the text of a bare grid or of a TOML file. Messages name it as `where`."""
    text, where = unfenced(text), where or name
    if is_toml(text, where):
        return problem_from_toml(parse_toml(text, where), name, where)
    return Problem.from_world(name, name, "", parse_grid(text, where), DEFAULT_GAMMA)


def _find(grid: str | Path) -> Problem:
    if not isinstance(grid, str | Path):
        raise BadInput(f"--grid: expected a name, a path or a Problem, not {type(grid).__name__}")
    if grid == "-":
        return parse(read_text("-"), "stdin", "standard input")
    if isinstance(grid, str) and grid.startswith("gym:"):
        return load_gym(grid)
    # os.path answers False for a name too long to be a file, where pathlib raises.
    exists, is_folder = os.path.exists(grid), os.path.isdir(grid)  # noqa: PTH110, PTH112
    if isinstance(grid, Path) or (exists and not is_folder):
        return _read(Path(grid))
    built_in = catalogue.grids()
    if grid in built_in:
        return _read(built_in[grid])
    if size := re.fullmatch(r"([0-9]{1,18})[xX×]([0-9]{1,18})", grid):
        name = f"{int(size[1])}x{int(size[2])}"
        if name in built_in:
            return _read(built_in[name])
        world = generate_grid(int(size[1]), int(size[2]), f"--grid {grid}")
        return Problem.from_world(name, f"The {name} grid", "", world, DEFAULT_GAMMA)
    if is_folder:
        raise BadInput(f"--grid: {grid} is a folder, not a file")
    hint = suggestion(grid, built_in)
    raise BadInput(f"--grid: {grid!r} is not a file, a built-in problem or a size WxH; {hint}")


def _read(path: Path) -> Problem:
    name = re.sub(r"[^\w.+-]+", "-", path.stem).strip("-.")[:40] or "problem"
    return parse(read_text(path), name, str(path))

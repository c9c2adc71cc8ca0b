"""A board from its text (`.` empty, `#` wall, a number a terminal, `S` the start) or its size."""

import re
from collections.abc import Collection

import numpy as np

from bellman_core.errors import BadInput
from bellman_core.problems import limits, settings
from bellman_core.problems.grid import Cell, World
from bellman_core.problems.text import place, split_cells


def parse_grid(text: str, where: str, letters: Collection[str] = ()) -> World:
    """`letters` are those that the file gives a meaning; any other is a mistake."""
    rows = split_cells(text, where)
    limits.check(sum(map(len, rows)), limits.STATES, "cells", where)
    walls: list[Cell] = []
    numbers: dict[Cell, float] = {}
    lettered: dict[Cell, str] = {}
    start: Cell | None = None
    for r, row in enumerate(rows):
        for c, cell in enumerate(row):
            if cell == ".":
                continue
            if cell == "#":
                walls.append((r, c))
            elif cell == "S" or (cell == "s" and cell not in letters):
                if start is not None:
                    first = place("the first is at", *start).replace(",", "", 1)
                    raise BadInput(f"{place(where, r, c)}: a second start; {first}")
                start = (r, c)
            elif cell in letters:
                lettered[r, c] = cell
            elif settings.looks_numeric(cell):
                numbers[r, c] = settings.number(cell, place(where, r, c))
            else:
                raise BadInput(f"{place(where, r, c)}: {_fault(cell, row, r)}")
    check_rectangle(rows, where)

    shape = len(rows), len(rows[0])
    world = World(np.zeros(shape, dtype=bool), np.full(shape, np.nan), start, lettered)
    for wall in walls:
        world.walls[wall] = True
    for terminal, number in numbers.items():
        world.numbers[terminal] = number
    if world.walls.all():
        raise BadInput(f"{where}: every cell is a wall")
    return world


def check_rectangle(rows: list[list[str]], where: str) -> None:
    width = len(rows[0])
    for r, row in enumerate(rows):
        if len(row) != width:
            raise BadInput(
                f"{place(where, r, min(len(row), width))}: rows of unequal length; "
                f"this one has {len(row)} cells and row 1 has {width}"
            )


def _fault(cell: str, row: list[str], r: int) -> str:
    shown = settings.quoted(cell)
    if re.fullmatch(r"[-−+.#Ss0-9]*[.#Ss][-−+.#Ss0-9]*|.*(\.\.|…).*", cell[:80]):
        return f"{shown} looks like cells typed with no spaces; put a space between cells"
    if r == 0 and any(re.search(r"[^\W\d]{2}", word) for word in row):
        return f"{shown} looks like a title line; remove it, or give `title` in a TOML file"
    if len(cell) == 1 and cell.isalpha():
        return f"the letter {shown} means nothing here; use a number, or [cells.{cell}] in TOML"
    return f"{shown} is not a cell; use . (empty), # (wall), S (start) or a number (terminal)"


def generate_grid(cols: int, rows: int, where: str) -> World:
    """The pattern of the 3x3 at any size."""
    if not (cols and rows):
        raise BadInput(f"{where}: a grid needs at least one row and one column")
    limits.check(cols * rows, limits.STATES, "cells", where)
    walls, numbers = np.zeros((rows, cols), dtype=bool), np.full((rows, cols), np.nan)
    numbers[0, -1] = 1
    if min(rows, cols) >= 3:
        numbers[1, -1] = -1
        walls[-2, 0] = True
    return World(walls, numbers, start=(rows - 1, 0) if cols * rows > 1 else None)

"""What boards and heat maps share: where the cells are, their arrows, wind and jumps."""

from collections.abc import Iterable

import numpy as np

from bellman_core.explain.display import Format, Scale
from bellman_core.problems.grid import Grid
from bellman_core.problems.mdp import Floats, Ints
from bellman_core.problems.problem import Problem
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Point, point
from bellman_core.stage.shapes import Arrow, Shape
from bellman_core.stage.text import SMALL, text
from bellman_core.stage.theme import Colour
from bellman_core.stage.view import View

LARGEST_CELL = 1.9
WIND_STRIP = 0.46


class Cells:
    """A grid fitted into a box. Cells may be up to `stretch` times as wide as they are high."""

    def __init__(self, grid: Grid, box: Box, stretch: float = 1) -> None:
        box = self.room = box.trimmed(bottom=WIND_STRIP if any(grid.wind) else 0)
        across = min(box.width / grid.cols, LARGEST_CELL * stretch)
        self.height = min(box.height / grid.rows, across, LARGEST_CELL)
        self.width = min(across, self.height * stretch)
        self.box = Box.around(box.center, grid.cols * self.width, grid.rows * self.height)
        self.gap = min(0.1, 0.06 * self.height)
        self.arrow = float(np.clip(0.09 * self.height, min(0.08, 0.3 * self.height), 0.17))
        self.arrow_inset = max(0.004, 1.1 * (self.arrow - 0.08))  # from the cell's edge to the tip

    def centers(self, cells: Ints) -> Floats:
        rows, cols = np.moveaxis(np.asarray(cells) + 0.5, -1, 0)
        x, y = self.box.left + cols * self.width, self.box.top - rows * self.height
        return np.stack([x, y, 0 * x], axis=-1)

    def tile(self, center: Point) -> Box:
        return Box.around(center, self.width - self.gap, self.height - self.gap)

    def face(self, center: Point, inset: float = 0, radius: float = 0) -> Floats:
        """A tile's outline."""
        return self.laid(outlines.rectangle(self.tile(point(0, 0)).grown(-inset), radius), center)

    def laid(self, outline: Floats, center: Point) -> Floats:
        """An outline drawn round the origin, as it looks lying on the tile at `center`."""
        return outline + center


class GridView(View):
    noun = "cell"

    def __init__(self, problem: Problem, cells: Cells, colour_scale: Scale, say: Format) -> None:
        super().__init__(problem, colour_scale, say)
        assert problem.grid is not None
        self.grid, self.cells = problem.grid, cells
        self.centers = cells.centers(self.grid.cell_of)
        self.radius = min(0.11, 0.1 * cells.height)
        self._jump_arrows: dict[tuple[int, int], Arrow] = {}

    def spot(self, state: int) -> Box:
        return self.cells.tile(self.centers[state])

    def center_of(self, state: int) -> Point:
        return np.asarray(self.centers[state])

    def rims(self, states: Iterable[int]) -> Floats:
        rim = self.cells.face(point(0, 0), radius=self.radius)
        return outlines.repeated(rim, self.centers[list(states)])

    def arrow_outlines(self, pairs: Ints) -> Floats:
        mdp, length = self.problem.mdp, self.cells.arrow
        down, right = np.array(self.grid.steps)[mdp.pair_action[pairs]].T
        heading = np.stack([right, -down, 0 * down], axis=1)
        stays = (down == 0) & (right == 0)
        tile = Box.around(point(0, 0), self.cells.width, self.cells.height).grown(
            -self.cells.arrow_inset
        )
        reach = np.where(stays[:, None], (0.72, -0.72, 0), heading) * (tile.right, tile.top, 0)
        tips = self.centers[mdp.pair_state[pairs]] + reach
        dots = [outlines.circle(tip, 0.45 * length) for tip in tips[stays]]
        heads = outlines.triangles(tips[~stays], heading[~stays], length, 1.3 * length)
        return outlines.joined([heads, *dots])

    def link(self, start: int, end: int, colour: Colour = "ink", width: float = 5) -> Arrow:
        size = self.cells.height
        far = np.abs(self.grid.cell_of[start] - self.grid.cell_of[end]).max() > 1
        bulge = 0.5 * self.cells.width if far else 0
        way = outlines.bend(self.center_of(start), self.center_of(end), bulge)
        width = float(np.clip(width * size, 2, width))
        return Arrow(way, colour, width=width, head=min(0.24, 0.3 * size), avoid=self.clearings())

    def loop(self, pair: int, colour: Colour = "ink") -> Arrow | None:
        """Out to the tile's rim, and back."""
        mdp, size = self.problem.mdp, self.cells.height
        if not self.grid.blocked[pair]:
            return None
        down, right = self.grid.steps[mdp.pair_action[pair]]
        tile = self.spot(int(mdp.pair_state[pair]))
        out, side = point(right * tile.width, -down * tile.height), point(down, right) * size
        turn = np.linspace(0, np.pi, 24)[:, None]
        way = tile.center + out * (0.17 + 0.29 * np.sin(turn)) + side * 0.13 * np.cos(turn)
        return Arrow(way, colour, width=float(np.clip(3 * size, 2, 4)), head=0.11 * size)

    def add_weather(self) -> None:
        """Jumps as dashed arrows in the reward's colour, and the wind under its columns."""
        for target in {jump.to for jump in self.grid.jumps.values()}:
            sources = [s for s, jump in self.grid.jumps.items() if jump.to == target]
            # One arrow speaks for a whole cliff.
            source = min(
                sources, key=lambda s: np.abs(self.centers[s] - self.centers[target]).sum()
            )
            self._jump_arrows[source, target] = self._jump_arrow(source, target)
        self.add(*self._jump_arrows.values())
        marked = [(col, push) for col, push in enumerate(self.grid.wind) if push]
        for col, push in marked:
            x, y = self.cells.centers(np.array([0, col]))[0], self.cells.box.bottom - 0.26
            numbered = self.cells.width >= 0.6
            foot = point(x - 0.14 * numbered, y - 0.13 * np.sign(push))
            tip = foot + point(0, 0.28 * np.sign(push))
            self.add(Arrow([foot, tip], "muted", width=2.5, head=min(0.13, self.cells.width)))
            if numbered:
                self.add(text(str(abs(push)), SMALL, "muted").on(point(x, y), "left"))

    def follow_states(self) -> None:
        super().follow_states()
        for ends, arrow in self._jump_arrows.items():
            moved = self._jump_arrow(*ends)
            arrow.shaft.points, arrow.tip.points = moved.shaft.points, moved.tip.points

    def _jump_arrow(self, source: int, target: int) -> Arrow:
        """Along the gap beside the cells, where it crosses no number."""
        start, end = self.centers[source], self.centers[target]
        along_column = abs(end[1] - start[1]) >= abs(end[0] - start[0])
        aside = point(self.cells.width, 0) if along_column else point(0, self.cells.height)
        inward = np.sign(end - start) * (self.cells.width, self.cells.height, 0) * 0.25
        first, last = start + inward + aside * 0.28, end - inward + aside * 0.22
        t = np.linspace(0, 1, 40)[:, None]
        way = first + t * (last - first) + aside * 0.25 * (1 - np.abs(2 * t - 1) ** 5)
        dashed = bool(np.linalg.norm(last - first) > 1)
        return Arrow(way, "reward", width=3, head=0.15, avoid=self.clearings(), dashed=dashed)

    def start_mark(self, state: int) -> Shape:
        """A folded corner, for cells too small for a letter."""
        tile = self.cells.tile(point(0, 0)).grown(-0.02)
        fold = outlines.folded_corner(tile, max(0.12, 0.26 * tile.height))
        return Shape(self.cells.laid(fold, self.centers[state]), fill="ink")

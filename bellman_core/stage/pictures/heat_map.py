"""A grid whose cells are too small for numbers: colours, and a colour bar to read them by."""

import numpy as np
from manim import Group

from bellman_core.explain.display import Format, Scale, occupied
from bellman_core.explain.numbers import trimmed
from bellman_core.problems.mdp import Floats, Ints
from bellman_core.problems.problem import Problem
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Layer, point
from bellman_core.stage.pictures.grid_view import WIND_STRIP, Cells, GridView
from bellman_core.stage.shapes import Raster, Shape
from bellman_core.stage.text import SMALL, text
from bellman_core.stage.theme import ramp, rgb

BAR_STRIP = 0.5
SMALLEST_CELL_WITH_ARROWS = 0.19


class HeatMap(GridView):
    def __init__(
        self, problem: Problem, box: Box, colour_scale: Scale, say: Format, seen: Floats
    ) -> None:
        assert problem.grid is not None
        super().__init__(
            problem, Cells(problem.grid, box.trimmed(bottom=BAR_STRIP)), colour_scale, say
        )
        self.radius = 0
        self.shows_arrows = self.cells.height >= SMALLEST_CELL_WITH_ARROWS
        self._hazards = np.flatnonzero(~occupied(problem))
        walls = self.grid.state_at < 0
        self._colours = np.zeros((*walls.shape, 3))
        self._colours[walls] = rgb("background" if self.shows_arrows else "line")
        self._raster = Raster(self.cells.box, self._colours)
        self.add(self._raster, Shape(outlines.rectangle(self.cells.box), stroke="line", width=1.2))
        if self.shows_arrows:
            self.add(self._grid_lines(), self._hatched(np.argwhere(walls)))
        ends = np.flatnonzero(problem.mdp.is_terminal)
        mark = outlines.rectangle(Box.around(point(0, 0), *[max(0.7 * self.cells.width, 0.06)] * 2))
        self.add(Shape(outlines.repeated(mark, self.centers[ends]), stroke="ink", width=1.3))
        if problem.start is not None:
            self.add(self.start_mark(problem.start))
        self.add_weather()
        top = self.cells.box.bottom - WIND_STRIP * any(self.grid.wind)
        bar = Box.around(
            point(box.x, top - 0.33), min(box.width, max(4.5, self.cells.box.width)), 0.2
        )
        self.add(colour_bar(bar, colour_scale, seen))

    def _grid_lines(self) -> Shape:
        box = self.cells.box
        columns, rows = box.columns(self.grid.cols)[1:], box.rows(self.grid.rows)[1:]
        lines = [outlines.segments(point(b.left, b.bottom), point(b.left, b.top)) for b in columns]
        lines += [outlines.segments(point(b.left, b.top), point(b.right, b.top)) for b in rows]
        return Shape(outlines.joined(lines), stroke="background", width=1.5, layer=Layer.TILE + 0.1)

    def _hatched(self, walls: Ints) -> Shape:
        lines = outlines.hatching(self.cells.tile(point(0, 0)), self.cells.width / 1.5)
        return Shape(outlines.repeated(lines, self.cells.centers(walls)), stroke="line", width=1.2)

    def paint(self, values: Floats) -> None:
        levels = self.colour_scale.levels(values)
        levels[self._hazards] = [np.sign(self.grid.jumps[int(s)].reward) for s in self._hazards]
        self._colours[tuple(self.grid.cell_of.T)] = ramp(levels)
        self._raster.paint(self._colours)

    def arrow_outlines(self, pairs: Ints) -> Floats:
        return super().arrow_outlines(pairs if self.shows_arrows else pairs[:0])


def colour_bar(box: Box, colour_scale: Scale, seen: Floats) -> Group:
    """The ramp over the values seen, between its two ends' numbers."""
    limit = colour_scale.limit
    low, high = max(-limit, min(0, seen.min())), min(limit, max(0, seen.max()))
    first = text(trimmed(low, 3), SMALL, "muted").on(point(box.left, box.y), "left")
    last = text(trimmed(high, 3), SMALL, "muted").on(point(box.right, box.y), "right")
    strip = box.trimmed(left=first.advance + 0.15, right=last.advance + 0.15)
    colours = ramp(colour_scale.levels(np.linspace(low, high, 96)))[None]
    return Group(
        Raster(strip, colours),
        Shape(outlines.rectangle(strip), stroke="line", width=1),
        first,
        last,
    )

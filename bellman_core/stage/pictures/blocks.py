"""A board seen from the front: each tile is a block that rises to its value, or a pit."""

import numpy as np

from bellman_core.errors import BadInput
from bellman_core.explain.direction import Direction
from bellman_core.explain.display import Format, Scale, occupied
from bellman_core.problems.grid import Grid
from bellman_core.problems.mdp import Floats, Ints
from bellman_core.problems.problem import Problem
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Layer, Point, point
from bellman_core.stage.pictures.board import Board, number_room
from bellman_core.stage.pictures.grid_view import Cells
from bellman_core.stage.pictures.heat_map import BAR_STRIP, colour_bar
from bellman_core.stage.shapes import Shape, leaves
from bellman_core.stage.text import DIGIT_HEIGHT, SMALL, Part, width_of
from bellman_core.stage.theme import mix, ramp, themed
from bellman_core.stage.view import View

LONGEST_SIDE = 30
LEAN = 0.26  # how far right a point moves for each unit that it lies further back


def blocks_of(
    problem: Problem, seen: Floats, box: Box, direction: Direction, scale: Scale | None = None
) -> View:
    grid, seen = problem.grid, np.atleast_2d(seen)
    if grid is None or max(grid.rows, grid.cols) > LONGEST_SIDE:
        raise BadInput(f"--view blocks needs a grid of at most {LONGEST_SIDE}x{LONGEST_SIDE}")
    scale = scale or Scale.of((problem, seen))
    written = seen[:, occupied(problem) & ~problem.mdp.is_terminal]
    say = Format.of(written, direction.digits)
    levels = np.zeros((len(seen), grid.rows, grid.cols))
    levels[:, *grid.cell_of.T] = _levels(problem, seen, scale)
    terraces = Terraces(grid, box, levels, readable=True)
    room = number_room(terraces) - LEAN * DIGIT_HEIGHT * SMALL
    fit = say.narrowed(written, lambda words: width_of(words, SMALL) <= room)
    if fit is None:
        bar, box = box.trimmed(top=box.height - BAR_STRIP + 0.1), box.trimmed(bottom=BAR_STRIP)
        terraces = Terraces(grid, box, levels, readable=False)
    view = Blocks(problem, terraces, scale, fit or say, written)
    if fit is None:
        view.drop_numbers()
        view.add(colour_bar(Box.around(bar.center, 4.5, 0.2), scale, seen))
    view.set_values(seen[0])
    return view


def _levels(problem: Problem, values: Floats, scale: Scale) -> Floats:
    """Unlike colour, height is in proportion to value."""
    return np.asarray(np.clip(values / scale.limit, -1, 1) * occupied(problem))


class Terraces(Cells):
    """Rows that step back and to the right. If `readable`, no block hides the number behind it."""

    def __init__(self, grid: Grid, box: Box, levels: Floats, *, readable: bool) -> None:
        super().__init__(grid, box)
        box = box.trimmed(bottom=box.height - self.room.height)
        self.rows = grid.rows
        self.height = min(1.0, box.height / grid.rows * (0.56 if readable else 0.6))
        # How far a block ever stands above the one behind it.
        overhang = max(np.diff(levels, axis=1).max(initial=0), 1e-9)
        clear = self.height / 2 - DIGIT_HEIGHT * 0.48 / 2 - 0.03
        for self.lift in np.linspace(min(1.6, box.height / 2), 0, 60):
            spacing = max(0.1, self.lift * overhang - clear) if readable else 0
            self.pitch = self.height + spacing
            floors = -self.pitch * np.arange(grid.rows)[:, None]
            top = (floors + self.lift * np.maximum(levels, 0)).max() + self.height / 2
            bottom = (floors + self.lift * np.minimum(levels, 0)).min() - self.height / 2
            if top - bottom <= box.height:
                break
        slant = LEAN * (self.pitch * (grid.rows - 1) + self.height)
        self.width = min(1.9, (box.width - slant) / grid.cols)
        self.box = Box.around(box.center, grid.cols * self.width + slant, top - bottom)
        self._back_row = self.box.top - top
        self.gap = 0.1 * min(self.width, self.height)
        self.arrow = min(self.arrow, max(0.08, 0.13 * self.height))
        self.arrow_inset = self.gap / 2 + 0.2 * self.arrow

    def centers(self, cells: Ints) -> Floats:
        rows, cols = np.moveaxis(np.asarray(cells), -1, 0)
        behind = (self.rows - 1 - rows) * self.pitch + self.height / 2
        x = self.box.left + (cols + 0.5) * self.width + LEAN * behind
        return np.stack([x, self._back_row - rows * self.pitch, 0 * x], axis=-1)

    def face(self, center: Point, inset: float = 0, radius: float = 0) -> Floats:
        return super().face(center, inset)

    def laid(self, outline: Floats, center: Point) -> Floats:
        return np.asarray(outline + outline[:, 1:2] * (LEAN, 0, 0) + center)


class Blocks(Board):
    cells: Terraces

    def __init__(
        self, problem: Problem, cells: Terraces, colour_scale: Scale, say: Format, seen: Floats
    ) -> None:
        super().__init__(problem, cells, colour_scale, say, seen)
        self._floors = self.centers.copy()
        self._heights = np.zeros(len(self.centers))
        self._tops = [list(leaves(self.groups[r, c])) for r, c in self.grid.cell_of]
        self._sides: list[tuple[Shape, Shape]] = []
        for (r, c), group in self.groups.items():
            layer = Layer.TILE + 0.9 * (r * self.grid.cols + c) / self.grid.state_at.size
            for shape in leaves(group):
                if not isinstance(shape, Part):
                    shape.z_index = layer
        for (r, c), floor in zip(self.grid.cell_of, self._floors, strict=True):
            layer = self.groups[r, c].submobjects[0].z_index - 1e-5
            sides = Shape(fill="zero", layer=layer), Shape(fill="zero", layer=layer)
            level = Shape(cells.face(floor), stroke="line", width=1.2, layer=layer - 1e-5)
            self._sides.append(sides)
            self.groups[r, c].submobjects[:0] = [*sides, level]
        last_col = self.grid.cols - 0.48
        reach = cells.height / cells.pitch / 2 + 0.04
        rows = (-reach, -reach, self.grid.rows - 1 + reach, self.grid.rows - 1 + reach)
        ground = cells.centers(np.array([rows, (-0.52, last_col, last_col, -0.52)]).T)
        colour = mix("background", "zero", 0.6)
        self.add(Shape(outlines.polygons(ground), fill=colour, stroke="zero", layer=Layer.SCENERY))

    def drop_numbers(self) -> None:
        for label in self.labels():
            label.respell("", point(0, 0))
        self.numbers.clear()
        self.fixed_labels.clear()
        self.shows_arrows = self.cells.height > 0.4

    def paint(self, values: Floats) -> None:
        super().paint(values)
        heights = self.cells.lift * _levels(self.problem, values, self.colour_scale)
        colours, shade = ramp(self.colour_scale.levels(values)), themed("background", "line")
        for state in np.flatnonzero(heights != self._heights):
            rise = point(0, heights[state] - self._heights[state])
            self.centers[state] += rise
            for shape in self._tops[state]:
                shape.points += rise
            if state in self.numbers or state in self.fixed_labels:
                (self.numbers | self.fixed_labels)[int(state)].home = self.spot(int(state))
            # A block shows its front and right; a pit, its back and left.
            corners = self.cells.face(self._floors[state])[::4]
            edges = ((2, 3), (3, 0)) if heights[state] > 0 else ((0, 1), (1, 2))
            up = point(0, heights[state])
            for side, (a, b), dark in zip(self._sides[state], edges, (0.3, 0.55), strict=True):
                wall = [corners[a], corners[b], corners[b] + up, corners[a] + up]
                side.points = outlines.polygons(wall)
                side.paint(mix(colours[state], shade, dark))
        self._heights = heights
        self.follow_states()

    def arrow_outlines(self, pairs: Ints) -> Floats:
        return super().arrow_outlines(pairs if self.shows_arrows else pairs[:0])

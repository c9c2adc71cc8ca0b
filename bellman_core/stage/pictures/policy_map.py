"""A grid that shows only moves, as full arrows: the companion of a board of values."""

import numpy as np

from bellman_core.explain.display import Format, Scale
from bellman_core.problems.mdp import Floats, Ints
from bellman_core.problems.problem import Problem
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Layer, point
from bellman_core.stage.pictures.grid_view import Cells, GridView
from bellman_core.stage.shapes import Shape

# An arrow of length 1 along x.
_HALF = [(0, 0.055), (0.58, 0.055), (0.58, 0.24), (1, 0)]
_ARROW = np.array([*_HALF, *((x, -y) for x, y in _HALF[2::-1])])


class PolicyMap(GridView):
    def __init__(self, problem: Problem, box: Box) -> None:
        assert problem.grid is not None
        super().__init__(problem, Cells(problem.grid, box), Scale(1), Format(0))
        tile = self.cells.tile(point(0, 0))
        walls = self.cells.centers(np.argwhere(self.grid.state_at < 0))
        hatching = outlines.joined(
            [outlines.rectangle(tile), outlines.hatching(tile, tile.height / 3)]
        )
        ends = self.centers[problem.mdp.is_terminal]
        inner = outlines.rectangle(tile.grown(-0.12 * tile.height), self.radius / 2)
        self.add(
            Shape(
                self.rims(range(len(self.centers))),
                fill="zero",
                stroke="line",
                width=1,
                layer=Layer.TILE,
            ),
            Shape(outlines.repeated(hatching, walls), stroke="line", width=1),
            Shape(outlines.repeated(inner, ends), stroke="ink", width=1.5),
        )

    def paint(self, values: Floats) -> None:
        """Values have no place here."""

    def arrow_outlines(self, pairs: Ints) -> Floats:
        mdp = self.problem.mdp
        down, right = np.array(self.grid.steps)[mdp.pair_action[pairs]].T
        angle = np.arctan2(-down, right)[:, None]
        turned = (_ARROW[:, 0] + 1j * _ARROW[:, 1]) * np.exp(1j * angle) * 0.4 * self.cells.height
        centers = self.centers[mdp.pair_state[pairs]]
        arrows = np.stack([turned.real, turned.imag, 0 * turned.real], axis=2) + centers[:, None]
        stays = (down == 0) & (right == 0)
        dots = outlines.repeated(
            outlines.circle(point(0, 0), 0.1 * self.cells.height), centers[stays]
        )
        return outlines.joined([outlines.polygons(arrows[~stays]), dots])

"""Finds each label of a graph a place beside what it names, and clear of everything else."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bellman_core.explain.sums import Piece
from bellman_core.stage.frame import Box, point
from bellman_core.stage.graph_places import Places, as_points
from bellman_core.stage.text import SMALL, width_of

Wording = Sequence[Sequence[Piece]]
"""Lines of pieces."""

LINE_PITCH = 0.38
_LINE_HEIGHT = 0.3
_LINE_CLEARANCE = 0.115  # the widest arrowhead that may run along an edge, halved
_AROUND = np.exp(1j * (np.pi / 2 + np.arange(16) * np.pi / 8))


@dataclass(frozen=True)
class Placed:
    wording: Wording
    box: Box
    cost: float


class Labeller:
    """`lines` are points along everything drawn; `taken` grows with each label placed."""

    def __init__(self, box: Box, lines: Places, taken: Sequence[Box]) -> None:
        self._box, self._lines, self.taken = box, lines, list(taken)

    def place(self, wordings: Sequence[Wording], anchors: Places, own: Places) -> Placed | None:
        """The best of `wordings` beside one of `anchors`, earlier ones of both being preferred.

        It must be nearer to the lines `own` than to any other, or it would label that one.
        """
        others = self._lines[~np.isin(self._lines, own)]
        options = []
        for rank, wording in enumerate(wordings):
            width = max(sum(width_of(piece.text, SMALL) for piece in line) for line in wording)
            half = complex(width, _LINE_HEIGHT + LINE_PITCH * (len(wording) - 1)) / 2
            # Straight out to where the box's nearest point is `reach` from the anchor.
            square = (2.5 * _AROUND.real).clip(-1, 1) * half.real
            square = square + 1j * (2.5 * _AROUND.imag).clip(-1, 1) * half.imag
            reach = np.array([0.15, 0.26])[:, None]
            centers = (anchors[:, None, None] + square + reach * _AROUND).ravel()
            costs = 0.25 * np.arange(len(anchors))[:, None, None] + 2 * reach
            costs = (costs + 0.2 * np.abs((_AROUND**2).imag) - 0.03 * _AROUND.imag).ravel()
            free = self._is_free(centers, half)
            centers, costs = centers[free], costs[free]
            mine, theirs = _distance(centers, half, own), _distance(centers, half, others)
            clear = (mine > _LINE_CLEARANCE) & (theirs > np.maximum(mine, _LINE_CLEARANCE))
            costs = np.where(clear, costs + 3 * (0.45 - theirs).clip(0) + 0.3 * rank, np.inf)
            if clear.any():
                at = centers[costs.round(6).argmin()]
                box = Box.around(point(at.real, at.imag), 2 * half.real, 2 * half.imag)
                options.append(Placed(wording, box, float(costs.min())))
        best = min(options, key=lambda option: option.cost, default=None)
        if best:
            self.taken.append(best.box.grown(0.14, 0.06))
        return best

    def _is_free(self, centers: Places, half: complex) -> np.typing.NDArray[np.bool_]:
        points = as_points(centers)
        free = self._box.grown(-half.real, -half.imag).covers(points)
        for box in self.taken:
            free &= ~box.grown(half.real + 0.02, half.imag + 0.02).covers(points)
        return free


def _distance(centers: Places, half: complex, places: Places) -> np.typing.NDArray[np.float64]:
    """From boxes round `centers` to the nearest of `places`."""
    if len(centers):
        places = places[
            np.abs(places - centers[0]) < np.abs(centers - centers[0]).max() + abs(half) + 0.5
        ]
    offset = centers[:, None] - places
    x, y = (np.abs(offset.real) - half.real).clip(0), (np.abs(offset.imag) - half.imag).clip(0)
    return np.asarray(np.sqrt((x * x + y * y).min(1, initial=100)))

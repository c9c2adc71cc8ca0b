"""Drawing the eye to the best moves of a few states."""

from collections.abc import Sequence

import numpy as np

from bellman_core.stage import outlines
from bellman_core.stage.frame import Layer
from bellman_core.stage.pictures.grid_view import GridView
from bellman_core.stage.shapes import Shape
from bellman_core.stage.view import View

GROWTH = 2.1


def bold_arrows(view: View, states: Sequence[int]) -> Shape:
    """Larger copies of these states' arrows. On a grid they grow outward, away from the number."""
    owners, heads = view.problem.mdp.pair_state, []
    for pair in np.flatnonzero(view.arrows & np.isin(owners, states)):
        head = view.arrow_outlines(np.array([pair]))
        if isinstance(view, GridView) and len(head):
            middle = (head.min(axis=0) + head.max(axis=0)) / 2
            outward = middle - view.center_of(owners[pair])
            base = middle - outward / np.linalg.norm(outward) * view.cells.arrow / 2
            head = base + GROWTH * (head - base)
        heads.append(head)
    return Shape(
        outlines.joined(heads), fill="ink", stroke="background", width=1.5, layer=Layer.MARK + 0.2
    )

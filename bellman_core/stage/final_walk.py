"""The walk that ends a scene, over a picture that already shows a policy's arrows."""

import numpy as np

from bellman_core.solvers.walk import Walk
from bellman_core.stage.motion import Motion, during
from bellman_core.stage.moves import walk_along
from bellman_core.stage.view import View


def final_walk(view: View, walk: Walk) -> list[Motion]:
    """Its long arrows stand in for the short ones, where it goes the way they point."""
    unwalked = view.arrows.copy()
    if walk.kind != "likeliest":
        unwalked[np.array(walk.pairs)[np.diff(walk.states) != 0]] = False
    return [
        walk_along(view, walk.states),
        *during(0, 0.15, [view.to_arrows(unwalked), view.dim_arrows()]),
    ]

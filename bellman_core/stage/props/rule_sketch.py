"""Small drawings of what one setting does: the discount, the slip or the step reward."""

import numpy as np
from manim import Group

from bellman_core.explain.numbers import signed, trimmed
from bellman_core.problems.problem import Problem
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Layer, point
from bellman_core.stage.motion import Motion, appear, draw, staggered
from bellman_core.stage.shapes import Arrow, Shape
from bellman_core.stage.text import SMALL, fitted, text

STEPS_AHEAD = 5


def before_and_after(parameter: str, old: Problem, new: Problem, box: Box) -> list[Group]:
    """The old rule, an arrow down, and the new rule; nothing for a change with no drawing."""
    sketch = {"gamma": _discount, "slip": _slip, "step_reward": _step}.get(parameter)
    if sketch is None:
        return []
    upper, lower = box.trimmed(top=0.65, bottom=0.05).rows(2, gap=0.9)
    turn = Arrow([point(box.x, upper.bottom - 0.22), point(box.x, lower.top + 0.2)], "muted")
    return [sketch(old, upper), Group(turn), sketch(new, lower)]


def sketch_in(sketches: list[Group]) -> list[Motion]:
    parts = (part for sketch in sketches for part in sketch.submobjects)
    return staggered((draw(p) if isinstance(p, Arrow) else appear(p) for p in parts), 0.25)


def _discount(problem: Problem, box: Box) -> Group:
    """How much a reward counts, by how many steps away it is."""
    room = box.grown(-0.15, 0).trimmed(bottom=0.45)
    heights = room.height * problem.mdp.gamma ** np.arange(STEPS_AHEAD)
    bars = (
        Shape(outlines.rectangle(bar.trimmed(top=room.height - max(h, 0.01))), fill="discount")
        for bar, h in zip(room.columns(STEPS_AHEAD, 0.12), heights, strict=True)
    )
    return Group(
        text("now", SMALL, "muted").at(room.left, box.bottom + 0.08, "left"),
        *bars,
        text("later", SMALL, "muted").at(room.right, box.bottom + 0.08, "right"),
    )


def _slip(problem: Problem, box: Box) -> Group:
    foot = point(box.x, box.bottom + 0.25)
    sketch = Group(Shape(outlines.circle(foot, 0.14), fill="ink", layer=Layer.MARK + 0.1))
    aside = problem.slip / 2
    for chance, reach, beyond in (
        (1 - problem.slip, point(0, 1.2), point(0, 0.28)),
        (aside, point(-0.95, 0), point(0.15, 0.4)),
        (aside, point(0.95, 0), point(-0.15, 0.4)),
    ):
        if chance:
            sketch.add(
                Arrow([foot, foot + reach], "chance", width=2.5 + 5 * chance, head=0.24),
                text(trimmed(chance, 3), SMALL, "chance").on(foot + reach + beyond),
            )
    return sketch


def _step(problem: Problem, box: Box) -> Group:
    tiles = [Box.around(point(box.x + x, box.y - 0.3), 0.85, 0.85) for x in (-0.7, 0.7)]
    rims = outlines.joined(outlines.rectangle(tile, 0.08) for tile in tiles)
    pay = fitted(signed(problem.step_reward), box.width, 0.52, "reward")
    return Group(
        Shape(rims, fill="zero", stroke="line", width=1, layer=Layer.TILE),
        Arrow([tile.center for tile in tiles]),
        pay.on(point(box.x, box.y + 0.55)),
    )

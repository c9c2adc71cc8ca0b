"""The pieces of a recap: the equation with its terms named, and cards with small drawings."""

from collections.abc import Callable

import numpy as np
from manim import Group

from bellman_core.problems.problem import Problem
from bellman_core.stage import outlines
from bellman_core.stage.equation import terms
from bellman_core.stage.frame import Box, Layer, Point, point
from bellman_core.stage.motion import Motion, appear, draw, during, pop, staggered
from bellman_core.stage.shapes import Arrow, Shape, bounds
from bellman_core.stage.text import SMALL, Label, fitted, maths, text

ICON = 0.85
BARS = 5

Icon = Callable[[Box], Group]


def wide_equation(problem: Problem, box: Box) -> Label:
    source = " ".join(terms(problem, averaged=False))
    size = min(
        0.72 if problem.mdp.deterministic else 0.56, 0.9 * box.width / maths(source, 1).advance
    )
    return maths(source, size).at(box.x, box.bottom + 0.64)


def name_term(equation: Label, key: str, words: str, colour: str) -> list[Motion]:
    """A bracket grows over one term, with a word for it."""
    term, y = bounds(equation.part(key)), equation.origin[1] + 0.68
    corners = [(term.left, y - 0.08), (term.left, y), (term.right, y), (term.right, y - 0.08)]
    bracket = Shape(outlines.polyline([point(*corner) for corner in corners]), stroke=colour)
    return [draw(bracket), appear(text(words, SMALL, colour).at(term.x, y + 0.14))]


class Card(Group):
    def __init__(self, box: Box, title: str, lines: list[str], icon: Icon) -> None:
        picture, words = box.grown(-0.16).cut_left(ICON, gap=0.16)
        self.panel = Shape(
            outlines.rectangle(box, 0.14), fill="zero", stroke="line", width=1, layer=Layer.TILE
        )
        self.icon = icon(Box.around(picture.center, ICON, ICON))
        self.words = [fitted(title, words.width, 0.44).at(words.left, box.y + 0.33, "left")]
        self.words += [
            fitted(line, words.width, SMALL, "muted").at(words.left, box.y - 0.15 - 0.4 * i, "left")
            for i, line in enumerate(lines)
        ]
        super().__init__(self.panel, self.icon, *self.words)

    def deal(self) -> list[Motion]:
        strokes = (draw(m) if isinstance(m, Arrow) else pop(m) for m in self.icon.submobjects)
        return [
            appear(self.panel).during(0, 0.3),
            *during(0.1, 0.5, map(appear, self.words)),
            *during(0.2, 1, staggered(strokes, 0.4)),
        ]


def _dot(where: Point, colour: str = "value", radius: float = 0.1) -> Shape:
    return Shape(outlines.circle(where, radius), fill=colour, layer=Layer.MARK + 0.1)


def step_icon(box: Box) -> Group:
    here, there = point(box.left + 0.12, box.y - 0.2), point(box.right - 0.12, box.y - 0.2)
    way = outlines.bend(here + point(0.03, 0.17), there + point(-0.03, 0.17), 0.35)
    return Group(_dot(here, radius=0.12), Arrow(way, "reward", width=3), _dot(there, radius=0.12))


def choice_icon(box: Box) -> Group:
    root = point(box.x, box.top - 0.1)
    tips = [point(x, box.bottom + 0.05) for x in (box.left + 0.08, box.x, box.right - 0.08)]
    branches = (
        Arrow([root, tip], colour, width=width, head=0.17)
        for tip, colour, width in zip(tips, ("line", "line", "ink"), (2, 2, 4.5), strict=True)
    )
    return Group(_dot(root), *branches)


def bars_icon(gamma: float) -> Icon:
    def icon(box: Box) -> Group:
        shares = np.maximum(gamma ** np.arange(0, 3 * BARS, 3), 0.02)
        bars = zip(box.columns(BARS, 0.06), shares, strict=True)
        tops = (bar.trimmed(top=(1 - share) * box.height) for bar, share in bars)
        return Group(*(Shape(outlines.rectangle(bar), fill="discount") for bar in tops))

    return icon


def trail_icon(box: Box) -> Group:
    stops = [(0.08, 0.08), (0.7, 0.25), (0.25, 0.68), (0.92, 0.92)]
    places = [point(box.left + x * box.width, box.bottom + y * box.height) for x, y in stops]
    way = Arrow(places, "chance", width=3, dashed=True)
    return Group(_dot(places[0], "ink", 0.08), way, *(_dot(p, "ink", 0.06) for p in places[1:-1]))

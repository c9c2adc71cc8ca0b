"""Drawings for the history card: a timeline, a decision in stages, and a book."""

from itertools import pairwise

import numpy as np
from manim import Group

from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Layer, Point, point
from bellman_core.stage.shapes import Arrow, Shape
from bellman_core.stage.text import SMALL, Label, text
from bellman_core.stage.theme import mix, themed


class Timeline:
    def __init__(self, first: int, last: int, box: Box) -> None:
        self._years, self._box = (first, last), box
        years = range(first, last + 1)
        feet = np.array([self.at(year) for year in years])
        heights = np.array([point(0, 0.07 if year % 5 else 0.14) for year in years])
        self.line = Shape(outlines.polyline(feet[[0, -1]]), stroke="line", width=2.5)
        self.ticks = Shape(outlines.segments(feet - heights, feet + heights), stroke="line")
        self.years = [
            text(str(year), SMALL, "muted").on(self.at(year) - point(0, 0.42))
            for year in years
            if year % 10 == 0
        ]

    def at(self, year: float) -> Point:
        return point(np.interp(year, self._years, (self._box.left, self._box.right)), self._box.y)

    def span(self, first: int, last: int) -> Shape:
        ends = [self.at(first), self.at(last)]
        return Shape(outlines.polyline(ends), stroke="value", width=10, layer=Layer.MARK + 0.1)


class Stages:
    """Columns of places from a start to a goal, each joined to its neighbours in the next."""

    def __init__(self, box: Box, counts: tuple[int, ...] = (1, 2, 3, 2, 1)) -> None:
        self._floor = box.bottom
        pitch = box.height / (max(counts) - 1)
        self._columns = [
            [point(x, box.y + pitch * (i - (count - 1) / 2)) for i in range(count)]
            for x, count in zip(np.linspace(box.left, box.right, len(counts)), counts, strict=True)
        ]
        self._onward = [
            [(here, [p for p in later if abs(p[1] - here[1]) < pitch]) for here in column]
            for column, later in pairwise(self._columns)
        ]

    def places(self, stage: int, *, solved: bool = False) -> Shape:
        rings = outlines.joined(outlines.circle(p, 0.19) for p in self._columns[stage])
        fill, stroke = ("high", "value") if solved else ("zero", "line")
        return Shape(rings, fill=fill, stroke=stroke, width=3, layer=Layer.MARK + 0.2 + solved / 10)

    def name(self, stage: int, words: str) -> Label:
        return text(words, SMALL, "muted").on(self._columns[stage][0] - point(0, 0.5))

    def number(self, stage: int) -> Group:
        """A bracket under the roads of one stage, and its name."""
        left, right = (self._columns[i][0][0] for i in (stage, stage + 1))
        under = Box(left + 0.08, self._floor - 0.55, right - 0.08, self._floor - 0.43)
        corners = [(under.left, under.top), (under.left, under.bottom)]
        corners += [(under.right, under.bottom), (under.right, under.top)]
        return Group(
            Shape(outlines.polyline([point(*corner) for corner in corners]), stroke="line"),
            text(f"stage {stage + 1}", SMALL, "muted").at(under.x, under.bottom - 0.42),
        )

    def roads(self, stage: int) -> list[Shape]:
        return [
            Shape(outlines.segments(here, there), stroke="line", width=2.5, layer=Layer.TILE)
            for here, nexts in self._onward[stage]
            for there in nexts
        ]

    def choices(self, stage: int) -> list[Arrow]:
        """One road out of each place. It is a sketch: no problem stands behind it."""
        arrows = []
        for here, nexts in self._onward[stage]:
            way = nexts[(stage + 1) % len(nexts)] - here
            clear = 0.24 * way / np.linalg.norm(way)
            arrows.append(Arrow([here + clear, here + way - clear], width=5, head=0.22))
        return arrows

    def __len__(self) -> int:
        return len(self._onward)


def book(box: Box, title: list[str], author: str) -> Group:
    cloth, gilt = themed("#17456F", "#1B4F80"), "#F3E9B5"
    depth = point(0.2, 0.14)
    edge = [point(box.left, box.top), point(box.right, box.top), point(box.right, box.bottom)]
    block = outlines.polygons([*edge, *(corner + depth for corner in reversed(edge))])
    leaves = (outlines.polyline([c + depth * share for c in edge]) for share in (0.35, 0.68))
    spine, face = box.cut_left(0.22)
    rule = outlines.segments(point(face.x - 0.5, face.y - 0.3), point(face.x + 0.5, face.y - 0.3))
    return Group(
        Shape(block, fill="#E9E4D4", stroke="line", width=1, layer=Layer.TILE),
        Shape(outlines.joined(leaves), stroke="#A8A28F", width=1, layer=Layer.TILE),
        Shape(outlines.rectangle(box, 0.04), fill=cloth, stroke="line", width=1),
        Shape(outlines.rectangle(spine, 0.04), fill=mix(cloth, "#000000", 0.3)),
        Shape(outlines.joined([outlines.rectangle(face.grown(-0.14)), rule]), stroke=gilt),
        *(
            text(words, 0.42, gilt).at(face.x, face.y + 0.75 - 0.55 * i)
            for i, words in enumerate(title)
        ),
        text(author, SMALL, gilt).at(face.x, face.y - 1),
    )

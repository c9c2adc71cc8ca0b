"""Small drawings of what modern methods do with a target: a gap, a search tree, a network."""

from itertools import pairwise, product

import numpy as np
from manim import Group

from bellman_core.explain.stories.targets import Targets
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Layer, Point, point
from bellman_core.stage.motion import (
    Motion,
    appear,
    arrive,
    draw,
    during,
    pop,
    relabel,
    reshape,
    send,
)
from bellman_core.stage.props.signpost import Tag
from bellman_core.stage.shapes import Arrow, Shape, bounds, set_presence
from bellman_core.stage.text import SMALL, Align, Label, text, width_of
from bellman_core.stage.theme import ramp

_GAP = 1.5


class Gap(Group):
    """An estimate and its target on a number line, which is zoomed to the gap between them."""

    def __init__(self, targets: Targets, name: str, estimate: float, box: Box) -> None:
        side = float(np.sign(targets.gap(estimate)))
        self.level = level = box.bottom + 0.5
        self._ends = [point(box.x + way * side * _GAP / 2, level) for way in (-1, 1)]
        self._axis = Shape(
            outlines.segments(point(box.left, level), point(box.right, level)), stroke="line"
        )
        self._marks = Group()
        self.numbers: list[Label] = []
        ends = ((name, estimate, "value", -1), ("target", targets.target, "ink", 1))
        for where, (words, value, role, way) in zip(self._ends, ends, strict=True):
            outward = way * (side or 1)
            align: Align = "left" if outward > 0 else "right"
            x = where[0] + 0.16 * outward
            self.numbers.append(text(targets.say(value), 0.42, role).at(x, level + 0.18, align))
            dot = Shape(outlines.circle(where, 0.09), fill=role, layer=Layer.TEXT)
            self._marks.add(dot, text(words, SMALL, role).at(x, level - 0.42, align))
        super().__init__(self._axis, self._marks, *self.numbers)

    def measure(self, estimate: Box, target: Box) -> list[Motion]:
        flights = [arrive(*pair) for pair in zip(self.numbers, (estimate, target), strict=True)]
        return [draw(self._axis).during(0, 0.5), appear(self._marks).during(0.4, 0.9), *flights]

    def square(self) -> tuple[Shape, Motion]:
        """The gap, squared, and its rise from the line."""
        left, right = sorted(end[0] for end in self._ends)
        base = Box(left, self.level, right, self.level)
        square = Shape(outlines.rectangle(base), fill="low", stroke="ink", layer=Layer.TILE)
        return square, reshape(square, outlines.rectangle(base.trimmed(top=-base.width)))

    def pulls(self) -> list[Arrow]:
        """An arrow from the estimate to the target, unless they agree."""
        start, end = (where + point(0, 0.32) for where in self._ends)
        return [Arrow([start, end], "ink", width=5, head=0.22)] if start[0] != end[0] else []


class SearchTree:
    """The episode as one line of play among others, each node under its signpost."""

    def __init__(self, targets: Targets, xs: list[float], box: Box) -> None:
        self._targets = targets
        widest = max(width_of(targets.say(g), SMALL) for chain in targets.carried for g in chain)
        self.nodes = [
            Box.around(point(x, box.y + 0.16 * (-1) ** post), max(0.9, widest + 0.3), 0.56)
            for post, x in enumerate(xs)
        ]
        self.numbers = [text("") for _ in xs]
        self._rims = [
            Shape(outlines.rectangle(n, 0.28), fill="zero", stroke="ink", width=2.5)
            for n in self.nodes
        ]
        self._edges, self._untried = [], []
        for (here, there), choices in zip(pairwise(self.nodes), targets.choices, strict=True):
            fork = point(here.right, here.y)
            line = outlines.segments(fork, point(there.left, there.y))
            self._edges.append(Shape(line, stroke="ink", width=4, layer=Layer.TILE))
            reach = there.left - here.right
            offsets = ((0.62, 0.8), (0.62, -0.8), (0.25, 0.85 * np.sign(here.y - box.y)))
            tips = [point(fork[0] + across * reach, box.y + up) for across, up in offsets]
            self._untried.append(Group(*(_twig(fork, tip) for tip in tips[: choices - 1])))
        self._rewards = [
            Tag(text(reward, SMALL, "reward"), bounds(edge).center)
            for reward, edge in zip(targets.rewards, self._edges, strict=True)
        ]
        self.picture = Group(
            *self._rewards, *self._edges, *self._untried, *self._rims, *self.numbers
        )

    def plant(self) -> list[Motion]:
        set_presence(self.picture, 0)
        return [pop(self._rims[0])]

    def expand(self, depth: int, sign: Box) -> list[Motion]:
        """A new leaf, which takes its number from `sign`."""
        words = self._targets.say(self._targets.estimates[depth])
        edge = self._edges[depth - 1]
        edge.set_presence(1)
        return [
            *during(0, 0.5, [draw(edge), appear(self._untried[depth - 1])]),
            pop(self._rewards[depth - 1]).during(0.2, 0.5),
            pop(self._rims[depth]).during(0.3, 0.6),
            *self._deliver(words, sign.center, depth, words),
        ]

    def back_up(self, depth: int, post: int) -> list[Motion]:
        """On the visit that reached `depth`, the number passes one edge back, to `post`."""
        here, there = (
            self._targets.say(g) for g in self._targets.carried[depth - 1][post : post + 2]
        )
        return self._deliver(there, self.nodes[post + 1].center, post, here)

    def score(self, source: Point) -> list[Motion]:
        """The mean of the visits goes from `source` to the root."""
        words = self._targets.say(self._targets.returns.mean())
        return self._deliver(words, source, 0, words)

    def _deliver(self, carried: str, source: Point, post: int, result: str) -> list[Motion]:
        center = self.nodes[post].center
        return [
            send(text(carried, SMALL, "value").on(source), center, -0.3),
            relabel(self.numbers[post], text(result, SMALL, "value").on(center)).during(0.55, 1),
        ]


def _twig(fork: Point, tip: Point) -> Shape:
    outline = outlines.joined([outlines.segments(fork, tip), outlines.circle(tip, 0.09)])
    return Shape(outline, fill="line", stroke="line", layer=Layer.TILE)


def table_sketch(box: Box) -> Group:
    cells = [cell for strip in box.rows(3, 0.07) for cell in strip.columns(5, 0.07)]
    shades = ramp(np.add.outer([0.4, 0.2, 0], np.linspace(0.05, 0.6, 5)).ravel())
    return Group(
        *(
            Shape(outlines.rectangle(cell, 0.06), fill=shade, stroke="line", width=1)
            for cell, shade in zip(cells, shades, strict=True)
        )
    )


def network_sketch(box: Box) -> Group:
    layers = [
        [point(x, box.y + (i - (count - 1) / 2) * (box.height - 0.25) / 3) for i in range(count)]
        for x, count in zip(np.linspace(box.left, box.right, 4), (3, 4, 4, 2), strict=True)
    ]
    wires = [outlines.segments(a, b) for pair in pairwise(layers) for a, b in product(*pair)]
    units = outlines.repeated(outlines.circle(point(0, 0), 0.13), np.concatenate(layers))
    return Group(
        Shape(outlines.joined(wires), stroke="line", width=1.3, layer=Layer.TILE),
        Shape(units, fill="high", stroke="ink", width=1.5),
    )

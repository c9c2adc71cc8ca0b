"""What stands beside a trail: wooden signposts, a flag, a hiker, and tags for numbers."""

import numpy as np
from manim import Group

from bellman_core.problems.mdp import Floats
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Layer, Point, point
from bellman_core.stage.motion import Motion, along, linear, relabel, reshape
from bellman_core.stage.props.scenery import flat
from bellman_core.stage.shapes import Shape
from bellman_core.stage.text import SMALL, Label, fitted, text
from bellman_core.stage.theme import Colour, themed

SIGN_MARGIN = 0.42  # of a board's width, taken by its point and its rim
_RED = "#E2543E"


def _wood(points: Floats, width: float) -> Shape:
    fill, rim = themed("#42291A", "#FAE9C8"), themed("#B07D48", "#8A5A2B")
    return Shape(points, fill=fill, stroke=rim, width=width, layer=Layer.TILE + 0.1)


def signpost_outline(foot: Point, board: Box, *, points_on: bool = True) -> list[Shape]:
    """A post, and a board that points to the right unless it is the last."""
    post = Box.around((foot + board.center) / 2, 0.18 * board.height, board.y - foot[1])
    neck = board.right - 0.38 * board.height
    corners = [(board.left, board.bottom), (neck, board.bottom), (board.right, board.y)]
    plank = outlines.polygons(flat([*corners, (neck, board.top), (board.left, board.top)]))
    return [
        Shape(outlines.rectangle(post, 0.02), fill=themed("#96683A", "#7A4E24"), layer=Layer.TILE),
        _wood(plank if points_on else outlines.rectangle(board, 0.06), 2 + 2.5 * board.height),
    ]


class Signpost(Group):
    """A board for a number, under a plate with the post's name. It reads `?` at first."""

    def __init__(
        self, foot: Point, name: str, width: float, size: float, *, is_last: bool = False
    ) -> None:
        self.foot, self.size = foot, size
        self.board = Box.around(foot + point(0, 0.74), width, 0.6)
        self._middle = self.board.center - point(0 if is_last else 0.07, 0)
        self.title = fitted(name, width - 0.16, SMALL)
        self.plate = Box.around(foot + point(0, 1.27), max(0.5, self.title.advance + 0.22), 0.42)
        self.title.on(self.plate.center)
        self.number = self.label("?", "muted")
        self.number.home = self.board
        self.post, self.plank = signpost_outline(foot, self.board, points_on=not is_last)
        plate = _wood(outlines.rectangle(self.plate, 0.06), 2)
        super().__init__(self.post, self.plank, plate, self.title, self.number)

    def label(self, words: str, colour: Colour = "value") -> Label:
        return text(words, self.size, colour).on(self._middle)

    def write(self, words: str, colour: Colour = "value") -> Motion:
        return relabel(self.number, self.label(words, colour))

    def highlight(self, colour: Colour = "ink") -> Shape:
        return Shape(self.plank.points, stroke=colour, width=5)


class Tag(Group):
    """A label on a plain ground, so that it can be read over scenery."""

    def __init__(self, label: Label, where: Point, layer: float = Layer.MARK) -> None:
        self.label, self.where = label.on(where), where
        self.box = self._around(label)
        self.ground = Shape(outlines.rectangle(self.box, 0.14), fill="background", layer=layer)
        for part in label.parts:
            part.z_index = max(Layer.TEXT, layer + 0.05)
        super().__init__(self.ground, label)

    def _around(self, label: Label) -> Box:
        return Box.around(self.where, label.advance + 0.22, label.size + 0.08)

    def reword(self, label: Label) -> list[Motion]:
        self.box = self._around(label)
        ground = reshape(self.ground, outlines.rectangle(self.box, 0.14))
        return [ground.during(0, 0.6), relabel(self.label, label.on(self.where))]


class Flag(Group):
    def __init__(self, foot: Point, height: float) -> None:
        self._top = foot + point(0, height)
        pole = outlines.segments(foot, self._top)
        self._cloth = Shape(self._rippled(0), fill=_RED, layer=Layer.TILE)
        super().__init__(Shape(pole, stroke="muted", width=4, layer=Layer.TILE), self._cloth)

    def _rippled(self, phase: float) -> Floats:
        t = np.linspace(0, 1, 12)
        spine = np.stack([0.72 * t, 0.07 * t * np.sin(6 * t - phase) - 0.23, 0 * t], axis=1)
        half = np.outer(0.22 * (1 - t), (0, 1, 0))
        return outlines.polygons(self._top + np.concatenate([spine + half, (spine - half)[::-1]]))

    def wave(self) -> Motion:
        return Motion(self, lambda t: setattr(self._cloth, "points", self._rippled(6 * np.pi * t)))


class Hiker(Group):
    def __init__(self, foot: Point) -> None:
        layer = Layer.MARK + 0.2
        self._shapes = [
            Shape(stroke=themed("#C6CEDB", "#39445A"), width=7, layer=layer),  # legs
            Shape(fill=themed("#E9A23B", "#C97F16"), layer=layer),  # pack
            Shape(stroke=_RED, width=17, layer=layer),  # jacket
            Shape(stroke=themed("#E8D9BD", "#5B4027"), width=2.5, layer=layer),  # stick
            Shape(stroke="#B93E2C", width=6, layer=layer),  # arm
            Shape(fill="#EDBB94", layer=layer),  # head
            Shape(fill=themed("#E9A23B", "#7A4E24"), layer=layer),  # hat
        ]
        super().__init__(*self._shapes)
        self.stand(foot)

    def stand(self, foot: Point, stride: float = 0.7, facing: float = 1) -> None:
        step, hand = 0.15 * stride, (0.2 + 0.03 * stride, 0.47)
        legs = [
            [(0, 0.36), (0.04 + 0.7 * s, 0.19), (s, 0.02), (s + 0.05, 0.02)] for s in (step, -step)
        ]
        hat = [(-0.11, 0.8), (0.21, 0.8), (0.12, 0.84), (0.1, 0.92), (0, 0.92), (-0.03, 0.84)]
        drawing = [
            outlines.joined(outlines.polyline(flat(leg)) for leg in legs),
            outlines.rectangle(Box(-0.23, 0.37, -0.02, 0.7), 0.07),
            outlines.polyline(flat([(0, 0.41), (0.03, 0.58)])),
            outlines.polyline(flat([(hand[0], 0.58), (0.25 + 0.4 * step, 0)])),
            outlines.polyline(flat([(0.03, 0.59), (0.09, 0.47), hand])),
            outlines.circle(point(0.055, 0.76), 0.082),
            outlines.polygons(flat(hat)),
        ]
        for shape, points in zip(self._shapes, drawing, strict=True):
            shape.points = foot + points * (facing, 1, 0)

    def hike(self, way: Floats) -> Motion:
        """Walk along `way` at an even pace, facing the way it goes."""
        distance = np.r_[0, np.cumsum(np.linalg.norm(np.diff(way, axis=0), axis=1))]
        strides = max(1, round(distance[-1] / 1.3))

        def step(t: float) -> None:
            share = np.interp(t * distance[-1], distance, np.linspace(0, 1, len(way)))
            here, behind = along(way, share), along(way, max(0, share - 0.004))
            facing = -1 if here[0] < behind[0] else 1
            self.stand(here, 0.7 * np.cos(2 * np.pi * strides * t), facing)

        return Motion(self, step, ease=linear)

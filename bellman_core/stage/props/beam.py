"""A see-saw along a number line: chances are stacks of weights, and the pivot stands at 0."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from manim import Group

from bellman_core.explain.numbers import trimmed
from bellman_core.problems.mdp import Floats
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Layer, point
from bellman_core.stage.motion import Motion, linear, smooth, within
from bellman_core.stage.shapes import Shape, set_presence
from bellman_core.stage.text import SMALL, Label, fitted, text

PIVOT = 0.7  # its height
DISC = 0.1  # the chance that one disc stands for
HALF_DISC = 0.24  # half its width


class Odds(Group):
    """An outcome's chance as a stack, under its number and over the outcome's name."""

    def __init__(self, stack: Shape, tag: Label, outcome: Label) -> None:
        super().__init__(stack, tag, outcome)
        self.stack, self.tag, self.outcome = stack, tag, outcome


class Beam(Group):
    """`places` lie on both sides of 0. It leans as the weights on it so far would make it."""

    def __init__(self, places: Floats, chances: Floats, names: Sequence[str], box: Box) -> None:
        track = box.grown(-0.65, 0)
        unit = track.width / np.ptp(places)
        xs = track.left + (places - places.min()) * unit
        ground = box.bottom + 0.45
        self._pivot = point(track.left - places.min() * unit, ground + PIVOT)
        self._moments = places * chances
        self._steepest = 0.75 * PIVOT / (np.abs(xs - self._pivot[0]).max() + 0.4)
        deck = self._pivot[1] + 0.1
        rise = min(1.6, (box.top - deck - 0.42) / chances.max())

        plank = Box(track.left - 0.4, self._pivot[1], track.right + 0.4, deck)
        self._plank = Shape(outlines.rectangle(plank, 0.05), fill="ink")
        wedge = outlines.triangles(self._pivot, point(0, 1), PIVOT, 0.8)
        floor = outlines.segments(point(box.left + 0.1, ground), point(box.right - 0.1, ground))
        self.stand = Group(
            Shape(floor, stroke="line"),
            Shape(wedge, fill="zero", stroke="muted", layer=Layer.MARK + 0.1),
            text("0", SMALL).on(point(self._pivot[0], ground + 0.22)),
            self._plank,
        )
        self.names = [text(name, SMALL) for name in names]
        for label, x in zip(self.names, _apart(xs, self.names, box), strict=True):
            label.at(x, box.bottom + 0.05)
        self.pins = [
            Shape(outlines.circle(point(x, ground), 0.06), fill="ink", layer=Layer.TEXT) for x in xs
        ]
        # Weights that would share a place stand on one another, under one number.
        feet, owner = np.full(len(xs), deck), np.arange(len(xs))
        for i, x in enumerate(xs):
            for j in np.flatnonzero(np.abs(xs[:i] - x) < 2 * HALF_DISC):
                feet[i], owner[owner == owner[j]] = max(feet[i], feet[j] + chances[j]), i
        rise = min(rise, (box.top - deck - 0.42) / (feet - deck + chances).max())
        tops = deck + (feet - deck + chances) * rise
        self.chances = tags = list(map(_tag, chances))
        self._weights = []
        for i, (tag, x) in enumerate(zip(tags, _apart(xs, tags, box), strict=True)):
            stack = _stack(xs[i], tops[i] - chances[i] * rise, chances[i], rise)
            self._weights.append((stack, tag.at(x, tops[owner[i]] + 0.12)))
        self._rest = [(s.points.copy(), tag.origin) for s, tag in self._weights]
        self._plank_rest = self._plank.points.copy()
        self._hover = np.clip(box.top - 0.42 - tops[owner], 0.1, 0.65)
        self._landed = np.zeros(len(xs))  # 0 while a weight waits above its place
        loads = [thing for weight in self._weights for thing in weight]
        for thing in (*loads, *self.names, *self.pins):
            set_presence(thing, 0)
        super().__init__(self.stand, *self.names, *self.pins, *loads)

    def take(self, waiting: Sequence[Odds]) -> Motion:
        """Its weights take over from those of `odds`, and glide to above their places."""
        starts = [(each.stack.points, each.tag.origin) for each in waiting]

        def step(t: float) -> None:
            self._lean(0)
            for (stack, tag), (points, at) in zip(self._weights, starts, strict=True):
                _towards(stack, tag, points, at, 1 - t)
                for thing in (stack, tag):
                    set_presence(thing, 1)

        return Motion(self, step)

    def load(self, index: int) -> Motion:
        """A weight drops on, after those before it, and the beam swings to its new rest."""
        running = np.r_[0, np.cumsum(self._moments)]
        before, after = -self._steepest * running[index : index + 2] / np.abs(running).max()

        def step(t: float) -> None:
            self._landed[index] = within(t, 0, 0.3) ** 2
            swing = within(t, 0.3, 1)
            self._lean(after + (before - after) * np.cos(7 * swing) * (1 - smooth(swing**0.6)))

        return Motion(self, step, ease=linear)

    def _lean(self, angle: float) -> None:
        cos, sin = np.cos(angle), np.sin(angle)
        turn = np.array([(cos, sin, 0), (-sin, cos, 0), (0, 0, 1)])

        def turned(points: Floats) -> Floats:
            return np.asarray((points - self._pivot) @ turn + self._pivot)

        self._plank.points = turned(self._plank_rest)
        for (stack, tag), (points, at), hover, landed in zip(
            self._weights, self._rest, self._hover, self._landed, strict=True
        ):
            stack.points = points + point(0, hover)
            tag.at(at[0], at[1] + hover, "left")
            _towards(stack, tag, turned(points), turned(at), landed)


def odds(places: Floats, chances: Floats, names: Sequence[str], box: Box) -> list[Odds]:
    """The same stacks side by side, in the order of their places, so that none will cross."""
    foot = box.bottom + 0.55
    rise = min(2.2, (box.top - foot - 0.45) / chances.max())
    columns, ranks = box.columns(len(names), 0.2), np.argsort(np.argsort(places))
    return [
        Odds(
            _stack(column.x, foot, chance, rise),
            _tag(chance).at(column.x, foot + chance * rise + 0.12),
            fitted(name, column.width).at(column.x, box.bottom + 0.12),
        )
        for chance, name, rank in zip(chances, names, ranks, strict=True)
        for column in [columns[rank]]
    ]


def _towards(stack: Shape, tag: Label, points: Floats, origin: Floats, share: float) -> None:
    stack.points = stack.points + share * (points - stack.points)
    x, y, _ = tag.origin + share * (origin - tag.origin)
    tag.at(x, y, "left")


def _tag(chance: float) -> Label:
    return text(trimmed(chance, 3), SMALL, "chance")


def _stack(x: float, foot: float, chance: float, rise: float) -> Shape:
    edges = foot + rise * np.r_[np.arange(0, chance - 1e-9, DISC), chance]
    discs = [
        outlines.rectangle(Box(x - HALF_DISC, low, x + HALF_DISC, high), 0.05)
        for low, high in pairwise(edges)
    ]
    return Shape(outlines.joined(discs), fill="chance", stroke="background", width=1.5)


def _apart(wanted: Floats, labels: Sequence[Label], box: Box) -> Floats:
    """Centres near those wanted, at which the labels clear each other and stay in the box."""
    order = np.argsort(wanted)
    xs, halves = wanted[order], np.array([labels[i].advance / 2 + 0.1 for i in order])
    for _ in range(40):
        push = np.maximum(0, halves[:-1] + halves[1:] - np.diff(xs)) / 2
        xs = np.clip(xs - np.r_[push, 0] + np.r_[0, push], box.left + halves, box.right - halves)
    return np.asarray(xs[np.argsort(order)])

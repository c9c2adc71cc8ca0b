"""Animations that change shapes in place, each within its own window of a `play`.

They copy nothing, and give the right result however few frames are drawn.
"""

from collections.abc import Callable, Iterable
from typing import Self

import numpy as np
from manim import Animation, Mobject, Scene

from bellman_core.problems.mdp import Floats
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Layer, Point
from bellman_core.stage.shapes import Arrow, Shape, bounds, leaves, set_presence
from bellman_core.stage.text import Label
from bellman_core.stage.theme import Colour, mix

Step = Callable[[float], None]


def smooth(t: float) -> float:
    return t * t * t * (10 + t * (6 * t - 15))


def linear(t: float) -> float:
    return t


def within(t: float, start: float, end: float) -> float:
    """How far `t` is from `start` to `end`, held between 0 and 1."""
    return min(1.0, max(0.0, (t - start) / (end - start)))


class Motion(Animation):
    """Calls `step` with its progress, from 0 to 1. `mobject` joins the scene if it is not in it.

    All that `step` changes must be inside `mobject`.
    """

    def __init__(
        self,
        mobject: Mobject,
        step: Step,
        *,
        ease: Callable[[float], float] = smooth,
        leaving: bool = False,
    ) -> None:
        super().__init__(mobject, rate_func=ease)
        self._step, self._leaver = step, mobject if leaving else None
        self.window = (0.0, 1.0)
        self._progress = -1.0

    def during(self, start: float, end: float) -> Self:
        """Squeeze it into this part of the play."""
        first, last = (start + (end - start) * edge for edge in self.window)
        self.window = (first, last)
        return self

    def begin(self) -> None:
        self.interpolate(0)

    def update_mobjects(self, dt: float) -> None:
        """There is no starting copy to keep up to date."""

    def interpolate(self, alpha: float) -> None:
        progress = 1.0 if alpha >= 1 else within(alpha, *self.window)
        if alpha >= self.window[0] and progress != self._progress:
            self._progress = progress
            self._step(self.rate_func(progress))

    def clean_up_from_scene(self, scene: Scene) -> None:
        # Removing a member of a group would make Manim break the group up.
        if self._leaver is not None and self._leaver in scene.mobjects:
            scene.remove(self._leaver)


def during(start: float, end: float, motions: Iterable[Motion]) -> list[Motion]:
    return [motion.during(start, end) for motion in motions]


def staggered(motions: Iterable[Motion], length: float = 0.5) -> list[Motion]:
    """One after another, overlapping; each takes `length` of the play."""
    queue = list(motions)
    if len(queue) < 2:
        return queue
    starts = np.linspace(0, 1 - length, len(queue))
    return [motion.during(at, at + length) for motion, at in zip(queue, starts, strict=True)]


def fade(mobject: Mobject, presence: float, *, leaving: bool = False) -> Motion:
    """To a presence: 0.3 sets a thing back, 1 restores it."""
    start: dict[int, float] = {}

    def step(t: float) -> None:
        for leaf in leaves(mobject):
            was = start.setdefault(id(leaf), leaf.presence)
            leaf.set_presence(was + (presence - was) * t)

    return Motion(mobject, step, leaving=leaving)


def appear(mobject: Mobject) -> Motion:
    set_presence(mobject, 0)
    return fade(mobject, 1)


def vanish(mobject: Mobject) -> Motion:
    return fade(mobject, 0, leaving=True)


def _placer(mobject: Mobject) -> Callable[[Point, float], None]:
    """A function that puts `mobject`, as it is now, at a centre and a scale."""
    center = bounds(mobject).center
    shapes = [(leaf, leaf.points - center) for leaf in leaves(mobject)]

    def place(where: Point, scale: float) -> None:
        for leaf, points in shapes:
            leaf.points = points * scale + where

    return place


def move(mobject: Mobject, to: Point, *, bulge: float = 0, scale: float = 1) -> Motion:
    """Carry its centre to `to`, swinging `bulge` to the left on the way."""
    started: list[tuple[Callable[[Point, float], None], Floats]] = []

    def step(t: float) -> None:
        if not started:  # an earlier motion in the same play may have moved it
            started.append((_placer(mobject), outlines.bend(bounds(mobject).center, to, bulge)))
        place, way = started[0]
        place(along(way, t), 1 + (scale - 1) * t)

    return Motion(mobject, step)


def along(way: Floats, share: float) -> Point:
    """The point `share` of the way through a list of points."""
    index = min(int(share * (len(way) - 1)), len(way) - 2)
    return np.asarray(way[index] + (share * (len(way) - 1) - index) * (way[index + 1] - way[index]))


def pop(mobject: Mobject) -> Motion:
    """Appear by growing from the centre."""
    place, center = _placer(mobject), bounds(mobject).center
    set_presence(mobject, 0)

    def step(t: float) -> None:
        place(center, 0.6 + 0.4 * t)
        set_presence(mobject, t)

    return Motion(mobject, step)


def pulse(mobject: Mobject, scale: float = 1.25) -> Motion:
    """Swell and settle, to draw the eye."""
    place, center = _placer(mobject), bounds(mobject).center
    return Motion(mobject, lambda t: place(center, 1 + (scale - 1) * 4 * t * (1 - t)))


def arrive(mobject: Mobject, source: Mobject | Box, bulge: float = 0.4) -> Motion:
    """Fly in from `source` to where it now stands, like a copy lifted off `source`."""
    place, way = (
        _placer(mobject),
        outlines.bend(bounds(source).center, bounds(mobject).center, bulge),
    )
    layers = [(leaf, leaf.z_index) for leaf in leaves(mobject)]
    set_presence(mobject, 0)

    def step(t: float) -> None:
        place(along(way, t), 1 + 0.6 * t * (1 - t))
        for leaf, layer in layers:
            leaf.set_presence(within(t, 0, 0.04))
            leaf.z_index = layer if t == 1 else Layer.FLYING

    return Motion(mobject, step)


def send(copy: Mobject, to: Point, bulge: float = 0.4, scale: float = 1) -> Motion:
    """Fly a spare copy from where it stands to `to`, where it melts away."""
    place, way = _placer(copy), outlines.bend(bounds(copy).center, to, bulge)
    for leaf in leaves(copy):
        leaf.z_index = Layer.FLYING
    set_presence(copy, 0)

    def step(t: float) -> None:
        flown = smooth(within(t, 0, 0.85))
        place(along(way, flown), 1 + (scale - 1) * flown)
        set_presence(copy, within(t, 0, 0.1) * (1 - within(t, 0.75, 1)))

    return Motion(copy, step, ease=linear, leaving=True)


def draw(shape: Shape | Arrow) -> Motion:
    """Grow a line or an arrow from its start."""
    whole = shape.points.copy()

    def step(t: float) -> None:
        if isinstance(shape, Arrow):
            shape.reach(t)
        else:
            shape.points = outlines.first_part(whole, t)

    step(0)
    return Motion(shape, step)


def reshape(shape: Shape, points: Floats) -> Motion:
    """Slide into another outline with as many points. For boxes and bars, never for glyphs."""
    start = shape.points.copy()

    def step(t: float) -> None:
        shape.points = start + (points - start) * t

    return Motion(shape, step)


def recolour(mobject: Mobject, colour: Colour) -> Motion:
    shapes = [leaf for leaf in leaves(mobject) if isinstance(leaf, Shape)]
    start = [(s, s.fill_rgbas[0, :3].copy(), s.stroke_rgbas[0, :3].copy()) for s in shapes]

    def step(t: float) -> None:
        for shape, fill, stroke in start:
            shape.paint(mix(fill, colour, t), mix(stroke, colour, t))

    return Motion(mobject, step)


def relabel(label: Label, new: Label) -> Motion:
    """Turn `label` into `new`: the parts that differ fade out, then in; the others stay."""
    steady: list[set[int]] = []
    swapped = False

    def step(t: float) -> None:
        nonlocal swapped
        if not steady:
            pairs = enumerate(zip(label.parts, new.parts, strict=False))
            steady.append({i for i, (a, b) in pairs if _same_outline(a.points, b.points)})
        if t >= 0.5 and not swapped:
            swapped = True
            label.rewrite(new)
        for i, part in enumerate(label.parts):
            part.set_presence(1 if i in steady[0] else abs(2 * t - 1))

    return Motion(label, step, ease=linear)


def _same_outline(first: Floats, second: Floats) -> bool:
    return first.shape == second.shape and bool(np.allclose(first, second))

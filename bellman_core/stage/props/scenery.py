"""Flat drawings of the outdoors: a mountain with a trail up it, and a strip of meadow."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from manim import Group

from bellman_core.problems.mdp import Floats
from bellman_core.stage import outlines
from bellman_core.stage.frame import CONTENT, Box, Layer, Point, point
from bellman_core.stage.shapes import Shape
from bellman_core.stage.theme import Colour, themed

Corners = Sequence[tuple[float, float]]

TRAILHEAD, SUMMIT = point(-4.85, -1.88), point(4.6, 1.25)

_PAINTS = {  # by night, and by day
    "sky": ("#121B2C", "#E3F0FA"),
    "orb": ("#D9DFEA", "#FFDF8A"),
    "far": ("#1A2740", "#C9DBEE"),
    "far snow": ("#2B3B58", "#F7FAFE"),
    "near": ("#1F3349", "#B4CBDF"),
    "rock": ("#46526A", "#A9B1C0"),
    "rock shade": ("#353F55", "#8D97AA"),
    "snow": ("#DDE6F2", "#FFFFFF"),
    "snow shade": ("#A3B3CC", "#D5E0F0"),
    "meadow": ("#27503F", "#B5D79B"),
    "foothill": ("#1C3D32", "#9AC686"),
    "pine": ("#3B7D5B", "#4E9463"),
    "pine shade": ("#2C6349", "#377650"),
    "trunk": ("#5A3D26", "#7A5434"),
    "path": ("#C9A873", "#F7E8C4"),
    "path edge": ("#6E5A3C", "#B4935C"),
}
_SKYLINE = (
    (-6.5, -1.6), (-5.2, -1.35), (-3.6, -0.92), (-2.4, -0.62), (-1.5, -0.3), (-0.6, 0.25),
    (0.2, 0.05), (1.1, 0.62), (1.9, 0.4), (2.5, 0.72), (2.95, 1.02), (3.6, 1.27), (4.4, 1.62),
    (4.95, 1.56), (5.6, 0.8), (5.95, 0.62), (6.5, -0.05),
)  # fmt: skip
_SWITCHBACK = (
    (0, 0),
    (0.25, -0.04),
    (0.74, 0.16),
    (0.68, 0.42),
    (0.38, 0.54),
    (0.64, 0.86),
    (1, 1),
)


def flat(corners: Corners) -> Floats:
    return np.array([(x, y, 0.0) for x, y in corners])


def rounded_off(way: Floats, times: int = 3) -> Floats:
    """Chaikin's corner cutting: a smooth way with the same two ends."""
    for _ in range(times):
        cuts = np.stack([0.75 * way[:-1] + 0.25 * way[1:], 0.25 * way[:-1] + 0.75 * way[1:]], 1)
        way = np.concatenate([way[:1], cuts.reshape(-1, 3), way[-1:]])
    return way


def _paint(name: str) -> Colour:
    return themed(*_PAINTS[name])


def _patch(paint: str, *polygons: Floats) -> Shape:
    points = outlines.joined(map(outlines.polygons, polygons))
    return Shape(points, fill=_paint(paint), layer=Layer.SCENERY)


def _land(paint: str, skyline: Floats, box: Box) -> Shape:
    """Everything under `skyline`, which runs from left to right."""
    floor = flat([(skyline[-1, 0], box.bottom), (skyline[0, 0], box.bottom)])
    return _patch(paint, np.concatenate([skyline, floor]))


def _pines(feet: Floats, heights: Floats) -> list[Shape]:
    half = flat([(0, 1), (0.17, 0.68), (0.08, 0.68), (0.25, 0.4), (0.13, 0.4), (0.32, 0.13)])
    half = np.concatenate([half, flat([(0, 0.13)])])
    trunk = flat([(-0.04, 0), (0.04, 0), (0.04, 0.15), (-0.04, 0.15)])
    return [
        _patch(paint, *(foot + height * shape for foot, height in zip(feet, heights, strict=True)))
        for paint, shape in (("trunk", trunk), ("pine", half * (-1, 1, 0)), ("pine shade", half))
    ]


def _mount(box: Box) -> Shape:
    """Rounds the picture's corners, by covering them."""
    rim = [outlines.rectangle(box.grown(0.02)), outlines.rectangle(box, 0.22)[::-1]]
    return Shape(outlines.joined(rim), fill="background", layer=Layer.SCENERY)


def footpath(way: Floats, breadth: float = 13) -> list[Shape]:
    """Its edge, and its tread."""
    return [
        Shape(outlines.polyline(way), stroke=_paint(paint), width=width, layer=Layer.SCENERY + lift)
        for paint, width, lift in (("path edge", breadth, 0.1), ("path", 0.65 * breadth, 0.2))
    ]


def trail_stops(legs: int) -> list[Point]:
    """Where the posts stand; the slope steepens towards the top."""
    shares = np.linspace(0, 1, legs + 1)
    return [TRAILHEAD + (SUMMIT - TRAILHEAD) * (t, 0.6 * t + 0.4 * t * t, 0) for t in shares]


def trail_ways(legs: int) -> list[Floats]:
    """The winding way of each leg. A short trail has several bends to a leg."""
    bends = max(1, round(3 / legs))
    pieces = [a + (b - a) * flat(_SWITCHBACK) for a, b in pairwise(trail_stops(legs * bends))]
    return [
        np.concatenate([rounded_off(piece) for piece in pieces[i : i + bends]])
        for i in range(0, len(pieces), bends)
    ]


def mountain(keep_clear: Sequence[Box], path: Floats) -> Group:
    """Fills CONTENT. No pine grows on the path or in `keep_clear`."""
    box, skyline = CONTENT, flat(_SKYLINE)
    far = [(-6.5, -0.2), (-5.5, 0.55), (-4.6, -0.1), (-3.3, 0.8), (-2.2, 0.05), (-1.2, 0.6)]
    far += [(-0.3, 0.2), (1.0, 1.25), (1.7, 0.85), (2.5, 1.6), (3.6, 0.7), (6.1, 0.9), (6.5, 0.5)]
    near = [(-6.5, -0.95), (-5.6, -0.5), (-4.7, -0.85), (-3.7, -0.25), (-2.6, -0.7), (0, -1)]
    snowline = [(5.6, 0.8), (5.3, 0.5), (5.05, 0.78), (4.75, 0.36), (4.4, 0.7), (4.0, 0.42)]
    snowline += [(3.7, 0.72), (3.35, 0.5), (3.15, 0.8)]
    spur = [(4.75, 0.36), (5.1, -0.3), (4.7, -0.9), (5.0, -1.6)]
    treeline = [(-2.4, -0.62), (-1.2, -0.72), (0.2, -0.5), (1.6, -0.75), (3.2, -0.7), (4.8, -1.2)]
    foothill = [(-6.5, -2.45), (-4, -2.5), (-1.5, -2.2), (1, -1.65), (3.5, -2.05), (6.5, -1.5)]
    meadow = np.concatenate([skyline[:3], rounded_off(flat([*treeline, (6.5, -0.85)]))])
    stars = [
        (1.3, 2.7),
        (1.8, 2.05),
        (3.0, 2.68),
        (3.3, 2.3),
        (6.25, 2.1),
        (2.1, 2.45),
    ]
    starlight = outlines.repeated(outlines.circle(point(0, 0), 0.018), flat(stars))
    return Group(
        _land("sky", flat([(box.left, box.top), (box.right, box.top)]), box),
        Shape(starlight, fill=themed(_paint("orb"), _paint("sky")), layer=Layer.SCENERY),
        Shape(outlines.circle(point(6.02, 1.6), 0.27), fill=_paint("orb"), layer=Layer.SCENERY),
        _land("far", flat(far), box),
        _patch("far snow", *(_cap(flat(far[i - 1 : i + 2])) for i in (1, 3, 7, 9))),
        _land("near", flat(near), box),
        _land("rock", skyline, box),
        _patch(
            "rock shade",
            np.concatenate([skyline[-4:], flat([(6.5, -1.6), *spur[::-1]])]),
            flat([(-0.6, 0.25), (0.2, 0.05), (0.5, -0.8), (-0.5, -0.8), (-0.35, -0.35)]),
            flat([(1.1, 0.62), (1.9, 0.4), (2.3, -0.9), (1.2, -0.9), (1.4, -0.1)]),
        ),
        _patch("snow", np.concatenate([skyline[-7:-3], flat(snowline)])),
        _patch("snow shade", flat([_SKYLINE[-4], *snowline[:4], (4.95, 0.95)])),
        _land("meadow", meadow, box),
        _land("foothill", rounded_off(flat(foothill)), box),
        *_forest(meadow, keep_clear, path),
        _mount(box),
    )


def _cap(peak: Floats) -> Floats:
    """The snow on the middle one of three corners."""
    left, top, right = peak
    left, right = (top + (side - top) * 0.3 / (top - side)[1] for side in (left, right))
    jags = np.linspace(right, left, 5) + np.outer((0, 0.08, -0.07, 0.09, 0), (0, 1, 0))
    return np.concatenate([[top], jags])


def _forest(meadow: Floats, keep_clear: Sequence[Box], path: Floats) -> list[Shape]:
    rng, taken = np.random.default_rng(4), list(keep_clear)
    feet, heights = [], []
    for x, y in rng.uniform((-6.25, -2.52), (6.25, -0.9), (400, 2)):
        height = 0.3 - 0.16 * y + rng.uniform(-0.08, 0.08)  # nearer trees are taller
        crown = Box(x - 0.3 * height, y, x + 0.3 * height, y + height)
        grows = y < np.interp(x, meadow[:, 0], meadow[:, 1]) - 0.08 and np.sin(1.5 * x) > -0.6
        in_the_way = crown.grown(0.12).covers(path).any() or any(map(crown.overlaps, taken))
        if grows and not in_the_way:
            taken.append(crown)
            feet.append(point(x, y))
            heights.append(height)
    return _pines(np.array(feet), np.array(heights))


def meadow_strip(box: Box, ground: float, pines_at: Sequence[float]) -> Group:
    """Level ground up to the height `ground`, with hills behind it."""
    xs = np.linspace(box.left, box.right, 12)
    rises = np.resize((0.3, 0.95, 0.4, 1.15, 0.5, 0.8, 0.25), len(xs))
    hills = np.stack([xs, ground + rises, 0 * xs], axis=1)
    feet = flat([(x, ground - 0.05) for x in pines_at])
    return Group(
        _land("sky", flat([(box.left, box.top), (box.right, box.top)]), box),
        _land("far", hills, box),
        _patch("far snow", *(_cap(hills[i - 1 : i + 2]) for i in (1, 3, 8, 10))),
        _land("meadow", flat([(box.left, ground), (box.right, ground)]), box),
        *_pines(feet, np.resize((0.62, 0.45, 0.55), len(feet))),
        _mount(box),
    )

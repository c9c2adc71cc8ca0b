"""Geometry as Manim holds it: arrays with four points for each cubic curve."""

from collections.abc import Iterable, Sequence

import numpy as np

from bellman_core.problems.mdp import Floats
from bellman_core.stage.frame import Box, Point, point

NOTHING: Floats = np.zeros((0, 3))
_THIRDS = np.linspace(0, 1, 4)[:, None]
_QUARTER_HANDLE = 0.5523  # the handle length that makes a cubic closest to a quarter circle


def joined(outlines: Iterable[Floats]) -> Floats:
    return np.concatenate([NOTHING, *outlines])


def repeated(outline: Floats, places: Floats) -> Floats:
    """A copy of an outline, drawn round the origin, at each of `places`."""
    return np.asarray(places[:, None] + outline).reshape(-1, 3)


def segments(starts: Floats, ends: Floats) -> Floats:
    """Straight lines from each of `starts` to the matching one of `ends`."""
    starts, ends = np.reshape(starts, (-1, 1, 3)), np.reshape(ends, (-1, 1, 3))
    return np.asarray(starts + _THIRDS * (ends - starts)).reshape(-1, 3)


def polyline(corners: Sequence[Point] | Floats) -> Floats:
    path = np.asarray(corners)
    return segments(path[:-1], path[1:])


def polygons(corners: Sequence[Point] | Floats) -> Floats:
    """One closed polygon, from [corner, 3], or many, from [polygon, corner, 3]."""
    path = np.asarray(corners)
    return segments(path, np.roll(path, -1, axis=-2))


def rectangle(box: Box, radius: float = 0) -> Floats:
    radius = min(radius, box.width / 2, box.height / 2)
    signs = np.array([(1, 1, 0), (-1, 1, 0), (-1, -1, 0), (1, -1, 0)])
    corners = box.center + signs * (box.width / 2, box.height / 2, 0)
    if radius <= 0:
        return polygons(corners)
    heading = np.array([(0, 1, 0), (-1, 0, 0), (0, -1, 0), (1, 0, 0)]) * radius
    turned = np.roll(heading, -1, axis=0)
    slack = 1 - _QUARTER_HANDLE
    arcs = np.stack([-heading, -slack * heading, slack * turned, turned], axis=1) + corners[:, None]
    sides = segments(arcs[:, 3], np.roll(arcs[:, 0], -1, axis=0)).reshape(4, 4, 3)
    return np.concatenate([arcs, sides], axis=1).reshape(-1, 3)


def circle(center: Point, radius: float) -> Floats:
    corners_and_sides = rectangle(Box.around(center, 2 * radius, 2 * radius), radius)
    return corners_and_sides.reshape(4, 8, 3)[:, :4].reshape(-1, 3)


def triangles(tips: Floats, directions: Floats, length: float, width: float) -> Floats:
    """Arrowheads that end at `tips` and point along `directions`."""
    tips, directions = np.reshape(tips, (-1, 3)), np.reshape(directions, (-1, 3))
    along = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    side = along[:, [1, 0, 2]] * (-width / 2, width / 2, 0)
    base = tips - along * length
    return polygons(np.stack([tips, base + side, base - side], axis=1))


def folded_corner(box: Box, side: float) -> Floats:
    return polygons(
        point(box.left, box.bottom) + side * np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0)])
    )


def hatching(box: Box, spacing: float) -> Floats:
    """Diagonal lines that fill `box`."""
    offsets = np.arange(spacing / 2 - box.height, box.width, spacing)
    low, high = np.maximum(0, -offsets), np.minimum(box.height, box.width - offsets)
    starts, ends = (np.stack([offsets + y, y, 0 * y], axis=1) for y in (low, high))
    return segments(starts, ends) + point(box.left, box.bottom)


def bend(start: Point, end: Point, bulge: float = 0, samples: int = 48) -> Floats:
    """Points along a way that swings `bulge` to the left of the straight one, at its middle."""
    t = np.linspace(0, 1, samples)[:, None]
    chord = end - start
    left = point(-chord[1], chord[0]) / (np.linalg.norm(chord) or 1)
    return np.asarray(start + t * chord + 4 * t * (1 - t) * bulge * left)


def first_part(curves: Floats, share: float) -> Floats:
    """The first `share` of some curves, counted by curve."""
    whole, rest = divmod(share * (len(curves) // 4), 1)
    cut = 4 * int(whole)
    if rest == 0:
        return curves[:cut].copy()
    last, level = [curves[cut]], curves[cut : cut + 4]
    for _ in range(3):  # de Casteljau
        level = level[:-1] + rest * np.diff(level, axis=0)
        last.append(level[0])
    return np.concatenate([curves[:cut], last])

"""Snapshots of mobjects that Cairo can paint again and again, as Manim's camera would."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, Protocol

import cairo
import numpy as np
from manim import Camera, VMobject
from manim.camera.camera import CAP_STYLE_MAP, LINE_JOIN_MAP
from manim.mobject.types.image_mobject import AbstractImageMobject
from numpy.typing import NDArray
from PIL import Image

from bellman_core.film.boxes import Box, window

Pixels = NDArray[np.uint8]  # rows of RGBA

_JOINED = 1e-5  # curves whose ends are nearer than this, in scene units, are one subpath
_MITER_REACH = 5.0  # in line widths: half of Cairo's miter limit
_TEXT_POINTS = 64  # an outline with this many points is slower to fill than to stamp


class Shape(Protocol):
    box: Box

    def paint(self, context: cairo.Context[Any], vector: bool = False) -> None:
        """Paint on Manim's pixels, where red and blue trade places, or on a `vector` surface."""


def visible_box(left: float, top: float, right: float, bottom: float, camera: Camera) -> Box | None:
    box = (
        max(math.floor(left), 0),
        max(math.floor(top), 0),
        min(math.ceil(right), camera.pixel_width),
        min(math.ceil(bottom), camera.pixel_height),
    )
    return box if box[0] < box[2] and box[1] < box[3] else None


@lru_cache(maxsize=256)
def _path(offsets: bytes) -> cairo.Path:
    """The curves through points given from the first, so that a moved shape keeps its path."""
    points = np.frombuffer(offsets).reshape(-1, 2)
    curves = points[: len(points) // 4 * 4].reshape(-1, 8)
    gaps = np.abs(curves[1:, :2] - curves[:-1, 6:]).max(axis=1) > _JOINED
    rows = curves.tolist()
    context = cairo.Context(cairo.ImageSurface(cairo.FORMAT_A8, 0, 0))
    context.scale(1024, 1024)  # Cairo rounds a path to 1/256 of a device unit
    curve_to = context.curve_to
    for start, end in pairwise([0, *(np.flatnonzero(gaps) + 1).tolist(), len(rows)]):
        x, y = rows[start][:2]
        context.move_to(x, y)
        for _, _, x1, y1, x2, y2, x3, y3 in rows[start:end]:
            curve_to(x1, y1, x2, y2, x3, y3)
        if max(abs(x3 - x), abs(y3 - y)) <= _JOINED:
            context.close_path()
    return context.copy_path()


class Outline:
    """A VMobject's points, which outlast changes of its colours."""

    def __init__(self, points: NDArray[np.float64], view: cairo.Matrix) -> None:
        self.view = view
        self.points = np.array(points[:, :2], dtype=float)
        xs, ys = self.points.T
        self.left, self.top = view.transform_point(xs.min(), ys.max())
        self.right, self.bottom = view.transform_point(xs.max(), ys.min())
        self._stamp: tuple[Box, cairo.ImageSurface] | None = None

    def box(self, margin: float, camera: Camera) -> Box | None:
        if not math.isfinite(self.left + self.top + self.right + self.bottom):
            return None
        return visible_box(
            self.left - margin, self.top - margin, self.right + margin, self.bottom + margin, camera
        )

    @cached_property
    def path(self) -> cairo.Path:
        offsets = (self.points - self.points[0]).round(8) + 0.0  # the sum turns -0.0 into 0.0
        return _path(offsets.tobytes())

    def trace(self, context: cairo.Context[Any]) -> None:
        """Make this the context's path, and leave the context in scene units."""
        context.set_matrix(self.view)
        context.translate(*self.points[0])
        context.new_path()
        context.append_path(self.path)
        context.set_matrix(self.view)

    def stamp(self, box: Box) -> cairo.ImageSurface:
        """How much of each pixel in `box` the fill covers."""
        if self._stamp is None or self._stamp[0] != box:
            surface = cairo.ImageSurface(cairo.FORMAT_A8, box[2] - box[0], box[3] - box[1])
            surface.set_device_offset(-box[0], -box[1])
            context = cairo.Context(surface)
            self.trace(context)
            context.fill()
            self._stamp = box, surface
        return self._stamp[1]


@dataclass(slots=True)
class _Layer:
    colours: list[list[float]]  # more than one is a gradient
    width: float | None  # of the line, in scene units; None for the fill


class Figure:
    """A VMobject: its background stroke, fill and stroke, leaving out what is transparent."""

    def __init__(
        self, mobject: VMobject, outline: Outline, layers: list[_Layer], box: Box, ends: Any
    ) -> None:
        self.outline, self.layers, self.box, self.ends = outline, layers, box, ends
        self.join = LINE_JOIN_MAP[mobject.joint_type]
        self.cap = CAP_STYLE_MAP[mobject.cap_style]

    def paint(self, context: cairo.Context[Any], vector: bool = False) -> None:
        outline, layers = self.outline, self.layers
        plain_fill = len(layers) == 1 and layers[0].width is None and not self.ends
        if plain_fill and len(outline.points) >= _TEXT_POINTS and not vector:
            context.identity_matrix()
            self._dip(context, layers[0].colours, vector)
            context.mask_surface(outline.stamp(self.box))
            return
        outline.trace(context)
        for layer in layers:
            self._dip(context, layer.colours, vector)
            if layer.width is None:
                context.fill_preserve()
            else:
                context.set_line_width(layer.width)
                context.set_line_join(self.join)
                context.set_line_cap(self.cap)
                context.stroke_preserve()
        context.new_path()

    def _dip(self, context: cairo.Context[Any], colours: list[list[float]], vector: bool) -> None:
        if not vector:
            colours = [[blue, green, red, alpha] for red, green, blue, alpha in colours]
        if len(colours) == 1:
            context.set_source_rgba(*colours[0])
            return
        gradient = cairo.LinearGradient(*self.ends)
        for index, colour in enumerate(colours):
            gradient.add_color_stop_rgba(index / (len(colours) - 1), *colour)
        context.set_source(gradient)


def layers_of(mobject: VMobject, camera: Camera) -> list[_Layer]:
    unit = camera.cairo_line_width_multiple
    layers = []
    for rgbas, width in (
        (mobject.get_stroke_rgbas(True), mobject.get_stroke_width(True) * unit),
        (mobject.get_fill_rgbas(), None),
        (mobject.get_stroke_rgbas(), mobject.get_stroke_width() * unit),
    ):
        colours = rgbas.tolist()
        if width != 0 and any(colour[3] > 0 for colour in colours):
            layers.append(_Layer(colours, width))
    return layers


def figure(
    mobject: VMobject, outline: Outline, layers: list[_Layer], ends: Any, camera: Camera
) -> Figure | None:
    """None if it is off the screen."""
    reach = _MITER_REACH if LINE_JOIN_MAP[mobject.joint_type] == cairo.LineJoin.MITER else 0.75
    line = max(layer.width or 0.0 for layer in layers)
    box = outline.box(1 + line * reach * outline.view.xx, camera)
    return Figure(mobject, outline, layers, box, ends) if box else None


class Bitmap:
    """Premultiplied pixels that fill a box."""

    def __init__(self, pixels: Pixels, box: Box) -> None:
        self.pixels, self.box = pixels, box

    def paint(self, context: cairo.Context[Any], vector: bool = False) -> None:
        pixels = np.ascontiguousarray(self.pixels[..., [2, 1, 0, 3]] if vector else self.pixels)
        context.identity_matrix()
        context.set_source_surface(surface_of(pixels), *self.box[:2])
        context.paint()


def surface_of(pixels: Pixels) -> cairo.ImageSurface:
    height, width = pixels.shape[:2]
    return cairo.ImageSurface.create_for_data(pixels.data, cairo.FORMAT_ARGB32, width, height)


def bitmap(image: AbstractImageMobject, camera: Camera) -> Bitmap | None:
    """An ImageMobject as it lands on the screen; None if nothing of it shows."""
    corners = camera.points_to_subpixel_coords(image, image.points)
    source = image.get_pixel_array()
    low, high = corners.min(axis=0), np.floor(corners.max(axis=0))
    box = visible_box(low[0], low[1], high[0], high[1], camera)
    if box is None or not source[..., 3].any():
        return None
    (left, top), (right, bottom) = corners[0], corners[3]
    upright = np.allclose(corners[1:3], [[right, top], [left, bottom]], rtol=0, atol=1e-6)
    nearest = image.resampling_algorithm == Image.Resampling.NEAREST
    if not (upright and nearest and left < right and top < bottom):
        layer = np.zeros_like(camera.pixel_array)
        camera.display_image_mobject(image, layer)
        return Bitmap(_premultiplied(layer[window(box)]), box)

    # A heat map changes on every frame: look each pixel's cell up, with a clear rim around them.
    def cells(first: int, last: int, low: float, high: float, count: int) -> NDArray[np.intp]:
        along = (np.arange(first, last) + 0.5 - low) / (high - low)
        return np.asarray(np.floor(along * count).clip(-1, count) + 1, np.intp)

    rimmed = np.pad(_premultiplied(source), ((1, 1), (1, 1), (0, 0)))
    columns = rimmed.take(cells(box[0], box[2], left, right, source.shape[1]), axis=1)
    return Bitmap(columns.take(cells(box[1], box[3], top, bottom, source.shape[0]), axis=0), box)


def _premultiplied(pixels: NDArray[Any]) -> Pixels:
    return np.array(Image.fromarray(pixels).convert("RGBa"))

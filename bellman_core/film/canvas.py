"""One lasting frame, of which only the parts that changed are painted again."""

from __future__ import annotations

from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import cairo
import numpy as np
from manim import Camera, Mobject, MovingCamera, PMobject, Scene, VMobject
from manim.mobject.types.image_mobject import AbstractImageMobject
from PIL import Image

from bellman_core.film.boxes import Box, merged, snapped, window
from bellman_core.film.shapes import (
    Bitmap,
    Outline,
    Pixels,
    Shape,
    bitmap,
    figure,
    layers_of,
    surface_of,
)

_ONE_COLOUR = 32  # bytes of RGBA
_DAMAGE_STEP = 16


class _Untrackable(Exception):
    """Something on screen that only Manim's own camera can draw."""


@dataclass(slots=True)
class _Seen:
    """A mobject at the last look, as bytes to compare, and what they were turned into."""

    style: tuple[Any, ...]
    points: bytes | None = None  # None while it is transparent
    outline: Outline | None = None
    shape: Shape | None = None


def family(scene: Scene) -> list[Mobject]:
    """Every mobject in the scene, parents first. Several times quicker than Manim's walk."""
    found: list[Mobject] = []

    def visit(mobjects: list[Mobject]) -> None:
        for mobject in mobjects:
            found.append(mobject)
            if mobject.submobjects:
                visit(mobject.submobjects)

    visit(scene.mobjects)
    visit(scene.foreground_mobjects)
    if len(set(found)) < len(found):
        return list(dict.fromkeys(reversed(found)))[::-1]
    return found


class Canvas:
    """`look` notes what a scene shows now; `paint` brings `pixels` up to the last look."""

    def __init__(self, camera: Camera) -> None:
        self.camera = camera
        self.pixels: Pixels = camera.pixel_array.astype(np.uint8)
        self.whole: Box = (0, 0, camera.pixel_width, camera.pixel_height)
        self.shapes: list[Shape] = []
        self._context = cairo.Context(surface_of(self.pixels))
        self._view = cairo.Matrix()
        self._seen: dict[Mobject, _Seen] = {}
        self._painted: list[Shape] = []
        self._background: Any = None
        self._painted_background: Any = None

    def look(self, scene: Scene) -> None:
        self._background = self.camera.background
        try:
            self.shapes = self._track(scene)
        except _Untrackable:
            self.camera.reset()
            self.camera.capture_mobjects([*scene.mobjects, *scene.foreground_mobjects])
            self.shapes = [Bitmap(self.camera.pixel_array.astype(np.uint8), self.whole)]

    def paint(self) -> list[Box]:
        """Returns the boxes outside which nothing changed."""
        damage = self._damage()
        context = self._context
        for box in damage:
            left, top, right, bottom = box
            self.pixels[window(box)] = self._background[window(box)]
            context.identity_matrix()
            context.reset_clip()
            context.rectangle(left, top, right - left, bottom - top)
            context.clip()
            for shape in self.shapes:
                at = shape.box
                if at[0] < right and left < at[2] and at[1] < bottom and top < at[3]:
                    shape.paint(context)
        self._painted, self._painted_background = self.shapes, self._background
        return damage

    def image(self) -> Image.Image:
        self.paint()
        return Image.fromarray(self.pixels).convert("RGB")

    def paint_vectors(self, context: cairo.Context[Any]) -> None:
        """Paint the last look on an SVG or PDF surface of the frame's size."""
        colour = self._background[0, 0]
        if np.all(self._background == colour):
            context.set_source_rgb(*colour[:3] / 255)
            context.paint()
        else:
            Bitmap(self._background, self.whole).paint(context, vector=True)
        for shape in self.shapes:
            shape.paint(context, vector=True)

    def _damage(self) -> list[Box]:
        if self._background is not self._painted_background:
            return [self.whole]
        if self.shapes == self._painted:
            return []
        changed = set(self.shapes).symmetric_difference(self._painted)
        before = [shape for shape in self._painted if shape not in changed]
        after = [shape for shape in self.shapes if shape not in changed]
        if before != after:
            changed.update(old for old, new in zip(before, after, strict=True) if old is not new)
        return merged(snapped(shape.box, _DAMAGE_STEP, *self.whole[2:]) for shape in changed)

    def _track(self, scene: Scene) -> list[Shape]:
        camera = self.camera
        if type(camera) not in (Camera, MovingCamera):
            raise _Untrackable
        across = camera.pixel_width / camera.frame_width
        down = camera.pixel_height / camera.frame_height
        x, y = camera.frame_center[:2]
        origin = camera.pixel_width / 2 - x * across, camera.pixel_height / 2 + y * down
        view = cairo.Matrix(across, 0, 0, -down, *origin)
        if view != self._view:
            self._view, self._seen = view, {}

        mobjects = [mobject for mobject in family(scene) if len(mobject.points)]
        if camera.use_z_index:
            mobjects.sort(key=attrgetter("z_index"))
        known = self._seen
        seen: dict[Mobject, _Seen] = {}
        for mobject in mobjects:
            if isinstance(mobject, VMobject):
                seen[mobject] = self._see_figure(mobject, known.get(mobject))
            elif isinstance(mobject, AbstractImageMobject):
                seen[mobject] = self._see_image(mobject, known.get(mobject))
            elif isinstance(mobject, PMobject):
                raise _Untrackable
        self._seen = seen
        return [each.shape for each in seen.values() if each.shape]

    def _see_figure(self, mobject: VMobject, last: _Seen | None) -> _Seen:
        fill, stroke = mobject.fill_rgbas.tobytes(), mobject.stroke_rgbas.tobytes()
        behind = mobject.background_stroke_rgbas.tobytes()
        ends = None
        if len(fill) + len(stroke) + len(behind) > 3 * _ONE_COLOUR:
            start, end = mobject.get_gradient_start_and_end_points()
            ends = start[0], start[1], end[0], end[1]
        if mobject.background_image:
            raise _Untrackable
        widths = mobject.stroke_width, mobject.background_stroke_width
        style = fill, stroke, behind, widths, ends, mobject.joint_type, mobject.cap_style
        same_style = last is not None and last.style == style
        if last and same_style and last.points is None:
            return last
        points = mobject.points.tobytes()
        outline = last.outline if last and last.points == points else None
        if last and same_style and outline:
            return last
        layers = layers_of(mobject, self.camera)
        if not layers:
            return _Seen(style)
        outline = outline or Outline(mobject.points, self._view)
        shape = figure(mobject, outline, layers, ends, self.camera)
        return _Seen(style, points, outline, shape if len(mobject.points) >= 4 else None)

    def _see_image(self, image: AbstractImageMobject, last: _Seen | None) -> _Seen:
        source = image.get_pixel_array()
        style = source.shape, source.tobytes(), image.resampling_algorithm
        points = image.points.tobytes()
        if last and last.style == style and last.points == points:
            return last
        return _Seen(style, points, shape=bitmap(image, self.camera))

"""Single frames: a PNG or SVG of one moment, every beat's held frame, and the storyboard."""

import copy
import math
from dataclasses import replace
from pathlib import Path

import cairo
from PIL import Image, ImageDraw, ImageFont

from bellman_core.errors import BadInput
from bellman_core.film.canvas import Canvas
from bellman_core.film.renderer import Screen, no_such_beat, run
from bellman_core.film.shot import Shot
from bellman_core.film.timeline import Beat, Timeline

_COLUMNS = 3
_PANEL_WIDTH = 640
_GAP = 16
_LABEL_HEIGHT = 34
_MAX_PANELS = 300


class _Moment(Screen):
    """Keeps the look at one frame, at the end of one beat, or else at the end of the last."""

    def __init__(self, shot: Shot) -> None:
        self.at = shot.at
        self.frame = int(shot.at * shot.picture.fps + 1e-6) if isinstance(shot.at, float) else -1
        self.canvas: Canvas | None = None

    def wanted(self, frames: range) -> range:
        return range(self.frame, self.frame + 1) if self.frame in frames else range(0)

    def show(self, canvas: Canvas, count: int, opens_beat: bool) -> None:
        self.canvas = copy.copy(canvas)  # a later look replaces the original's shapes, not these

    def hold(self, canvas: Canvas, beat: Beat) -> None:
        if self.at in (None, beat.name):
            self.canvas = copy.copy(canvas)


def _moment(shot: Shot) -> tuple[Timeline, Canvas]:
    screen = _Moment(shot)
    timeline = run(shot, screen)
    if screen.canvas is not None:
        return timeline, screen.canvas
    if isinstance(shot.at, str):
        raise no_such_beat("--at", shot.at, [beat.name for beat in timeline.beats])
    raise BadInput(f"--at: {shot.at:g}s is past the end; the film lasts {timeline.seconds:.2f}s")


def write_png(shot: Shot, path: Path) -> Timeline:
    timeline, canvas = _moment(shot)
    canvas.image().save(path, "PNG")
    return timeline


def write_svg(shot: Shot, path: Path) -> Timeline:
    timeline, canvas = _moment(shot)
    with path.open("wb") as file, cairo.SVGSurface(file, *canvas.whole[2:]) as surface:
        surface.set_document_unit(cairo.SVGUnit.PX)
        canvas.paint_vectors(cairo.Context(surface))
    return timeline


class _Album(Screen):
    def __init__(self) -> None:
        self.images: list[Image.Image] = []

    def hold(self, canvas: Canvas, beat: Beat) -> None:
        if len(self.images) == _MAX_PANELS:
            raise BadInput(f"the scene has over {_MAX_PANELS} beats; cut it with --from and --to")
        self.images.append(canvas.image())


def held_frames(shot: Shot) -> tuple[Timeline, list[Image.Image]]:
    """Each beat's held frame, without drawing the motion."""
    album = _Album()
    return run(shot, album), album.images


def write_storyboard(shot: Shot, path: Path) -> Timeline:
    panel = shot.picture.at_width(min(shot.picture.width, _PANEL_WIDTH))
    timeline, images = held_frames(replace(shot, picture=panel))
    across, down = panel.width + _GAP, panel.height + _LABEL_HEIGHT + _GAP // 2
    columns, rows = min(len(images), _COLUMNS), math.ceil(len(images) / _COLUMNS)
    sheet = Image.new("RGB", (columns * across + _GAP, rows * down + _GAP), "#3A3F47")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(20)
    for index, (beat, image) in enumerate(zip(timeline.beats, images, strict=True)):
        x, y = _GAP + index % _COLUMNS * across, _GAP + index // _COLUMNS * down
        sheet.paste(image, (x, y))
        line = y + panel.height + 24
        span = f"{beat.start / timeline.fps:.1f}s - {beat.end / timeline.fps:.1f}s"
        pen.text((x, line), " ".join(beat.name.split()), "white", font, anchor="ls")
        pen.text((x + panel.width, line), span, "#B8BEC8", font, anchor="rs")
    sheet.save(path, "PNG", compress_level=3)
    return timeline

"""What the stage draws: shapes coloured by role, each with a presence from 0 (gone) to 1."""

from collections.abc import Iterator, Sequence

import numpy as np
from manim import CapStyleType, Group, ImageMobject, LineJointType, Mobject, VMobject
from PIL import Image

from bellman_core.problems.mdp import Floats
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Layer, Point
from bellman_core.stage.theme import Colour, rgb


class Shape(VMobject):
    """Curves from `outlines`, filled, stroked or both. `width` is in hundredths of a unit."""

    def __init__(
        self,
        points: Floats = outlines.NOTHING,
        *,
        fill: Colour | None = None,
        stroke: Colour | None = None,
        width: float = 2,
        opacity: float = 1,
        layer: float = Layer.MARK,
        is_arrow: bool = False,
    ) -> None:
        super().__init__(
            stroke_width=0 if stroke is None else width,
            joint_type=LineJointType.ROUND,
            cap_style=CapStyleType.ROUND,
            z_index=layer,
        )
        self.points = np.array(points, dtype=float)
        self.is_arrow = is_arrow  # text must keep clear of it
        self.presence = 1.0
        self._opacities = (0 if fill is None else opacity, 0 if stroke is None else opacity)
        self.paint(fill, stroke)
        self.set_presence(1)

    def init_colors(self, propagate_colors: bool = True) -> "Shape":
        # Manim's own parses three colours, which would be most of the cost of building a board.
        self.fill_rgbas, self.stroke_rgbas, self.background_stroke_rgbas = np.zeros((3, 1, 4))
        return self

    def paint(self, fill: Colour | None = None, stroke: Colour | None = None) -> None:
        if fill is not None:
            self.fill_rgbas[:, :3] = rgb(fill)
        if stroke is not None:
            self.stroke_rgbas[:, :3] = rgb(stroke)

    def set_presence(self, presence: float) -> None:
        self.presence = presence
        self.fill_rgbas[:, 3] = self._opacities[0] * presence
        self.stroke_rgbas[:, 3] = self._opacities[1] * presence


class Raster(ImageMobject):
    """Rows of square, opaque colour patches: far cheaper than a shape for each."""

    def __init__(self, box: Box, colours: Floats) -> None:
        super().__init__(np.full((*colours.shape[:2], 4), 255, np.uint8), z_index=Layer.TILE)
        self.set_resampling_algorithm(Image.Resampling.NEAREST)
        self.stretch_to_fit_width(box.width).stretch_to_fit_height(box.height).move_to(box.center)
        self.presence = 1.0
        self.paint(colours)

    def paint(self, colours: Floats) -> None:
        self._colours = colours
        self.set_presence(self.presence)

    def set_presence(self, presence: float) -> None:
        self.presence = presence
        shown = self._colours * presence + rgb("background") * (1 - presence)
        self.pixel_array[..., :3] = shown * 255 + 0.5


class Arrow(Group):
    """An arrow along `way` (two points or many), with a gap wherever it meets a box in `avoid`."""

    def __init__(
        self,
        way: Sequence[Point] | Floats,
        colour: Colour = "ink",
        *,
        width: float = 4,
        head: float = 0.18,
        avoid: Sequence[Box] = (),
        dashed: bool = False,
    ) -> None:
        path = evenly_spaced(np.asarray(way))
        clear = np.ones(len(path), dtype=bool)
        for box in avoid:
            clear &= ~box.covers(path)
        shown = np.flatnonzero(clear)
        path = (
            path[shown[0] : shown[-1] + 1]
            if len(shown) > 1 and np.ptp(path, axis=0).any()
            else path[:0]
        )
        self.way = path
        self.shaft = Shape(stroke=colour, width=width, is_arrow=True)
        self.tip = Shape(fill=colour, is_arrow=True)
        super().__init__(self.shaft, self.tip)
        if len(path) > 1:
            self._head = min(head, _STEP * (len(path) - 1))
            self._drawn = clear[shown[0] : shown[-1] + 1].copy()
            if dashed:
                self._drawn &= np.arange(len(path)) % 10 < 6
            self.reach(1)

    def reach(self, share: float) -> None:
        """Draw the first `share` of the way, with the head at its end."""
        count = round(share * len(self.way))
        if count < 2:
            self.shaft.points = self.tip.points = outlines.NOTHING.copy()
            return
        head = min(self._head, _STEP * (count - 1))
        base = max(0, count - 1 - max(1, round(0.8 * head / _STEP)))
        keep = self._drawn[:base] & self._drawn[1 : base + 1]
        self.shaft.points = outlines.segments(self.way[:base][keep], self.way[1 : base + 1][keep])
        tip = self.way[count - 1]
        self.tip.points = outlines.triangles(tip, tip - self.way[base], head, head)


_STEP = 0.02


def evenly_spaced(way: Floats) -> Floats:
    distance = np.r_[0, np.cumsum(np.linalg.norm(np.diff(way, axis=0), axis=1))]
    stops = np.linspace(0, distance[-1], max(2, round(distance[-1] / _STEP) + 1))
    return np.stack([np.interp(stops, distance, axis) for axis in way.T], axis=1)


def leaves(mobject: Mobject) -> Iterator[Shape | Raster]:
    if isinstance(mobject, Shape | Raster):
        yield mobject
    for child in mobject.submobjects:
        yield from leaves(child)


def bounds(*things: Mobject | Box) -> Box:
    """The smallest box around them all."""
    return Box.of(
        outlines.joined(
            outlines.rectangle(thing)
            if isinstance(thing, Box)
            else outlines.joined(leaf.points for leaf in leaves(thing))
            for thing in things
        )
    )


def set_presence(mobject: Mobject, presence: float) -> None:
    for leaf in leaves(mobject):
        leaf.set_presence(presence)


def frame_around(*things: Mobject | Box, colour: Colour = "ink", pad: float = 0.12) -> Shape:
    return Shape(outlines.rectangle(bounds(*things).grown(pad), 0.1), stroke=colour, width=2.5)

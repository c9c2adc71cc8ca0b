"""A dial with a needle, and a chart of rival moves' scores that grows as it turns."""

from collections.abc import Sequence

import numpy as np
from manim import Group

from bellman_core.explain.axis import Axis
from bellman_core.explain.numbers import fixed, trimmed
from bellman_core.explain.stories.varying import Knob
from bellman_core.problems.mdp import Floats
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Layer, Point, point
from bellman_core.stage.plot import Plot
from bellman_core.stage.shapes import Shape
from bellman_core.stage.text import SMALL, text, width_of

RIVAL_COLOURS = ("value", "ink")


class Dial(Group):
    """A half circle from the low end of `settings` to the high one, with a readout beside it."""

    def __init__(self, knob: Knob, settings: Floats, decimals: int, box: Box) -> None:
        self._axis, self._first = Axis(settings.min(), settings.max()), settings[0]
        self._decimals = max(0, decimals)
        face, beside = box.cut_left(0.58 * box.width)
        self._radius = radius = min(face.height - 0.5, face.width / 2 - 0.45, 1.5)
        self._hub = point(face.x, face.y - radius / 2 + 0.2)
        self._readout_at = point(beside.x, box.y - 0.2)
        widest = max(width_of(fixed(s, self._decimals), 1) for s in settings)
        self._readout = text("0", float(np.clip(beside.width / widest, SMALL, 0.8)), knob.role)
        self._arc = Shape(stroke=knob.role, width=9, layer=Layer.MARK + 0.1)
        self._needle = Shape(fill="ink", layer=Layer.MARK + 0.2)
        notches = np.linspace(0, 1, 13)
        super().__init__(
            Shape(outlines.polyline(self._rim(np.linspace(0, 1, 48))), stroke="line", width=3),
            Shape(
                outlines.segments(self._rim(notches, 0.82), self._rim(notches, 0.9)),
                stroke="line",
                width=1.5,
            ),
            Shape(outlines.circle(self._hub, 0.1), fill="ink"),
            text(knob.short, 0.42, knob.role).on(self._readout_at + point(0, 0.65)),
            self._arc,
            self._needle,
            self._readout,
        )
        for side, end in ((-1, self._axis.low), (1, self._axis.high)):
            where = self._hub + point(side * radius, -0.32)
            self.add(text(trimmed(end, self._decimals), SMALL, "muted").on(where))
        self.turn_to(self._first)

    def _rim(self, shares: Floats, reach: float = 1) -> Floats:
        angle = np.pi * (1 - shares)
        spokes = np.stack([np.cos(angle), np.sin(angle), 0 * angle], axis=-1)
        return np.asarray(self._hub + reach * self._radius * spokes)

    def turn_to(self, setting: float) -> None:
        first, share = self._axis.share([self._first, setting])
        self._arc.points = outlines.polyline(self._rim(np.linspace(first, share, 32)))
        tip = self._rim(share, 0.92)
        self._needle.points = outlines.triangles(tip, tip - self._hub, 0.92 * self._radius, 0.14)
        self._readout.respell(fixed(setting, self._decimals), self._readout_at)

    def pin(self, setting: float) -> Shape:
        """A mark on the rim, to leave where something happened."""
        where = self._rim(self._axis.share(setting))
        dot = outlines.circle(where, 0.09)
        return Shape(dot, fill="ink", stroke="background", width=2, layer=Layer.MARK + 0.3)


class Race(Group):
    """`scores` has a row for each setting and a column for each of the moves in `names`."""

    def __init__(
        self,
        title: str,
        names: Sequence[str],
        knob: Knob,
        settings: Floats,
        scores: Floats,
        box: Box,
    ) -> None:
        self._settings, self._scores = settings, scores
        x = Axis(settings.min(), settings.max())
        # The axis is named at its end: a line of its own would flatten the chart.
        axis_name = text(knob.short, SMALL, knob.role)
        clearance = 0.25 + width_of(trimmed(x.high, 3), SMALL) / 2
        room = max(clearance + axis_name.advance, *(width_of(name, SMALL) + 0.3 for name in names))
        self._plot = plot = Plot(box, x, Axis.round(scores, title), ends=room)
        plot.add(axis_name.at(plot.area.right + clearance, plot.area.bottom - 0.42, "left"))
        self._colours = RIVAL_COLOURS[: len(names)]
        self._names, self._known = list(names), 0
        self._labels = [text("") for _ in names]
        self._curves = [Shape(stroke=colour, width=4) for colour in self._colours]
        self._heads = [Shape(fill=colour, layer=Layer.MARK + 0.1) for colour in self._colours]
        self._cursor = Shape(stroke="line", width=1.5, layer=Layer.TILE)
        super().__init__(plot, self._cursor, *self._curves, *self._heads, *self._labels)

    def run_to(self, stop: int, ahead: float = 0) -> None:
        """The curves go on past the cursor for a share `ahead` of the rest, and never shorten."""
        self._known = max(self._known, stop + round(ahead * (len(self._settings) - 1 - stop)))
        plot, x = self._plot, self._settings[: self._known + 1]
        area, across = plot.area, self.head_at(stop)[0]
        self._cursor.points = outlines.segments(point(across, area.bottom), point(across, area.top))
        for curve, head, y in zip(self._curves, self._heads, self._scores.T, strict=True):
            curve.points = plot.line(x, y[: len(x)])
            head.points = outlines.circle(plot.at(x[stop], y[stop]), 0.075)
        # The names ride at the curves' right-hand ends.
        rightmost = int(x.argmax())
        ends = zip(self._scores[rightmost], self._names, self._colours, strict=True)
        left = self.head_at(rightmost)[0] + 0.28
        for label, end in zip(self._labels, plot.end_labels(list(ends)), strict=True):
            label.rewrite(end.at(left, end.origin[1], "left"))

    def head_at(self, stop: int) -> Point:
        return self._plot.at(self._settings[stop], self._scores[stop].mean())

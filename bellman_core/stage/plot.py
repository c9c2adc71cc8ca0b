"""Axes in a box, and curves on them."""

from collections.abc import Sequence

import numpy as np
from manim import Group
from numpy.typing import ArrayLike

from bellman_core.explain.axis import Axis
from bellman_core.problems.mdp import Floats
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Layer, point
from bellman_core.stage.shapes import Shape
from bellman_core.stage.text import SMALL, Label, fitted, text, width_of
from bellman_core.stage.theme import Colour, mix

LINE_PITCH = 0.4
TICK = 0.07
DASH = 0.09
MOST_CORNERS = 600


class Plot(Group):
    """The group holds the axes only: curves and labels are returned, for a scene to bring in.

    `area` is where data goes; data beyond an axis is drawn at its edge. `ends` is the width
    kept free at the right for `end_labels`.
    """

    def __init__(self, box: Box, x: Axis, y: Axis, *, ends: float = 0) -> None:
        super().__init__()
        self.box, self.x_axis, self.y_axis = box, x.widened(), y.widened()
        tall = box.trimmed(bottom=0.45 + 0.42 * bool(x.title), top=0.6 if y.title else 0.15)
        y_ticks = next(self.y_axis.tick_choices(min(6, int(tall.height / (LINE_PITCH + 0.1)))))
        margin = max((width_of(words, SMALL) for words in y_ticks.values()), default=0) + 0.18
        last = next(self.x_axis.tick_choices(6)).values()
        overhang = max((width_of(words, SMALL) / 2 for words in last), default=0)
        self.area = area = tall.trimmed(left=max(margin, overhang), right=max(ends, overhang))
        x_ticks = next(filter(self._are_apart, self.x_axis.tick_choices(7)))

        feet, sides = self.at(list(x_ticks), y.low), self.at(x.low, list(y_ticks))
        corners = [(area.left, area.top), (area.left, area.bottom), (area.right, area.bottom)]
        frame = [
            outlines.polyline([point(*corner) for corner in corners]),
            outlines.segments(feet, feet - point(0, TICK)),
            outlines.segments(sides, sides - point(TICK, 0)),
        ]
        rules = outlines.segments(sides, sides + point(area.width, 0))
        self.add(
            Shape(rules, stroke=mix("background", "line", 0.25), width=1, layer=Layer.SCENERY),
            Shape(outlines.joined(frame), stroke="muted", width=1.5, layer=Layer.TILE),
        )
        for foot, words in zip(feet, x_ticks.values(), strict=True):
            self.add(text(words, SMALL, "muted").at(foot[0], area.bottom - 0.42))
        for side, words in zip(sides, y_ticks.values(), strict=True):
            self.add(text(words, SMALL, "muted").on(side - point(0.16, 0), "right"))
        if x.title:
            self.add(fitted(x.title, area.width, SMALL, "muted").at(area.x, box.bottom + 0.06))
        if y.title:
            self.add(
                fitted(y.title, box.width, SMALL, "muted").at(box.left, box.top - 0.28, "left")
            )

    def _are_apart(self, ticks: dict[float, str]) -> bool:
        gaps = np.diff(self.x_axis.share(list(ticks))) * self.area.width
        return all((gaps >= width_of(words, SMALL) + 0.25).all() for words in ticks.values())

    def at(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """Data to the frame: one point for two numbers, or a row for each pair."""
        across, up = np.broadcast_arrays(
            self.area.left + self.x_axis.share(x) * self.area.width,
            self.area.bottom + self.y_axis.share(y) * self.area.height,
        )
        return np.stack([across, up, 0 * up], axis=-1)

    def line(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """The outline of a curve, for `reshape` or a Shape's `points`. A long one is thinned."""
        corners = self.at(x, y)
        kept = np.linspace(0, len(corners) - 1, min(len(corners), MOST_CORNERS)).round()
        return outlines.polyline(corners[kept.astype(int)])

    def curve(
        self, x: ArrayLike, y: ArrayLike, colour: Colour = "value", width: float = 3.5
    ) -> Shape:
        """`draw` grows it from its start."""
        return Shape(self.line(x, y), stroke=colour, width=width)

    def dashed(
        self, x: ArrayLike, y: ArrayLike, colour: Colour = "muted", width: float = 2.5
    ) -> Shape:
        corners = self.at(x, y)
        distance = np.r_[0, np.cumsum(np.linalg.norm(np.diff(corners, axis=0), axis=1))]
        stops = np.linspace(0, distance[-1], 2 * round(distance[-1] / DASH / 2) + 2)
        ends = np.stack([np.interp(stops, distance, axis) for axis in corners.T], axis=1)
        dashes = outlines.segments(ends[::2], ends[1::2])
        return Shape(dashes, stroke=colour, width=width, layer=Layer.MARK - 0.1)

    def level(self, y: float, colour: Colour = "muted") -> Shape:
        """A dashed line right across, at height `y`."""
        return self.dashed([self.x_axis.low, self.x_axis.high], y, colour)

    def dots(
        self, x: ArrayLike, y: ArrayLike, colour: Colour = "value", radius: float = 0.06
    ) -> Shape:
        dot = outlines.circle(point(0, 0), radius)
        places = self.at(x, y).reshape(-1, 3)
        return Shape(outlines.repeated(dot, places), fill=colour, layer=Layer.MARK + 0.1)

    def end_labels(self, ends: Sequence[tuple[float, str, Colour]]) -> list[Label]:
        """For each (y, words, colour), a label at the right, as near that height as others let."""
        heights = self.at(self.x_axis.high, [y for y, _, _ in ends])[:, 1]
        order = np.argsort(heights, kind="stable")
        stack = LINE_PITCH * np.arange(len(ends))
        # Halfway between pushing crowded labels up and pushing them down.
        wanted = heights[order] - stack
        spread = (np.maximum.accumulate(wanted) + np.minimum.accumulate(wanted[::-1])[::-1]) / 2
        highest = self.area.top - stack.max(initial=0)
        heights[order] = np.clip(spread, self.area.bottom + 0.1, highest) + stack
        left = self.area.right + 0.15
        return [
            fitted(words, self.box.right - left, SMALL, colour).on(point(left, height), "left")
            for (_, words, colour), height in zip(ends, heights, strict=True)
        ]

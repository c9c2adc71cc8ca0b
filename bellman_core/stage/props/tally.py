"""A row of bars, one for each step or round, that rise or hang from a zero line."""

from collections.abc import Callable

import numpy as np
from manim import Group

from bellman_core.problems.mdp import Floats
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Point, point
from bellman_core.stage.motion import Motion
from bellman_core.stage.shapes import Shape
from bellman_core.stage.text import SMALL, text, width_of
from bellman_core.stage.theme import mix


class Tally(Group):
    """`seen` has a row for each set of heights that will be shown. Bars begin absent.

    Where there is no room for a number on every bar, only the latest has one. `plain` bars
    count things, and so have no value's colour.
    """

    def __init__(
        self,
        title: str,
        seen: Floats,
        box: Box,
        say: Callable[[float], str],
        *,
        plain: bool = False,
    ) -> None:
        seen = np.atleast_2d(seen)
        count, low, high = seen.shape[1], min(0, seen.min()), max(0, seen.max())
        self._say, self._box = say, box
        self._pitch = min(1.5, (box.width - 0.4) / count)
        widest = max(width_of(say(height), SMALL) for height in seen.ravel())
        self._is_roomy = widest + 0.08 <= self._pitch
        plot = box.trimmed(top=0.9, bottom=0.42 if low else 0.1)
        self._unit = plot.height / (high - low or 1)
        self._zero = plot.bottom - low * self._unit if high > low else plot.y
        self._heights = np.full(count, np.nan)
        self._up = Shape(fill="line" if plain else mix("high", "value", 0.4))
        self._down = Shape(fill=mix("low", "reward", 0.15))
        self._labels = [text("0", SMALL) for _ in range(count if self._is_roomy else 1)]
        for label in self._labels:
            label.respell("", box.center)
        half = count * self._pitch / 2
        line = outlines.segments(point(box.x - half, self._zero), point(box.x + half, self._zero))
        super().__init__(
            text(title, SMALL, "muted").at(box.x, box.top - 0.33),
            self._up,
            self._down,
            Shape(line, stroke="muted", width=1.5),
            *self._labels,
        )

    def tip(self, index: int, height: float) -> Point:
        x = self._box.x + (index - (len(self._heights) - 1) / 2) * self._pitch
        return point(x, self._zero + height * self._unit)

    def set_bar(self, index: int, height: float, words: str | None = None) -> None:
        self._heights[index] = height
        for shape, side in ((self._up, self._heights > 0), (self._down, self._heights < 0)):
            shape.points = outlines.joined(self._bar(int(i)) for i in np.flatnonzero(side))
        where = self.tip(index, height) + point(0, -0.24 if height < 0 else 0.24)
        label = self._labels[index if self._is_roomy else 0]
        label.respell(self._say(height) if words is None else words, where)

    def to_bar(self, index: int, height: float) -> Motion:
        """Its number fades out and in, so that only true ones are seen."""
        label = self._labels[index if self._is_roomy else 0]
        start: list[tuple[float, str]] = []

        def step(t: float) -> None:
            if not start:
                was = self._heights[index]
                start.append((0.0, "") if np.isnan(was) else (was, self._say(was)))
            was, words = start[0]
            self.set_bar(index, was + (height - was) * t, words if t < 0.5 else self._say(height))
            label.parts[0].set_presence(abs(2 * t - 1))

        return Motion(self, step)

    def _bar(self, index: int) -> Floats:
        x, y, _ = self.tip(index, self._heights[index])
        half = 0.3 * self._pitch
        return outlines.rectangle(Box(x - half, min(y, self._zero), x + half, max(y, self._zero)))

"""The largest change of each sweep, as bars."""

import numpy as np
from manim import Group

from bellman_core.explain.axis import Axis
from bellman_core.explain.display import Format
from bellman_core.problems.mdp import Floats
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, point
from bellman_core.stage.motion import Motion, linear, smooth
from bellman_core.stage.shapes import Shape
from bellman_core.stage.text import SMALL, text, width_of

MOST_BARS = 120


class ResidualChart(Group):
    """Few sweeps get a number on each bar; many get one readout, and maybe a log scale."""

    def __init__(self, residuals: Floats, box: Box, say: Format, unit: str = "sweep") -> None:
        self._residuals, self._say = residuals, Format(say.decimals)
        count = len(residuals)
        widest = max(width_of(self._say(r), SMALL) for r in residuals[:MOST_BARS])
        self._labelled = count <= 8 and count * (widest + 0.1) <= box.width
        positive = residuals[residuals > 0] if residuals.any() else np.ones(1)
        logarithmic = not self._labelled and positive.min() < 1e-3 * positive.max()
        if logarithmic:
            floor = np.log10(positive.min()) - 0.5
            logs = np.log10(np.maximum(residuals, positive.min()))
            self._heights = (residuals > 0) * (logs - floor) / (logs.max() - floor)
        else:
            self._heights = residuals / positive.max()
        width = min(box.width - 0.7 * (not self._labelled), 1.3 * count)
        self._plot = Box.around(box.center, width, box.height).trimmed(bottom=0.45, top=0.95)
        self._stride = -(-count // MOST_BARS)
        self._past, self._latest = Shape(fill="line"), Shape(fill="ink")
        title = f"largest change per {unit}" + (" (log)" if logarithmic else "")
        ends = point(self._plot.left, self._plot.bottom), point(self._plot.right, self._plot.bottom)
        super().__init__(
            text(title, SMALL, "muted").at(box.x, box.top - 0.35),
            Shape(outlines.polyline(ends), stroke="muted", width=1.5),
            self._past,
            self._latest,
            *(
                text(str(k), SMALL, "muted").at(self._x(k), box.bottom + 0.06)
                for k in self._ticks()
            ),
        )
        self._readouts = [text("0", SMALL) for _ in range(count if self._labelled else 1)]
        self.add(*self._readouts)
        self.set_sweep(0)

    def _ticks(self) -> list[int]:
        count = len(self._residuals)
        if self._labelled:
            return list(range(1, count + 1))
        rounds = map(int, next(Axis(0, count, whole=True).tick_choices(5)))
        return sorted({1, count, *(k for k in rounds if 0 < k < 0.86 * count)})

    def _x(self, sweep: float) -> float:
        return self._plot.left + (sweep - 0.5) * self._plot.width / len(self._residuals)

    def _bars(self, sweeps: np.typing.NDArray[np.int64], grown: float = 1) -> Floats:
        half = 0.32 * self._stride * self._plot.width / len(self._residuals)
        unit = outlines.rectangle(Box(-half, 0, half, 1))
        heights = self._heights[sweeps - 1] * self._plot.height * grown
        bars = unit * np.stack([0 * heights + 1, heights, 0 * heights], axis=1)[:, None]
        bars[..., 0] += np.array([self._x(k) for k in sweeps])[:, None]
        return np.asarray(bars + point(0, self._plot.bottom)).reshape(-1, 3)

    def set_sweep(self, sweep: int, grown: float = 1) -> None:
        self._past.points = self._bars(np.arange(1, sweep, self._stride))
        self._latest.points = self._bars(np.arange(max(1, sweep), sweep + 1), grown)
        shown = range(1, len(self._readouts) + 1) if self._labelled else [sweep]
        for label, k in zip(self._readouts, shown, strict=True):
            if not 1 <= k <= sweep:
                label.respell("", point(0, 0))
                continue
            words = self._say(self._residuals[k - 1])
            share = grown if k == sweep else 1
            if self._labelled:
                top = self._plot.bottom + self._heights[k - 1] * share * self._plot.height
                label.respell(words, point(self._x(k), top + 0.22))
            else:
                label.respell(f"now {words}", point(self._plot.right - 0.85, self._plot.top + 0.22))
            label.parts[0].set_presence(share * self._latest.presence)

    def to_sweep(self, sweep: int) -> Motion:
        return Motion(self, lambda t: self.set_sweep(sweep, smooth(t)), ease=linear)

"""The largest gap after each sweep, on a log scale, under the line that gamma sets."""

import numpy as np
from manim import Group

from bellman_core.explain.axis import Axis
from bellman_core.problems.mdp import Floats
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Layer, Point, point
from bellman_core.stage.plot import Plot
from bellman_core.stage.shapes import Shape, set_presence
from bellman_core.stage.text import SMALL, Label, maths, text

MOST_DOTS = 45


class GapChart(Group):
    """A log scale has no zero: a gap that vanishes drops to the floor, marked 0."""

    def __init__(self, gaps: Floats, box: Box) -> None:
        self._gaps, self._positive = gaps, int(np.count_nonzero(gaps))
        x = Axis(0, len(gaps) - 1, "sweep 𝑘", whole=True)
        floor = min(gaps[self._positive - 1] / 2.5, gaps[0] / 100)
        y = Axis(floor, 1.5 * gaps[0], "largest gap (log scale)", log=True)
        self.plot = plot = Plot(box, x, y, ends=0.6)
        self._curve = Shape(stroke="value", width=3.5)
        self._dots = Shape(fill="value")
        self._head = Shape(fill="ink", layer=Layer.MARK + 0.1)
        self._zero = Group()
        if self._positive < len(gaps):
            foot = plot.at(self._positive, 0)
            fall = outlines.segments(self.dot_at(self._positive - 1), foot)
            drop = Shape(fall, stroke="value", width=3.5)
            self._zero.add(drop, text("0", SMALL).on(foot + point(0.22, 0.25), "left"))
        super().__init__(plot, self._curve, self._dots, self._head)

    def dot_at(self, sweep: int) -> Point:
        return self.plot.at(sweep, self._gaps[sweep])

    def set_sweep(self, sweep: float) -> None:
        """Between two sweeps, the curve is part of the way from one to the other."""
        reach = min(sweep, self._positive - 1)
        done = np.arange(int(reach) + 1)
        corners = self.plot.at(done, self._gaps[done])
        head = corners[-1] + reach % 1 * (self.dot_at(int(np.ceil(reach))) - corners[-1])
        self._curve.points = outlines.polyline([*corners[:: 1 + len(corners) // 300], head])
        fallen = min(1, sweep - reach)
        head = head + fallen * (self.plot.at(self._positive, 0) - head)
        self._head.points = outlines.circle(head, 0.08)
        if len(self._gaps) <= MOST_DOTS:
            self._dots.points = outlines.repeated(outlines.circle(point(0, 0), 0.05), corners)
        if sweep > reach and self._zero not in self.submobjects:
            self.add(self._zero)
        set_presence(self._zero, fallen)

    def limit(self, bound: Floats, first_gap: str) -> tuple[Shape, Label]:
        """The dashed line, as far as it stays on the chart, and its name."""
        plot, floor = self.plot, self.plot.y_axis.low
        last = float(len(bound) - 1)
        if bound[-1] < floor:
            last = np.log(floor / bound[0]) / np.log(bound[1] / bound[0]) if bound[1] else 1
        line = plot.dashed([0, last], [bound[0], bound[-1]], "discount", 3.5)
        name = maths(f'"{first_gap}" times gamma^k', colour="discount")
        beside = 0.3 * plot.at(0, bound[0]) + 0.7 * plot.at(last, bound[-1])
        left = min(beside[0] + 0.15, plot.box.right - name.advance)
        return line, name.at(left, beside[1] + 0.2, "left")

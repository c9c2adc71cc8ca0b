"""One update beside a picture: its three sums, and a gauge on which the estimate slides."""

from dataclasses import dataclass

import numpy as np
from manim import Group

from bellman_core.explain.display import Format
from bellman_core.explain.stories.td_step import TdStep, with_sign
from bellman_core.problems.problem import Problem
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Layer, point
from bellman_core.stage.motion import appear, arrive, draw, move, pop, reshape
from bellman_core.stage.moves import work_out
from bellman_core.stage.pictures.graph import Graph
from bellman_core.stage.shapes import Arrow, Shape
from bellman_core.stage.text import SMALL, Label, maths, text
from bellman_core.stage.view import View
from bellman_core.stage.views import Layout
from bellman_core.stage.working import Working


@dataclass(frozen=True)
class Desk:
    """Room for the problem's picture, a formula, three lines of sums, and a figure."""

    view: Box
    formula: Box
    sums: Box
    figure: Box

    @staticmethod
    def of(problem: Problem) -> "Desk":
        layout = Layout.of(problem)
        if layout.equation.top == layout.work.top:  # side by side, under a wide picture
            return Desk(layout.view, *layout.equation.cut_top(0.65, gap=0.05), layout.work)
        formula, rest = layout.panel.cut_top(0.8, gap=0.05)
        return Desk(layout.view, formula, *rest.cut_top(1.8, gap=0.2))

    def written(self, source: str) -> Label:
        """Maths, as large as suits the formula's place."""
        size = float(np.clip(self.formula.width / maths(source, 1).advance, SMALL, 0.52))
        return maths(source, size).on(self.formula.center)


def step_arrows(view: View, step: TdStep, colour: str = "ink") -> list[Arrow]:
    """The arrow for a step: along its own edge in a graph; elsewhere none, if it stays put."""
    if isinstance(view, Graph):
        return [view.along_action(step.pair, step.landing, colour)]
    return [] if step.landing == step.state else [view.link(step.state, step.landing, colour)]


class WorkedStep(Group):
    """It begins unseen. Play `expect`, `look_ahead`, `aim`, `measure` and `nudge`, in turn."""

    def __init__(self, step: TdStep, say: Format, desk: Desk, own: Box | None, ahead: Box) -> None:
        """`own` and `ahead` are where the old estimate and the next state's are read."""
        self.table = Working(step.entries(say), desk.sums, keep_names=False)
        self.target_line, self.error_line, self.new_line = self.table.lines
        box, side = desk.figure, np.sign(step.error)
        y, reach = box.y - 0.22, side * (box.width / 2 - 1.1)
        start, end = point(box.x - reach, y), point(box.x + reach, y)
        stop = start + step.alpha * (end - start)
        tenths = np.linspace(start, end, 11)
        ruler = [
            outlines.segments(point(box.left + 0.4, y), point(box.right - 0.4, y)),
            outlines.segments(tenths - point(0, 0.07), tenths + point(0, 0.07)),
        ]
        axis = Shape(outlines.joined(ruler), stroke="line", layer=Layer.TILE)
        ring = Shape(outlines.circle(end, 0.2), stroke="ink", width=3.5)
        dot = Shape(outlines.circle(start, 0.14), fill="value", layer=Layer.MARK + 0.1)
        wake = Shape(outlines.segments(start, start), stroke="value", width=8)
        gap = Arrow([start + point(0, 0.8), end + point(0, 0.8)]) if side else Shape()
        delta = text(f"δ = {with_sign(say, step.error)}").at(box.x, y + 1)
        new = text(say(step.new), SMALL, "value").at(stop[0], y + 0.33)
        apart = 0 if side else 0.9  # with no gap, the two names would share one place
        ends = [
            (say(step.old), "estimate", "value", start[0] - apart),
            (say(step.target), "target", "ink", end[0] + apart),
        ]
        old, target = (text(n, 0.4, role).at(x, y - 0.52) for n, _, role, x in ends)
        names = [text(name, SMALL, "muted").at(x, y - 0.87) for _, name, _, x in ends]
        self.gauge = Group(axis, ring, dot, wake, gap, delta, new, old, target, *names)
        super().__init__(self.table, self.gauge)

        self.expect = [
            appear(axis),
            pop(dot),
            appear(names[0]),
            appear(old) if own is None else arrive(old, own),
        ]
        self.look_ahead = work_out(self.target_line, {"value": ahead})
        self.aim = [pop(ring), arrive(target, self.target_line.result), appear(names[1])]
        self.measure = [
            *work_out(self.error_line, {"old": old}),
            draw(gap).during(0.2, 0.9),
            appear(delta).during(0.7, 1),
        ]
        self.nudge = [
            *work_out(self.new_line, {}),
            appear(wake).during(0.2, 0.25),
            reshape(wake, outlines.segments(start, stop)).during(0.2, 0.9),
            move(dot, stop).during(0.2, 0.9),
            appear(new).during(0.8, 1),
        ]
        self.answer = new

"""Several runs on stage at once, each with a name and a sweep counter."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from manim import Group

from bellman_core.explain.display import Format
from bellman_core.explain.spread import Spread
from bellman_core.explain.sums import Piece
from bellman_core.problems.mdp import Floats
from bellman_core.problems.problem import Problem
from bellman_core.solvers.trace import Trace
from bellman_core.stage import outlines
from bellman_core.stage.frame import CONTENT, Box, Layer, point
from bellman_core.stage.heading import BASELINE
from bellman_core.stage.motion import Motion, appear, relabel, vanish
from bellman_core.stage.pictures.grid_view import Cells, GridView
from bellman_core.stage.shapes import Shape, bounds, leaves
from bellman_core.stage.text import SMALL, Label, fitted, row, text, width_of
from bellman_core.stage.theme import mix
from bellman_core.stage.view import View
from bellman_core.stage.views import STRETCHES

TITLE_STRIP = 0.6
GUTTER = 2.9
BAR = 0.72


class Seat(NamedTuple):
    view: Box
    title: Box
    is_beside: bool  # the title is left of the view, not above it


def seats(
    problems: Sequence[Problem], box: Box, *, gap: float = 0.4, title_width: float = 2.4
) -> list[Seat]:
    """In a row, a column or a square: whichever gives the cells most room."""
    count = len(problems)
    plans = [_seated(box, count, count, gap, 0)]
    for across in (1, 2) if count > 2 else (1,):
        plans += [_seated(box, count, across, 0.4, beside) for beside in (title_width, 0)]
    return max(plans, key=lambda plan: math.prod(map(_room, problems, plan)))


def pair_with_gutter(problems: Sequence[Problem]) -> tuple[list[Seat], Box | None]:
    """Seats in the frame, and the room between two of them if their cells can spare it."""
    plain, parted = seats(problems, CONTENT), _seated(CONTENT, len(problems), 2, GUTTER, 0)
    if len(problems) == 2 and all(problem.grid for problem in problems):
        best = min(map(_room, problems, plain))
        if min(map(_room, problems, parted)) >= min(best, 1.1):
            return parted, Box.around(CONTENT.center, GUTTER - 0.3, CONTENT.height)
    return plain, None


def _seated(box: Box, count: int, across: int, gap: float, title_width: float) -> list[Seat]:
    strips = box.rows(-(-count // across), 0.2)
    cells = [cell for strip in strips for cell in strip.columns(across, gap)][:count]
    cuts = [c.cut_left(title_width, 0.1) if title_width else c.cut_top(TITLE_STRIP) for c in cells]
    return [Seat(view, title, bool(title_width)) for title, view in cuts]


def _room(problem: Problem, seat: Seat) -> float:
    if problem.grid is None:
        return min(seat.view.height, seat.view.width / 1.5) / 4
    cells = Cells(problem.grid, seat.view, STRETCHES[-1])
    return min(cells.height, cells.width / 1.3)


def _span(view: View, seat: Seat) -> Box:
    """What a title lines up with: the cells, unless they are too narrow to carry it."""
    span = view.cells.box if isinstance(view, GridView) else seat.view
    if span.width < 4.4 and not seat.is_beside:
        return Box.around(span.center, min(4.4, seat.view.width), span.height)
    return span


def named(view: View, seat: Seat, name: Piece, taken: float = 0) -> Label:
    """A view's name. Above the view, it leaves `taken` free at the right."""
    span = _span(view, seat)
    if seat.is_beside:
        label = fitted(name.text, seat.title.width, 0.48, name.role)
        return label.at(span.left - 0.2, seat.title.y + (0.1 if taken else -0.16), "right")
    label = fitted(name.text, span.width - taken, 0.48, name.role)
    return label.at(span.left + 0.05, span.top + 0.14, "left")


def settings_label(pieces: Sequence[Piece]) -> Label:
    """For the heading's right-hand end, in place of one problem's parameters."""
    return row(pieces or [Piece("")], 0.38).at(CONTENT.right, BASELINE, "right")


def slide_off(copy: View, original: View) -> Motion:
    """`copy` starts on top of `original`, hiding it, and slides to its own place."""
    layers = [(leaf, leaf.z_index) for leaf in leaves(copy)]
    way = bounds(original).center - bounds(copy).center
    placed = [leaf.points.copy() for leaf, _ in layers]

    def step(t: float) -> None:
        for (leaf, layer), points in zip(layers, placed, strict=True):
            leaf.points = points + (1 - t) * way
            leaf.z_index = layer + Layer.FLYING * (t < 1)

    return Motion(copy, step)


class Panel(Group):
    """A view that follows a trace. Past the trace's last sweep it stays there."""

    def __init__(self, trace: Trace, view: View, seat: Seat, name: Piece) -> None:
        self.trace, self.view, self._seat = trace, view, seat
        self._spread = Spread(trace)
        self._ring = view.highlight([])
        self._span = _span(view, seat)
        self.name_label, self.counter = self._name(name), self._count(0)
        super().__init__(view, self.name_label, self.counter)

    def _name(self, name: Piece) -> Label:
        taken = width_of(self._status(self.trace.sweeps), SMALL) + 0.3
        return named(self.view, self._seat, name, taken)

    def _status(self, sweep: int) -> str:
        if sweep < self.trace.sweeps:
            return f"sweep {sweep}"
        return f"settled at {self.trace.sweeps}" if self.trace.converged else "not settled"

    def _count(self, sweep: int, hurried: bool = False) -> Label:
        words = "» " * (hurried and sweep < self.trace.sweeps) + self._status(sweep)
        title, span = self._seat.title, self._span
        if self._seat.is_beside:
            label = fitted(words, title.width + 0.3, SMALL, "muted")
            return label.at(span.left - 0.2, title.y - 0.45, "right")
        return text(words, SMALL, "muted").at(span.right - 0.05, span.top + 0.14, "right")

    def values_at(self, sweep: int) -> Floats:
        return np.asarray(self.trace.values[min(sweep, self.trace.sweeps)])

    def rewind(self, name: Piece) -> list[Motion]:
        """Back to sweep 0, under a new name."""
        return [
            self.view.to_values(self.values_at(0)),
            self.view.to_arrows(np.zeros_like(self.view.arrows)),
            relabel(self.counter, self._count(0)),
            relabel(self.name_label, self._name(name)),
        ]

    def to_sweep(self, sweep: int) -> list[Motion]:
        """The ring slides out to the states that get the news."""
        motions = self.drop_ring()
        if sweep > self.trace.sweeps:
            return motions
        view = self.view
        self._ring = view.highlight(self._spread.sources(sweep))
        return [
            *motions,
            appear(self._ring).during(0, 0.15),
            self._ring.slide_to(self._spread.ring(sweep)).during(0.05, 0.6),
            view.to_values(self.values_at(sweep)).during(0.3, 0.75),
            view.to_arrows(self._spread.arrows(sweep)).during(0.5, 0.8),
            relabel(self.counter, self._count(sweep)).during(0, 0.3),
        ]

    def drop_ring(self) -> list[Motion]:
        ring, self._ring = self._ring, self.view.highlight([])
        return [vanish(ring).during(0, 0.2)]

    def hurry_to(self, sweep: int) -> None:
        self.view.set_values(self.values_at(sweep))
        self.counter.rewrite(self._count(sweep, hurried=True))
        if self.view.shows_arrows:
            self.view.set_arrows(self._spread.arrows(min(sweep, self.trace.sweeps)))


class Gauges(Group):
    """One state's value in each world, as bars side by side that follow the sweeps."""

    def __init__(self, title: str, seen: Sequence[Floats], box: Box, say: Format) -> None:
        everything = np.concatenate([np.zeros(1), *seen])
        low, high = everything.min(), everything.max()
        room = box.trimmed(top=2.1, bottom=0.55 if low < 0 else 0.1)
        self._unit = room.height / (high - low or 1)
        self._zero, self._say, self._box = room.bottom - low * self._unit, say, box
        self._columns = box.columns(len(seen))
        self._bars = [Shape(fill="value") for _ in seen]
        self._heights = np.zeros(len(seen))
        tracks = (
            outlines.rectangle(Box.around(point(c.x, room.y), BAR, room.height))
            for c in self._columns
        )
        ends = [point(box.left + 0.1, self._zero), point(box.right - 0.1, self._zero)]
        super().__init__(
            text("value of", SMALL, "muted").at(box.x, box.top - 0.9),
            fitted(title, box.width, SMALL).at(box.x, box.top - 1.3),
            Shape(outlines.joined(tracks), fill=mix("background", "zero", 0.6), layer=Layer.TILE),
            *self._bars,
            Shape(outlines.polyline(ends), stroke="muted", width=1.5),
        )
        self.set_values(self._heights)

    def set_values(self, values: Floats) -> None:
        self._heights = values
        for bar, column, value in zip(self._bars, self._columns, values, strict=True):
            foot, tip = sorted((self._zero, self._zero + value * self._unit))
            bar.points = outlines.rectangle(Box(column.x - BAR / 2, foot, column.x + BAR / 2, tip))

    def to_values(self, values: Floats) -> Motion:
        start = self._heights
        return Motion(self, lambda t: self.set_values(start + (values - start) * t))

    def readings(self) -> list[Label]:
        """The present values in figures, at the ends of their bars."""
        labels = []
        for column, value in zip(self._columns, self._heights, strict=True):
            words, y = self._say(value), self._zero + value * self._unit
            size = float(np.clip((column.width - 0.12) / width_of(words, 1), SMALL, 0.46))
            labels.append(text(words, size).on(point(column.x, y + (-0.28 if value < 0 else 0.28))))
        return labels

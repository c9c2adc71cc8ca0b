"""A grid whose tiles are cut into wedges: an action value for each move."""

from dataclasses import dataclass, replace

import numpy as np
from manim import Group

from bellman_core.errors import BadInput
from bellman_core.explain.direction import Direction
from bellman_core.explain.display import Format, Scale, extremes, occupied
from bellman_core.explain.scores import Scores
from bellman_core.problems.grid import Cell
from bellman_core.problems.mdp import Floats, Ints
from bellman_core.problems.problem import Problem
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Layer, Point, point
from bellman_core.stage.motion import Motion, linear, smooth
from bellman_core.stage.pictures.board import Board, number_room
from bellman_core.stage.pictures.grid_view import WIND_STRIP, Cells
from bellman_core.stage.pictures.heat_map import BAR_STRIP, colour_bar
from bellman_core.stage.shapes import Arrow, Shape
from bellman_core.stage.text import DIGIT_HEIGHT, SMALL, Label, maths, text, width_of
from bellman_core.stage.theme import Colour, ramp

SMALLEST_CELL = 0.17
_DIGITS = DIGIT_HEIGHT * SMALL


@dataclass(frozen=True)
class Cut:
    """How a tile at the origin is shared: in triangles, in halves for two opposite moves, or
    like a keypad once there are diagonals or a stay.
    """

    tile: Box
    steps: tuple[Cell, ...]

    @property
    def is_keypad(self) -> bool:
        return any(abs(down) + abs(right) != 1 for down, right in self.steps)

    @property
    def is_halved(self) -> bool:
        return not self.is_keypad and len({down == 0 for down, _ in self.steps}) == 1

    @property
    def room(self) -> float:
        """The width that a number may take; none, if the tile is too low."""
        if self.tile.height < (1.5 if self.is_keypad else 0.75 if self.is_halved else 1.2):
            return 0
        return self.tile.width / 3 - 0.05 if self.is_keypad else self.tile.width / 2 - 0.09

    def outline(self, step: Cell, radius: float) -> Floats:
        half, out = point(self.tile.right, self.tile.top), point(step[1], -step[0])
        if self.is_keypad:
            key = Box.around(out * half * 2 / 3, self.tile.width / 3, self.tile.height / 3)
            return outlines.rectangle(key, radius / 2)
        side = point(-out[1], out[0])
        turn = np.linspace(0, np.pi / (2 if self.is_halved else 4), 4)[:, None]
        right, left = (
            (out + way) * (half - radius) + radius * (np.cos(turn) * out + np.sin(turn) * way)
            for way in (-side, side)
        )
        inner = [side * half, -side * half] if self.is_halved else [point(0, 0)]
        return outlines.polygons([*right[::-1], *left, *inner])

    def middle(self, step: Cell) -> Point:
        share = 0.5 if self.is_halved else 2 / 3
        return point(step[1] * self.tile.right, -step[0] * self.tile.top) * share

    def number_place(self, step: Cell, widest: float) -> Point:
        if self.is_keypad:
            return self.middle(step) + point(0, 0.1)
        across = self.tile.right - widest / 2 - 0.035 - 0.35 * (self.room - widest)
        return point(step[1] * across, -step[0] * (0.88 * self.tile.top - _DIGITS / 2))

    def arrow_place(self, step: Cell) -> Point:
        """Clear of the number."""
        if self.is_keypad:
            return self.middle(step) - point(0, 0.15)
        if step[0]:
            return point(0, -step[0] * (0.88 * self.tile.top - _DIGITS - 0.12))
        return point(step[1] * (self.tile.right - 0.16), -_DIGITS / 2 - 0.14)


class Wedges(Board):
    """Given state values it shows the `Scores` behind them; `set_q` and `to_q` show any others.

    Make one with `wedges_of`. `say` writes a value in full, and `say_q` as a wedge does.
    """

    def __init__(
        self, problem: Problem, cells: Cells, colour_scale: Scale, say: Format,
        say_q: Format | None, scores: Scores, seen_q: Floats,
    ) -> None:  # fmt: skip
        assert problem.grid is not None
        self.cut = Cut(cells.tile(point(0, 0)), problem.grid.steps)
        self.say_q, self._has_numbers, self._scores = say_q or say, say_q is not None, scores
        self._widest_q = max(width_of(self.say_q(q), SMALL) for q in extremes(seen_q))
        self.wedges: dict[int, Shape] = {}
        self.q_numbers: dict[int, Label] = {}  # by pair; empty where there is no room
        self.q: Floats = np.zeros(len(problem.mdp.pair_state))
        self._painted = self.q + np.nan
        super().__init__(problem, cells, colour_scale, say, seen_q)
        self.letters_start = False

    def _is_cut(self, state: int) -> bool:
        """From a jump cell every move does the same."""
        return not (self.problem.mdp.is_terminal[state] or state in self.grid.jumps)

    def _furnish(self, state: int, cell: Group) -> None:
        super()._furnish(state, cell)
        if state in self.numbers and (self._is_cut(state) or not self._has_numbers):
            cell.remove(self.numbers.pop(state))
        for pair in self.problem.mdp.pairs(state) if self._is_cut(state) else ():
            self.wedges[pair] = Shape(
                self.wedge_outline(pair), fill="zero", stroke="background",
                width=min(2.2, 2 * self.cells.height), layer=Layer.TILE + 0.1,
            )  # fmt: skip
            cell.add(self.wedges[pair])
            if self._has_numbers:
                label = self.q_numbers[pair] = text("0", SMALL).on(self.place_of(pair))
                label.home = self.spot(state)
                cell.add(label)

    def _payoff(self, state: int, number: float, colour: Colour) -> Label:
        fits = number_room(self.cells) > 0
        return super()._payoff(state, number, colour) if fits else text("")

    def _corner_marks(self, state: int) -> list[Label | Shape]:
        if not self._is_cut(state):
            return super()._corner_marks(state)
        corner = self.spot(state).grown(-0.02)
        fold = Shape(outlines.folded_corner(corner, max(0.1, 0.17 * corner.height)), fill="ink")
        return [fold] if state == self.problem.start else []

    def _step(self, pair: int) -> Cell:
        return self.grid.steps[self.problem.mdp.pair_action[pair]]

    def _center(self, pair: int) -> Point:
        return self.center_of(self.problem.mdp.pair_state[pair])

    def wedge_outline(self, pair: int) -> Floats:
        return self.cut.outline(self._step(pair), self.radius) + self._center(pair)

    def place_of(self, pair: int) -> Point:
        """Where the pair's number stands, or would."""
        step = self._step(pair)
        if self._has_numbers:
            return self._center(pair) + self.cut.number_place(step, self._widest_q)
        return self._center(pair) + self.cut.middle(step)

    def highlight_pairs(self, pairs: list[int], colour: Colour = "ink") -> Shape:
        rims = outlines.joined(map(self.wedge_outline, pairs))
        width = float(np.clip(3 * self.cells.height, 1.2, 3.5))
        return Shape(rims, stroke=colour, width=width, layer=Layer.MARK + 0.1)

    def tag(self, state: int, symbol: str) -> Group:
        """A name for a state, as `maths` source, on a badge at its tile's corner, if one fits."""
        tile = self.spot(state)
        taken = self._widest_q * self._has_numbers
        if self.cut.is_keypad or tile.width - taken < 0.8 or not self._is_cut(state):
            return Group()
        at = point(tile.left + 0.14, tile.top - 0.14)
        disc = Shape(
            outlines.circle(at, 0.24), fill="background", stroke="ink", layer=Layer.MARK + 0.15
        )
        return Group(disc, maths(symbol, SMALL).on(at + point(0, 0.02)))

    def arrow_outlines(self, pairs: Ints) -> Floats:
        length = min(0.14, (0.2 if self.cut.is_keypad else 0.24) * self.cut.tile.height)
        place = self.cut.arrow_place if self._has_numbers else self.cut.middle
        marks = []
        for down, right in self.grid.steps:
            at, out = place((down, right)), point(right, -down)
            tip = at + out * length / 2 / (np.linalg.norm(out) or 1)
            dot = outlines.circle(at, 0.45 * length)
            marks.append(outlines.triangles(tip, out, length, 1.3 * length) if out.any() else dot)
        actions = self.problem.mdp.pair_action
        return outlines.joined(
            marks[actions[pair]] + self._center(pair) for pair in pairs if pair in self.wedges
        )

    def clearings(self) -> list[Box]:
        places = map(self.place_of, self.q_numbers)
        own = [Box.around(at, self._widest_q + 0.1, _DIGITS + 0.14) for at in places]
        return super().clearings() + own

    def link(self, start: int, end: int, colour: Colour = "ink", width: float = 5) -> Arrow:
        """Across the border, beside the numbers."""
        if not self._has_numbers:
            return super().link(start, end, colour, width)
        first, last = self.center_of(start), self.center_of(end)
        down, right = np.abs(self.grid.cell_of[start] - self.grid.cell_of[end])
        aside = point(self._widest_q / 2 + 0.2, 0) if down else point(0, -_DIGITS / 2 - 0.2)
        trim = (last - first) * 0.3 / max(down, right, 1)
        way = [first + aside + trim, last + aside - trim]
        return Arrow(way, colour, width=width, head=0.22, avoid=self.clearings())

    def paint(self, values: Floats) -> None:
        """Only the tiles that are whole."""
        whole = [not self._is_cut(state) for state in range(len(values))]
        super().paint(values * whole)

    def _paint_q(self, q: Floats) -> None:
        colours = ramp(self.colour_scale.levels(q))
        for pair in np.flatnonzero(q != self._painted).tolist():
            if pair in self.wedges:
                self.wedges[pair].paint(colours[pair])
        self._painted = q

    def _write_q(self, pair: int, q: float) -> None:
        if (words := self.say_q(q)) != self.q_numbers[pair].wording:
            self.q_numbers[pair].respell(words, self.place_of(pair))

    def set_q(self, q: Floats) -> None:
        self.q = q
        self._paint_q(q)
        for pair in self.q_numbers:
            self._write_q(pair, q[pair])

    def to_q(self, q: Floats, delays: Floats | None = None) -> Motion:
        """As `to_values`, with `delays` by state."""
        waits = np.zeros(len(q)) if delays is None else delays[self.problem.mdp.pair_state]
        started: list[tuple[Floats, list[int]]] = []

        def step(t: float) -> None:
            if not started:
                differing = [p for p in self.q_numbers if self.say_q(self.q[p]) != self.say_q(q[p])]
                started.append((self.q, differing))
                self.q = q
            before, pending = started[0]
            span = 1 - waits.max(initial=0)
            progress = np.clip((t - waits) / span, 0, 1) if t < 1 else np.ones(len(q))
            self._paint_q(before + (q - before) * np.vectorize(smooth, [float])(progress))
            for pair in pending:
                self._write_q(pair, (q if progress[pair] >= 0.5 else before)[pair])
                self.q_numbers[pair].parts[0].set_presence(abs(2 * progress[pair] - 1))

        return Motion(self, step, ease=linear)

    def set_values(self, values: Floats) -> None:
        self.set_q(self._scores.behind(values, self.values, self.q))
        super().set_values(values)

    def to_values(self, values: Floats, delays: Floats | None = None) -> Motion:
        motions = [super().to_values(values, delays)]

        def step(t: float) -> None:
            if len(motions) == 1:
                motions.append(self.to_q(self._scores.behind(values, self.values, self.q), delays))
            for motion in motions:
                motion.interpolate(t)

        return Motion(self, step, ease=linear)


def wedges_of(
    problem: Problem, seen: Floats, box: Box, direction: Direction, scale: Scale | None = None,
    *, seen_q: Floats | None = None,
) -> Wedges:  # fmt: skip
    """As `view_of`. To show action values of your own, give their rows as `seen_q`."""
    grid, mdp, seen = problem.grid, problem.mdp, np.atleast_2d(seen)
    if grid is None:
        raise BadInput(
            f"--grid: action values are wedges of a grid's tiles, and {problem.name} is a table; "
            "try a grid, such as 4x3"
        )
    if Cells(grid, box.trimmed(bottom=BAR_STRIP)).height < SMALLEST_CELL:
        raise BadInput(
            f"--grid: the cells of {problem.name} are too small to cut into action values; "
            "try a smaller grid"
        )
    scores = Scores(mdp, seen, direction)
    rows = scores.sample() if seen_q is None else np.atleast_2d(seen_q)
    written = rows[:, occupied(problem)[mdp.pair_state]]
    scale, say = scale or Scale.of((problem, seen)), Format.of(written, direction.digits)
    choices = [
        (fit, cells)
        for cells in (Cells(grid, box, stretch) for stretch in (1, 1.2, 1.45))
        if (fit := _fitting(say, written, Cut(cells.tile(point(0, 0)), grid.steps).room))
    ]
    if choices:
        fit, cells = max(choices, key=lambda c: (c[0].decimals, not c[0].bare_point))
        view = Wedges(problem, cells, scale, say, fit, scores, written)
    else:
        cells = Cells(grid, box.trimmed(bottom=BAR_STRIP), 1.2)
        view = Wedges(problem, cells, scale, say, None, scores, written)
        below = cells.box.bottom - WIND_STRIP * any(grid.wind) - 0.33
        bar = Box.around(point(box.x, below), min(box.width, max(4.5, cells.box.width)), 0.2)
        view.add(colour_bar(bar, scale, np.append(written, 0)))
    view.set_values(seen[0])
    if seen_q is not None:
        view.set_q(rows[0])
    return view


def _fitting(say: Format, written: Floats, room: float) -> Format | None:
    """With no exponents: an action value may pass close to zero between the rows sampled."""
    fit = say.narrowed(written, lambda words: width_of(words, SMALL) <= room)
    return fit and replace(fit, exponents=np.abs(written).max(initial=0) < 10.0**-fit.decimals)

"""A grid as tiles, each with its number."""

import numpy as np
from manim import Group

from bellman_core.explain.display import Format, Scale, extremes, occupied
from bellman_core.explain.numbers import signed
from bellman_core.problems.mdp import Floats, Ints
from bellman_core.problems.problem import Problem
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Layer, Point, point
from bellman_core.stage.motion import Motion, linear, smooth, within
from bellman_core.stage.pictures.grid_view import Cells, GridView
from bellman_core.stage.shapes import Shape, set_presence
from bellman_core.stage.text import DIGIT_HEIGHT, SMALL, Label, text, width_of
from bellman_core.stage.theme import Colour, ramp


def number_room(cells: Cells) -> float:
    """The width left for a number between a tile's arrows; none, if the tile is too low."""
    taken = 2 * cells.arrow_inset + 2.2 * cells.arrow
    return cells.width - taken if cells.height - taken >= DIGIT_HEIGHT * SMALL else 0


class Board(GridView):
    """Make one with `views.view_of`, which chooses cells and a format that fit each other."""

    def __init__(
        self, problem: Problem, cells: Cells, colour_scale: Scale, say: Format, seen: Floats
    ) -> None:
        super().__init__(problem, cells, colour_scale, say)
        widest = max(width_of(say(value), 1) for value in extremes(seen))
        self.size = max(SMALL, min(0.48, 0.3 * cells.height, 0.92 * number_room(cells) / widest))
        self._widest = widest * self.size
        self.letters_start = (
            0.43 * self.spot(0).height >= DIGIT_HEIGHT * (SMALL + self.size / 2) + 0.05
        )
        self._standing = occupied(problem)
        self.fixed_labels: dict[int, Label] = {}
        self._corner_labels: list[Label] = []
        self._colours = np.zeros((len(self.centers), 3))
        self.tiles: list[Shape] = []
        self.groups: dict[tuple[int, int], Group] = {}
        for (r, c), is_wall in np.ndenumerate(self.grid.state_at < 0):
            center = cells.centers(np.array([r, c]))
            self.groups[r, c] = self._wall(center) if is_wall else Group()
        for state, (r, c) in enumerate(self.grid.cell_of):
            self._furnish(state, self.groups[r, c])
        self.add(*self.groups.values())
        self.add_weather()

    def _wall(self, center: Point) -> Group:
        tile = self.cells.tile(point(0, 0))
        lines = outlines.hatching(tile.grown(-0.06 * tile.height), max(0.16, tile.height / 4.5))
        rim, lines = self.cells.face(center, radius=self.radius), self.cells.laid(lines, center)
        return Group(
            Shape(outlines.joined([rim, lines]), stroke="line", width=1.4, layer=Layer.TILE)
        )

    def _furnish(self, state: int, cell: Group) -> None:
        tile = self.spot(state)
        rim = self.rims([state])
        self.tiles.append(Shape(rim, fill="zero", stroke="line", width=1, layer=Layer.TILE))
        cell.add(self.tiles[-1])
        if not self._standing[state]:
            label = self.fixed_labels[state] = self._payoff(
                state, self.grid.jumps[state].reward, "reward"
            )
        elif self.problem.mdp.is_terminal[state]:
            # Paid on entry, its number is a reward; otherwise it is the terminal's value.
            role = (
                "reward"
                if self.problem.terminal == "entry" and self.grid.terminal_number[state]
                else "ink"
            )
            inner = self.cells.face(tile.center, max(0.045, 0.06 * tile.height), 0.6 * self.radius)
            cell.add(Shape(inner, stroke=role, width=1.8))
            label = self.fixed_labels[state] = self._payoff(
                state, self.grid.terminal_number[state], role
            )
        else:
            label = self.numbers[state] = text("0", self.size).on(tile.center)
        label.home = tile
        cell.add(label, *self._corner_marks(state))

    def _payoff(self, state: int, number: float, colour: Colour) -> Label:
        tile = self.spot(state)
        room = tile.width - max(0.12, 0.2 * tile.height)
        spellings = (
            signed(number),
            signed(number).lstrip("+"),
            self.say(number),
            "+−"[int(number < 0)],
        )
        words = next(
            words for words in spellings if width_of(words, SMALL) <= room or len(words) == 1
        )
        size = max(SMALL, min(0.42 * tile.height, room / width_of(words, 1)))
        return text(words, size, colour).on(tile.center)

    def _corner_marks(self, state: int) -> list[Label | Shape]:
        tile, jump = self.spot(state), self.grid.jumps.get(state)
        is_start = state == self.problem.start
        pad = 0.07 * tile.height
        if not self.letters_start:
            return [self.start_mark(state)] if is_start else []
        marks = []
        if letter := "S" if is_start else self.grid.letters.get(state, ""):
            marks.append(text(letter, SMALL).at(tile.left + pad, tile.bottom + pad, "left"))
        if jump and jump.on == "leave":
            baseline = tile.top - pad - DIGIT_HEIGHT * SMALL
            payoff = text(signed(jump.reward), SMALL, "reward").at(
                tile.left + pad, baseline, "left"
            )
            marks += [payoff] if payoff.advance < tile.width - 2 * pad else []
        for mark in marks:
            mark.home = tile
        self._corner_labels += marks
        return [*marks]

    def arrow_outlines(self, pairs: Ints) -> Floats:
        # From a jump cell every move does the same, and from a cliff none is made.
        states = self.problem.mdp.pair_state[pairs]
        return super().arrow_outlines(pairs[~np.isin(states, list(self.grid.jumps))])

    def paint(self, values: Floats) -> None:
        levels = self.colour_scale.levels(values)
        for state in np.flatnonzero(~self._standing):
            levels[state] = 0.45 * np.sign(self.grid.jumps[int(state)].reward)
        colours = ramp(levels)
        for state in np.flatnonzero((colours != self._colours).any(axis=1)):
            self.tiles[state].paint(colours[state])
        self._colours = colours

    def number_terminal(self, state: int) -> None:
        if state in self.fixed_labels:
            self.numbers[state] = self.fixed_labels.pop(state)
            self.numbers[state].rewrite(text("0", self.size).on(self.center_of(state)))

    def labels(self) -> list[Label]:
        return [*self.numbers.values(), *self.fixed_labels.values(), *self._corner_labels]

    def clearings(self) -> list[Box]:
        pad = float(np.clip(0.1 * self.cells.height, 0.04, 0.16))
        boxes = [
            Box.around(self.centers[s], self._widest, DIGIT_HEIGHT * self.size)
            for s in self.numbers
        ]
        for label in (*self.fixed_labels.values(), *self._corner_labels):
            height = DIGIT_HEIGHT * label.size
            boxes.append(
                Box.around(label.origin + point(label.advance, height) / 2, label.advance, height)
            )
        return [box.grown(0.6 * pad, pad) for box in boxes]

    def copy_of_number(self, state: int, colour: Colour = "ink") -> Label:
        if state in self.fixed_labels:
            words = self.fixed_labels[state].wording
            return text(words, self.size, colour).on(self.center_of(state))
        return super().copy_of_number(state, colour)

    def reveal(self) -> list[Motion]:
        """The cells come in a diagonal wave, and then what is drawn over them."""
        set_presence(self, 0)
        delay = 0.5 / (self.grid.rows + self.grid.cols)
        extras = [m for m in self.submobjects if m not in self.groups.values()]

        def step(t: float) -> None:
            for (r, c), cell in self.groups.items():
                set_presence(cell, smooth(within(t - delay * (r + c), 0, 0.4)))
            for extra in extras:
                set_presence(extra, within(t, 0.7, 1))

        return [Motion(self, step, ease=linear)]

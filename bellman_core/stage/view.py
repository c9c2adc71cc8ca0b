"""What every picture of a problem can do, be it a board, a heat map, a graph or a chart."""

from collections.abc import Iterable

import numpy as np
from manim import Group

from bellman_core.explain.display import Format, Scale
from bellman_core.problems.mdp import Bools, Floats, Ints
from bellman_core.problems.problem import Problem
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Layer, Point
from bellman_core.stage.motion import Motion, appear, fade, linear, smooth
from bellman_core.stage.shapes import Arrow, Shape
from bellman_core.stage.text import SMALL, Label, text
from bellman_core.stage.theme import Colour


class View(Group):
    """Shows a value for each state and an arrow for chosen (state, action) pairs.

    `set_...` acts at once; `to_...` returns the motion that gets there.
    """

    noun = "state"
    """What a caption calls one state of this picture."""
    shows_arrows = True
    letters_start = False  # an S marks it, not a folded corner

    def __init__(self, problem: Problem, colour_scale: Scale, say: Format) -> None:
        super().__init__()
        self.problem, self.colour_scale = problem, colour_scale
        self.say = say  # writes a value as the tiles do
        self.numbers: dict[int, Label] = {}  # empty where there is no room for them
        self.values: Floats = np.zeros(len(problem.mdp.states))
        self.arrows: Bools = np.zeros(len(problem.mdp.pair_state), dtype=bool)
        self._arrows_before = self.arrows
        self._highlights: list[Highlight] = []
        self._kept, self._coming, self._going = (
            Shape(fill="ink", stroke="ink", width=0, is_arrow=True) for _ in range(3)
        )
        self.add(self._kept, self._coming, self._going)

    # Each kind of picture gives these three.

    def spot(self, state: int) -> Box:
        """Where the state is drawn."""
        raise NotImplementedError

    def paint(self, values: Floats) -> None:
        """Colour (or raise) every state for `values`, which may lie between two sweeps."""
        raise NotImplementedError

    def arrow_outlines(self, pairs: Ints) -> Floats:
        """The filled marks that stand for these pairs."""
        raise NotImplementedError

    # And may refine these.

    def reveal(self) -> list[Motion]:
        return [appear(self)]

    def write(self, state: int, value: float) -> None:
        words = self.say(value)
        if words != self.numbers[state].wording:
            self.numbers[state].respell(words, self.center_of(state))

    def rims(self, states: Iterable[int]) -> Floats:
        """An outline round each state. All have as many points, so one can slide to another."""
        return outlines.joined(outlines.rectangle(self.spot(s), 0.1) for s in states)

    def clearings(self) -> list[Box]:
        """The room kept for numbers, which lines must go round."""
        return []

    def link(self, start: int, end: int, colour: Colour = "ink", width: float = 5) -> Arrow:
        """An arrow from one state to another."""
        way = [self.center_of(start), self.center_of(end)]
        return Arrow(way, colour, width=width, avoid=self.clearings())

    def number_terminal(self, state: int) -> None:
        """From now on, write the values given for this terminal in place of its own number."""

    def loop(self, pair: int, colour: Colour = "ink") -> Arrow | None:
        """An arrow for a move that ends where it began, if the picture has a way to draw one."""
        return None

    # The rest is common to all.

    def center_of(self, state: int) -> Point:
        return self.spot(state).center

    def highlight(self, states: Iterable[int], colour: Colour = "ink") -> "Highlight":
        self._highlights.append(Highlight(self, states, colour))
        return self._highlights[-1]

    def follow_states(self) -> None:
        """For a picture whose states move: bring their arrows and highlights along."""
        self._draw_arrows(self._arrows_before, self.arrows)
        for highlight in self._highlights:
            highlight.place()

    def copy_of_number(self, state: int, colour: Colour = "ink") -> Label:
        """The state's present value, on top of its own number, ready to fly."""
        own = self.numbers.get(state)
        words, size = (own.wording, own.size) if own else (self.say(self.values[state]), SMALL)
        return text(words, size, colour).on(self.center_of(state))

    def set_values(self, values: Floats) -> None:
        self.values = values
        self.paint(values)
        for state in self.numbers:
            self.write(state, values[state])

    def to_values(self, values: Floats, delays: Floats | None = None) -> Motion:
        """Colours glide; numbers that differ fade out and in, so each one seen is a true one.

        `delays`, from 0 to under 1 for each state, make some states change later than others.
        """
        waits = np.zeros(len(values)) if delays is None else delays
        before = self.values
        pending: list[int] = []
        started = False

        def step(t: float) -> None:
            nonlocal before, started
            if not started:
                started, before, self.values = True, self.values, values
                pending.extend(
                    s for s in self.numbers if self.say(before[s]) != self.say(values[s])
                )
            progress = np.clip((t - waits) / (1 - waits.max()), 0, 1) if t < 1 else waits * 0 + 1
            self.paint(before + (values - before) * progress * progress * (3 - 2 * progress))
            for state in pending:
                self.write(state, (values if progress[state] >= 0.5 else before)[state])
                self.numbers[state].parts[0].set_presence(abs(2 * progress[state] - 1))

        return Motion(self, step, ease=linear)

    def set_arrows(self, chosen: Bools) -> None:
        if not np.array_equal(chosen, self.arrows):
            self._draw_arrows(chosen, chosen)

    def to_arrows(self, chosen: Bools) -> Motion:
        started = False

        def step(t: float) -> None:
            nonlocal started
            if not started or t == 1:
                started = True
                self._draw_arrows(chosen if t == 1 else self.arrows, chosen)
            self._coming.set_presence(t)
            self._going.set_presence(1 - t)

        return Motion(self, step, ease=smooth)

    def dim_arrows(self) -> Motion:
        return fade(self._kept, 0.55)

    def stress_arrows(self) -> Motion:
        """Every arrow swells and settles."""

        def step(t: float) -> None:
            self._kept.stroke_width = swell * 4 * t * (1 - t)

        swell = float(np.clip(7 * self.spot(0).height, 1, 12))
        return Motion(self, step)

    def _draw_arrows(self, before: Bools, after: Bools) -> None:
        self._arrows_before, self.arrows = before, after
        groups = (after & before, after & ~before, before & ~after)
        for shape, pairs in zip((self._kept, self._coming, self._going), groups, strict=True):
            shape.points = self.arrow_outlines(np.flatnonzero(pairs))


class Highlight(Shape):
    """Outlines round some of a view's states."""

    def __init__(self, view: View, states: Iterable[int], colour: Colour) -> None:
        width = float(np.clip(6 * view.spot(0).height, 1.2, 5.5))
        super().__init__(stroke=colour, width=width, layer=Layer.MARK + 0.1)
        self._rims = view.rims
        self.enclose(states)

    def enclose(self, states: Iterable[int]) -> None:
        self._origins = self._states = list(states)
        self._share = 1.0
        self.place()

    def slide_to(self, states: Iterable[int]) -> Motion:
        """Each outline travels to the state in the same place of the list."""
        targets = list(states)

        def step(t: float) -> None:
            if self._states is not targets:
                self._origins, self._states = self._states, targets
            self._share = t
            self.place()

        return Motion(self, step)

    def place(self) -> None:
        self.points = self._rims(self._states)
        if self._share < 1:
            self.points += (1 - self._share) * (self._rims(self._origins) - self.points)

"""A problem's picture as a learner sees it: its estimates, and where it now stands."""

from dataclasses import replace

import numpy as np
from manim import Group

from bellman_core.errors import BadInput
from bellman_core.explain.direction import Direction
from bellman_core.explain.learner_story import Replay
from bellman_core.solvers.trace import Trace
from bellman_core.stage.frame import Box, Layer
from bellman_core.stage.motion import Motion, linear, smooth
from bellman_core.stage.shapes import Shape
from bellman_core.stage.view import View
from bellman_core.stage.views import view_of
from bellman_core.stage.wedges import Wedges, wedges_of

TRAIL = 6  # how many of the states just left stay outlined


class LearnerBoard:
    """With `--show q` the wedges hold the learner's own action values, never derived ones."""

    def __init__(self, trace: Trace, moments: list[Trace], box: Box, direction: Direction) -> None:
        """`moments` are other estimates that will be shown, between the ends of episodes."""
        rows = np.vstack([trace.values[:1], *(each.values for each in moments), trace.values])
        self.view: View
        if direction.show != "q":
            self.view = view_of(trace.problem, rows, box, replace(direction, show=None))
        elif trace.learned_q is None:
            raise BadInput("--show q: td learns no action values; try --algorithm sarsa")
        else:
            tables = [each.learned_q for each in (*moments, trace) if each.learned_q is not None]
            seen_q = np.vstack([trace.learned_q[:1], *tables])
            self.view = wedges_of(trace.problem, rows, box, direction, seen_q=seen_q)
        self._rim = self.view.highlight([])
        self._trail = Shape(
            stroke="ink", width=0.5 * self._rim.stroke_width, opacity=0.55, layer=Layer.MARK
        )
        self.walker = Group(self._rim, self._trail)

    def place_of(self, state: int, pair: int) -> Box:
        view = self.view
        if isinstance(view, Wedges):
            return Box.around(view.place_of(pair), 0.1, 0.1)
        return view.spot(state)

    def show(self, trace: Trace, row: int) -> None:
        View.set_values(self.view, trace.values[row])
        if isinstance(self.view, Wedges):
            self.view.set_q(trace.q(row))

    def to(self, trace: Trace, row: int) -> list[Motion]:
        wedges = [self.view.to_q(trace.q(row))] if isinstance(self.view, Wedges) else []
        return [View.to_values(self.view, trace.values[row]), *wedges]

    def walk(self, replay: Replay) -> list[Motion]:
        """The outline slides from state to state, and each update lands as it arrives."""
        states, shown = replay.states, -1

        def step(t: float) -> None:
            nonlocal shown
            done, rest = divmod(t * (len(states) - 1), 1)
            at = int(done)
            here, there = (
                self.view.rims([s]) for s in (states[at], states[min(at + 1, len(states) - 1)])
            )
            self._rim.points = (
                here + (there - here) * smooth(rest) if here.shape == there.shape else here
            )
            if at != shown:
                shown = at
                self.show(replay.steps, at)
                behind = states[max(0, at - TRAIL) : at]
                self._trail.points = self.view.rims(sorted(set(behind)))

        return [Motion(self.walker, step, ease=linear), Motion(self.view, lambda _: None)]

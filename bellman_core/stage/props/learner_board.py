"""A problem's picture as a learner sees it: its estimates, and where it now stands."""

from dataclasses import replace

import numpy as np
from manim import Group

from bellman_core.errors import BadInput
from bellman_core.explain.direction import Direction
from bellman_core.explain.display import Format, Scale
from bellman_core.explain.scores import Scores
from bellman_core.explain.stories.learner_story import Replay
from bellman_core.explain.stories.td_step import TdStep
from bellman_core.problems.mdp import Floats
from bellman_core.problems.problem import Problem
from bellman_core.solvers.trace import Trace
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Layer
from bellman_core.stage.motion import Motion, linear
from bellman_core.stage.pictures.graph import Graph, suits_a_graph
from bellman_core.stage.pictures.wedges import Wedges, wedges_of
from bellman_core.stage.shapes import Shape, bounds
from bellman_core.stage.view import View
from bellman_core.stage.views import view_of

TRAIL = 6  # how many of the states just left stay outlined


class _Learned(Scores):
    """Whatever the state values, the action values are the learner's own."""

    def __init__(self, tables: Floats) -> None:
        self._tables = tables
        self.q: Floats = tables[0]

    def behind(self, values: Floats, shown: Floats, shown_scores: Floats) -> Floats:
        return self.q

    def sample(self) -> Floats:
        return self._tables


class LearnerBoard:
    """With `--show q` it holds the learner's own action values, never ones derived by the map."""

    def __init__(self, trace: Trace, moments: list[Trace], box: Box, direction: Direction) -> None:
        """`moments` are other estimates that will be shown, between the ends of episodes."""
        problem = trace.problem
        rows = np.vstack([trace.values, *(each.values for each in moments), trace.values[-1:]])
        self._learned: _Learned | None = None
        self.view: View
        if direction.show != "q":
            self.view = view_of(problem, rows, box, direction)
            if np.abs(rows).max() >= 1:  # a first faint trace of value reads better as ≈0
                self.view.say = replace(self.view.say, exponents=False)
        elif trace.learned_q is None:
            raise BadInput("--show q: td learns no action values; try --algorithm sarsa")
        else:
            self._learned = _Learned(
                np.vstack(
                    [each.learned_q for each in (trace, *moments) if each.learned_q is not None]
                )
            )
            self.view = self._with_q(problem, rows, box, direction, self._learned)
        self._rim, self._trail = self.view.highlight([]), self.view.highlight([], "muted")
        self._trail.stroke_width *= 0.7
        self._trail.z_index = Layer.MARK
        self._dot = Shape(fill="ink", stroke="background", width=3, layer=Layer.FLYING)
        self.walker = Group(self._rim, self._trail, self._dot)

    @staticmethod
    def _with_q(
        problem: Problem, rows: Floats, box: Box, direction: Direction, learned: _Learned
    ) -> View:
        if problem.grid is not None:
            return wedges_of(problem, rows, box, direction, seen_q=learned.sample())
        if not suits_a_graph(problem):
            raise BadInput(f"--show q: {problem.name} is too large to draw with its action values")
        say = Format.of(learned.sample(), direction.digits)
        graph = Graph(problem, box, Scale.of((problem, rows)), say, rows, learned)
        graph.set_values(rows[0])
        return graph

    def place_of(self, step: TdStep) -> Box:
        """Where the estimate that `step` changes is shown, or else its state."""
        if isinstance(self.view, Wedges):
            return Box.around(self.view.place_of(step.pair), 0.1, 0.1)
        return self.view.spot(step.state)

    def show(self, trace: Trace, row: int) -> None:
        for motion in self.to(trace, row):
            motion.finish()

    def to(self, trace: Trace, row: int) -> list[Motion]:
        view, values = self.view, trace.values[row]
        if isinstance(view, Wedges):
            return [View.to_values(view, values), view.to_q(trace.q(row))]
        if self._learned is not None:
            self._learned.q = trace.q(row)
        return [view.to_values(values)]

    def walk(self, replay: Replay) -> list[Motion]:
        """The outline slides from state to state, and each update lands as it arrives."""
        states, shown = replay.states, -1
        slides: list[Motion] = []

        def step(t: float) -> None:
            nonlocal shown
            at, rest = divmod(t * (len(states) - 1), 1)
            if at != shown:
                shown = int(at)
                self.show(replay.steps, shown)
                self._trail.enclose(sorted(set(states[max(0, shown - TRAIL) : shown])))
                self._rim.enclose([states[shown]])
                slides[:] = [self._rim.slide_to([s]) for s in states[shown + 1 : shown + 2]]
            for slide in slides:
                slide.interpolate(rest)
            # The dot shows only on the way, so that it hides no number at rest.
            here = bounds(self._rim)
            self._dot.points = outlines.circle(
                here.center, float(np.clip(0.12 * here.height, 0.05, 0.2))
            )
            self._dot.set_presence(min(1, 10 * t, 10 * (1 - t)))

        return [Motion(self.walker, step, ease=linear), Motion(self.view, lambda _: None)]

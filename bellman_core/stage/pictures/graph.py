"""A small table of transitions as a graph: states, a dot for each action, and labelled edges."""

from collections.abc import Iterable, Iterator

import numpy as np
from manim import Group

from bellman_core.explain.display import Format, Scale, extremes
from bellman_core.explain.numbers import trimmed
from bellman_core.explain.scores import Scores
from bellman_core.problems.mdp import Floats, Ints
from bellman_core.problems.problem import Problem
from bellman_core.solvers.backup import action_values
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Layer, Point, point
from bellman_core.stage.motion import Motion, linear, smooth, within
from bellman_core.stage.pictures.graph_labels import LINE_PITCH, Kind, Placed
from bellman_core.stage.pictures.graph_places import Places, as_points
from bellman_core.stage.pictures.graph_plan import plan_of
from bellman_core.stage.pictures.graph_routes import evenly
from bellman_core.stage.shapes import Arrow, Shape, set_presence
from bellman_core.stage.text import SMALL, Label, row, text, width_of
from bellman_core.stage.theme import Colour, ramp
from bellman_core.stage.view import View

MOST_STATES = 12
MOST_OUTCOMES = 160


def suits_a_graph(problem: Problem) -> bool:
    return len(problem.mdp.states) <= MOST_STATES and len(problem.mdp.next_state) <= MOST_OUTCOMES


class Graph(View):
    """A chosen action is its edges, drawn bold. With `scores`, each dot has its action value."""

    def __init__(
        self, problem: Problem, box: Box, colour_scale: Scale, say: Format, seen: Floats,
        scores: Scores | None = None,
    ) -> None:  # fmt: skip
        super().__init__(problem, colour_scale, say)
        mdp = problem.mdp
        padded = Format(say.decimals)
        widest = max(width_of(padded(value), 1) for value in extremes(seen[:, ~mdp.is_terminal]))
        self._scores, self.q, widest_q = scores, np.zeros(len(mdp.pair_state)), None
        if scores is not None:
            widest_q = max(map(say, extremes(scores.sample())), key=width_of)
        self.plan = plan_of(problem, box, widest, widest_q)
        # Lines are finer between small states, and where there are many.
        self._unit = float(
            np.clip(min(self.plan.style.height, 22 / max(1, len(mdp.reward))), 0.55, 1)
        )
        self._fixed_labels: dict[int, Label] = {}
        self.q_numbers: dict[int, Label] = {}
        self._q_places: dict[int, Point] = {}
        self._reward_parts: dict[int, Shape] = {}
        self.discs: list[Shape] = []
        self.states = [self._state(state) for state in range(len(mdp.states))]
        self.actions = [self._action(pair) for pair in range(len(mdp.pair_state))]
        self._bold = [self._bold_outline(pair) for pair in range(len(mdp.pair_state))]
        for (kind, index, _), placed in self.plan.labels.items():
            owners = self.states if kind in ("name", "start") else self.actions
            owners[index].add(*self._written(kind, index, placed))
        self.add(*self.states, *self.actions)

    def _state(self, state: int) -> Group:
        mdp, style, box = self.problem.mdp, self.plan.style, self.spot(state)
        disc = Shape(self._rim(state), fill="zero", stroke="muted", width=1.6, layer=Layer.TILE)
        self.discs.append(disc)
        group = Group(disc)
        if mdp.is_terminal[state]:
            group.add(Shape(self._rim(state, -0.06 * self._unit), stroke="ink", width=1.6))
        if style.holds_name:
            name = text(self.name_of(state), SMALL)
            group.add(name.on(box.center + point(0, 0.08 + 0.14 * box.height)))
        if style.number_size:
            label = text(trimmed(mdp.terminal_value[state]), style.number_size)
            (self._fixed_labels if mdp.is_terminal[state] else self.numbers)[state] = label
            label.home = box
            group.add(label.on(self.center_of(state)))
        return group

    def _action(self, pair: int) -> Group:
        head = 0.16 * self._unit
        lines = outlines.joined(outlines.polyline(as_points(w)) for w in self._shafts(pair, head))
        marks = self._marks(pair, head, 0.065 * self._unit)
        below = Layer.MARK - 0.1
        return Group(
            Shape(lines, stroke="line", width=2.2 * self._unit, layer=below, is_arrow=True),
            Shape(marks, fill="muted", layer=below, is_arrow=True),
        )

    def _shafts(self, pair: int, head: float) -> Iterator[Places]:
        """Up to the arrowheads. In a dense graph, an edge may have to pass behind a state."""
        route = self.plan.routes[pair]
        for whole in (route.stem, *(_short_of(way, 0.7 * head) for way in route.branches.values())):
            way = evenly(whole, 0.08)
            behind = self.plan.nodes.clearance(way) < -0.01
            for run in np.split(np.arange(len(way)), np.flatnonzero(np.diff(behind)) + 1):
                if len(run) > 1 and not behind[run[0]]:
                    yield way[run]

    def _marks(self, pair: int, head: float, dot: float) -> Floats:
        """The action's dot and arrowheads."""
        route = self.plan.routes[pair]
        tips = np.array([way[-1] for way in route.branches.values()])
        bases = np.array([_short_of(way, head)[-1] for way in route.branches.values()])
        heads = outlines.triangles(as_points(tips), as_points(tips - bases + 1e-9), head, head)
        return outlines.joined([heads, outlines.circle(as_points(route.dot), dot)])

    def _bold_outline(self, pair: int) -> Floats:
        head = 0.21 * self._unit
        ribbons = [_ribbon(way, 0.024 * self._unit) for way in self._shafts(pair, head)]
        return outlines.joined([*ribbons, self._marks(pair, head, 0.09 * self._unit)])

    def _written(self, kind: Kind, pair: int, placed: Placed) -> list[Label]:
        labels = []
        for i, pieces in enumerate(placed.wording):
            where = placed.box.center + point(
                0, LINE_PITCH * ((len(placed.wording) - 1) / 2 - i) + 0.03
            )
            labels.append(row(pieces, SMALL).on(where))
            if kind == "q":
                self.q_numbers[pair], self._q_places[pair] = labels[-1], where
            elif pieces[-1].role == "reward":
                self._reward_parts[pair] = labels[-1].parts[-1]
        return labels

    def _rim(self, state: int, beyond: float = 0) -> Floats:
        radius = max(0.01, self.plan.nodes.radii[state] + beyond)
        return outlines.rectangle(self.spot(state).grown(beyond), radius)

    def spot(self, state: int) -> Box:
        return self.plan.nodes.box(state)

    def center_of(self, state: int) -> Point:
        box = self.spot(state)
        return box.center - point(0, (0.1 + 0.07 * box.height) * self.plan.style.holds_name)

    def name_of(self, state: int) -> str:
        return self.plan.style.name(self.problem.mdp, state)

    def reward_of(self, pair: int) -> Shape | Box:
        """Where the action's reward is written; its dot, if there was no room."""
        dot = Box.around(as_points(self.plan.routes[pair].dot), 0.1, 0.1)
        return self._reward_parts.get(pair, dot)

    def rims(self, states: Iterable[int]) -> Floats:
        return outlines.joined(map(self._rim, states))

    def paint(self, values: Floats) -> None:
        for disc, colour in zip(self.discs, ramp(self.colour_scale.levels(values)), strict=True):
            disc.paint(colour)

    def arrow_outlines(self, pairs: Ints) -> Floats:
        return outlines.joined(self._bold[pair] for pair in pairs)

    def clearings(self) -> list[Box]:
        states = [self.spot(state) for state in range(len(self.states))]
        return [*states, *(placed.box.grown(0.11) for placed in self.plan.labels.values())]

    def along_action(
        self, pair: int, landing: int, colour: Colour = "ink", width: float = 5
    ) -> Arrow:
        route = self.plan.routes[pair]
        way = as_points(np.r_[route.stem, route.branches[landing]])
        cores = [
            self.spot(s).grown(-0.3 * radius) for s, radius in enumerate(self.plan.nodes.radii)
        ]
        return Arrow(way, colour, width=width * self._unit, head=0.21 * self._unit, avoid=cores)

    def link(self, start: int, end: int, colour: Colour = "ink", width: float = 5) -> Arrow:
        """Along an edge: that of the best action, of those that make this step."""
        mdp = self.problem.mdp
        ways = [pair for pair in mdp.pairs(start) if end in self.plan.routes[pair].branches]
        if not ways:
            return super().link(start, end, colour, width)
        q = action_values(mdp, self.values)
        return self.along_action(
            max(ways, key=lambda p: (self.arrows[p], q[p])), end, colour, width
        )

    def number_terminal(self, state: int) -> None:
        if state in self._fixed_labels:
            self.numbers[state] = self._fixed_labels.pop(state)

    def loop(self, pair: int, colour: Colour = "ink") -> Arrow:
        return self.along_action(pair, int(self.problem.mdp.pair_state[pair]), colour)

    def copy_of_number(self, state: int, colour: Colour = "ink") -> Label:
        if own := self._fixed_labels.get(state):
            return text(own.wording, own.size, colour).on(self.center_of(state))
        return super().copy_of_number(state, colour)

    def set_values(self, values: Floats) -> None:
        self._write_q(self._take_q(values), 1)
        super().set_values(values)

    def to_values(self, values: Floats, delays: Floats | None = None) -> Motion:
        states = super().to_values(values, delays)
        before: list[Floats] = []

        def step(t: float) -> None:
            if not before:
                before.append(self._take_q(values))
            states.interpolate(t)
            self._write_q(before[0], t)

        return Motion(self, step, ease=linear)

    def _take_q(self, values: Floats) -> Floats:
        """Move on to the action values behind `values`; returns the old ones."""
        before = self.q
        if self._scores is not None:
            self.q = self._scores.behind(values, self.values, before)
        return before

    def _write_q(self, before: Floats, t: float) -> None:
        for pair, label in self.q_numbers.items():
            old, new = self.say(before[pair]), self.say(self.q[pair])
            label.respell(new if t >= 0.5 else old, self._q_places[pair])
            if old != new:
                label.parts[0].set_presence(abs(2 * t - 1))

    def reveal(self) -> list[Motion]:
        """The states come first, then each one's actions."""
        set_presence(self, 0)
        queue = [*self.states, *self.actions]
        extras = [m for m in self.submobjects if m not in queue]

        def step(t: float) -> None:
            for i, group in enumerate(queue):
                set_presence(group, smooth(within(t - 0.65 * i / len(queue), 0, 0.35)))
            for extra in extras:
                set_presence(extra, within(t, 0.7, 1))

        return [Motion(self, step, ease=linear)]


def _short_of(way: Places, length: float) -> Places:
    return way[: max(2, len(way) - round(length / (abs(way[1] - way[0]) or 1)))]


def _ribbon(way: Places, half_width: float) -> Floats:
    """A line as an outline to fill, turning the same way as dots and arrowheads do."""
    left = half_width * 1j * np.exp(1j * np.angle(np.gradient(way)))
    return outlines.polygons(as_points(np.r_[way - left, (way + left)[::-1]]))

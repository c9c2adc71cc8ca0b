"""The plan of a graph in a box: the fullest of several ways to draw it that stays readable."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice

import numpy as np

from bellman_core.explain.captions import shortened
from bellman_core.problems.mdp import MDP, Floats
from bellman_core.problems.problem import Problem
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box
from bellman_core.stage.pictures.graph_labels import NAME_LENGTH, Key, Labeller, Placed, Wish
from bellman_core.stage.pictures.graph_places import (
    Nodes,
    Places,
    as_place,
    as_points,
    given_places,
    lattice_places,
    spread_over,
)
from bellman_core.stage.pictures.graph_routes import Route, routes_of
from bellman_core.stage.text import SMALL, width_of

# Room left round the states for loops and labels: at the sides, below and above.
_MARGINS = (
    (0.5, 0.9, 0.9),
    (0.5, 1.3, 0.35),
    (1.5, 0.9, 0.9),
    (0.05, 1.4, 0.2),
    (0.05, 0.05, 1.1),
    (0.05, 0.3, 0.3),
)


@dataclass(frozen=True)
class Style:
    """How large states are, and what is written in them."""

    height: float
    number_size: float  # 0: colour alone
    holds_name: bool
    least_gap: float

    def name(self, mdp: MDP, state: int) -> str:
        """A bare number would be taken for a value."""
        name = mdp.states[state]
        prefix = ("state " if self.holds_name else "s") * name.isdecimal()
        return shortened(prefix + name, NAME_LENGTH)

    def widths(self, mdp: MDP, number_ems: float) -> Floats:
        pad = 0.3 * self.height
        names = [width_of(self.name(mdp, s), SMALL) for s in range(len(mdp.states))]
        # A name is set high, where a round state is narrow.
        for_names = np.array(names) + np.where(mdp.is_terminal, 0.36, 0.5)
        for_number = np.where(mdp.is_terminal, 0, number_ems * self.number_size + pad)
        return np.asarray(np.maximum(for_names * self.holds_name, for_number).clip(self.height))


STYLES = (
    Style(1.4, 0.48, True, 1.7),
    Style(1.1, 0.38, True, 0.8),
    Style(0.92, SMALL, True, 0.42),
    Style(0.62, SMALL, False, 0.5),
    Style(0.5, SMALL, False, 0.3),
    Style(0.36, 0, False, 0.25),
    Style(0.16, 0, False, -np.inf),
)


@dataclass(frozen=True)
class Plan:
    style: Style
    nodes: Nodes
    routes: list[Route]
    labels: dict[Key, Placed]
    cost: float


@dataclass(frozen=True)
class _Table:
    """A problem, equal to any that differs only in gamma: such ones are planned once."""

    problem: Problem = field(compare=False)
    drawn: tuple[object, ...]


def plan_of(problem: Problem, box: Box, number_ems: float, widest_q: str | None) -> Plan:
    """`number_ems` is the width of the widest value. With `widest_q`, dots get room for theirs."""
    mdp = problem.mdp
    columns = (
        mdp.pair_state,
        mdp.pair_action,
        mdp.outcome_start,
        mdp.next_state,
        mdp.probability,
        mdp.reward,
    )
    drawn = (
        mdp.states,
        mdp.actions,
        problem.start,
        *problem.positions.items(),
        *(c.tobytes() for c in columns),
    )
    return _planned(_Table(problem, drawn), box, number_ems, widest_q)


@lru_cache(maxsize=64)
def _planned(table: _Table, box: Box, number_ems: float, widest_q: str | None) -> Plan:
    problem, mdp = table.problem, table.problem.mdp
    attempts = 12 if len(mdp.next_state) <= 14 else 3 if len(mdp.next_state) <= 30 else 1
    plans: list[Plan] = []
    for style, nodes in islice(_arrangements(problem, box, number_ems), attempts):
        if plans and not style.number_size and style != plans[0].style:
            break  # these say less, and are only for want of room
        routes, crowding = routes_of(mdp, nodes, box)
        labeller = Labeller(mdp, nodes, routes, box)
        wishes = list(_wishes(problem, style, labeller, box, widest_q))
        labels, cost = labeller.grant(wishes, tries=1 + attempts // 3)
        cost += 0.5 * crowding - 6 * style.height - 12 * style.holds_name
        plans.append(Plan(style, nodes, routes, _unless_patchy(labels, mdp), cost))
        if cost < 0 and mdp.deterministic:
            break
    return _centred(min(plans, key=lambda plan: plan.cost), box)


def _unless_patchy(labels: dict[Key, Placed], mdp: MDP) -> dict[Key, Placed]:
    """In a thicket, the few labels that found room would only mislead."""
    if sum(kind == "action" for kind, _, _ in labels) >= 0.7 * len(mdp.pair_state):
        return labels
    return {key: placed for key, placed in labels.items() if key[0] in ("name", "start", "q")}


def _centred(plan: Plan, box: Box) -> Plan:
    lines = [as_points(line) for route in plan.routes for line in route.lines]
    boxes = [
        *map(plan.nodes.box, range(len(plan.nodes.centers))),
        *(p.box for p in plan.labels.values()),
    ]
    step = box.center - Box.of(outlines.joined([*lines, *map(outlines.rectangle, boxes)])).center
    by = as_place(step)
    return replace(
        plan,
        nodes=replace(plan.nodes, centers=plan.nodes.centers + by),
        routes=[
            Route(r.stem + by, {s: way + by for s, way in r.branches.items()}) for r in plan.routes
        ],
        labels={key: replace(p, center=p.center + by) for key, p in plan.labels.items()},
    )


def _arrangements(problem: Problem, box: Box, number_ems: float) -> Iterator[tuple[Style, Nodes]]:
    """Every way that the states fit, from the largest down. Numbers matter more than positions."""
    mdp, given = problem.mdp, given_places(problem)
    for styles in (STYLES[:5], STYLES[5:]):
        for places in (given, None) if given is not None else (None,):
            for style in styles:
                widths = style.widths(mdp, number_ems)
                radii = np.where(mdp.is_terminal, 0.1, 0.5) * style.height
                shape = _lattice(problem, box, widths.max(), style) if places is None else places
                for across, down, up in _MARGINS:
                    unit = min(1, style.height, box.height / 3)
                    left = widths[shape.real == shape.real.min()].max() / 2 + across * unit
                    right = widths[shape.real == shape.real.max()].max() / 2 + across * unit
                    room = box.trimmed(left, down * unit, right, up * unit).grown(
                        0, -style.height / 2
                    )
                    nodes = Nodes(spread_over(shape, room), widths, style.height, radii)
                    fits = min(room.width, room.height) >= 0 or style is STYLES[-1]
                    if fits and nodes.least_gap >= style.least_gap:
                        yield style, nodes


def _lattice(problem: Problem, box: Box, width: float, style: Style) -> Places:
    count = len(problem.mdp.states)

    def gap(rows: int) -> float:
        across, up = box.width / -(-count // rows) - width, box.height / rows - style.height
        return min(across, 1.3 * up, 1.9)

    return lattice_places(problem, max(range(1, count + 1), key=gap))


def _wishes(
    problem: Problem, style: Style, labeller: Labeller, box: Box, widest_q: str | None
) -> Iterator[Wish]:
    mdp = problem.mdp
    if not style.holds_name:
        for state in range(len(mdp.states)):
            yield labeller.beside_state("name", state, style.name(mdp, state), 14)
    if widest_q is not None:
        yield from labeller.at_dots(widest_q)
    if len(mdp.next_state) <= 0.7 * box.width * box.height:
        yield from labeller.along_edges()
    if problem.start is not None and style.holds_name:
        yield labeller.beside_state("start", problem.start, "start", 2)

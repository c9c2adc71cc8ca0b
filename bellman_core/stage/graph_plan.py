"""The plan of a graph in a box: the fullest of several ways to draw it that stays readable."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

import numpy as np

from bellman_core.explain.captions import shortened
from bellman_core.explain.numbers import signed, trimmed
from bellman_core.explain.sums import Piece
from bellman_core.problems.mdp import MDP, Floats
from bellman_core.problems.problem import Problem
from bellman_core.stage.frame import Box
from bellman_core.stage.graph_labels import Labeller, Placed, Wording
from bellman_core.stage.graph_places import (
    Nodes,
    Places,
    given_places,
    lattice_places,
    spread_over,
)
from bellman_core.stage.graph_routes import Route, routes_of
from bellman_core.stage.text import SMALL, width_of

Key = tuple[Literal["action", "chance", "name"], int, int]  # with a pair or a state, and a landing
NAME_LENGTH = 12


@dataclass(frozen=True)
class Style:
    """How large states are, and what is written in them."""

    height: float
    number_size: float  # 0: colour alone
    holds_name: bool
    least_gap: float

    def widths(self, mdp: MDP, number_ems: float) -> Floats:
        pad = 0.3 * self.height
        names = [width_of(shortened(name, NAME_LENGTH), SMALL) for name in mdp.states]
        # A name is set high, where a round state is narrow.
        for_names = np.array(names) + np.where(mdp.is_terminal, 0.36, 0.5)
        for_number = np.where(mdp.is_terminal, 0, number_ems * self.number_size + pad)
        return np.maximum(np.maximum(for_names * self.holds_name, for_number), self.height)


STYLES = (
    Style(1.4, 0.48, True, 1.7),
    Style(1.1, 0.38, True, 0.85),
    Style(0.62, SMALL, False, 0.5),
    Style(0.5, SMALL, False, 0.3),
    Style(0.36, 0, False, 0.25),
    Style(0.16, 0, False, -np.inf),
)


@dataclass
class Plan:
    style: Style
    nodes: Nodes
    routes: list[Route]
    cost: float
    labels: dict[Key, Placed] = field(default_factory=dict)
    dropped: int = 0


@lru_cache(maxsize=16)
def plan_of(problem: Problem, box: Box, number_ems: float, widest_q: str | None) -> Plan:
    """`number_ems` is the width of the widest value. With `widest_q`, dots get room for theirs."""
    mdp = problem.mdp
    attempts = 6 if len(mdp.next_state) <= 14 else 2 if len(mdp.next_state) <= 30 else 1
    plans: list[Plan] = []
    for style, nodes in _arrangements(problem, box, number_ems):
        if plans and (len(plans) == attempts or style.holds_name != plans[0].style.holds_name):
            break
        if plans and not style.holds_name and style != plans[0].style:
            break
        plans.append(Plan(style, nodes, *routes_of(mdp, nodes, box)))
        _label(plans[-1], mdp, box, widest_q)
        if not plans[-1].dropped and len(plans) >= 3:
            break
    return min(plans, key=lambda plan: plan.cost + 4 * plan.dropped - 12 * plan.style.height)


def _arrangements(problem: Problem, box: Box, number_ems: float) -> Iterator[tuple[Style, Nodes]]:
    """Every way that the states fit, from the largest down. Numbers matter more than positions."""
    mdp, given = problem.mdp, given_places(problem)
    for styles in (STYLES[:4], STYLES[4:]):
        for places in (given, None) if given is not None else (None,):
            for style in styles:
                widths = style.widths(mdp, number_ems)
                radii = np.where(mdp.is_terminal, 0.1, 0.5) * style.height
                shape = _lattice(problem, box, widths.max(), style) if places is None else places
                for across, up in ((0.5, 0.9), (0.05, 1.05), (0.9, 0.5), (0.05, 0.3)):
                    unit = min(1, style.height, box.height / 3)
                    left = widths[shape.real == shape.real.min()].max() / 2 + across * unit
                    right = widths[shape.real == shape.real.max()].max() / 2 + across * unit
                    room = box.trimmed(left=left, right=right).grown(
                        0, -style.height / 2 - up * unit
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


def _label(plan: Plan, mdp: MDP, box: Box, widest_q: str | None) -> None:
    routes, nodes = plan.routes, plan.nodes
    around = np.exp(1j * (np.arange(24) * np.pi / 12 - np.pi / 2))
    rims = [nodes.rim(state, around) for state in range(len(mdp.states))]
    lines = [line[::-2] for route in routes for line in route.lines]
    labeller = Labeller(
        box,
        np.concatenate([np.zeros(0, complex), *lines]),
        [nodes.box(state) for state in range(len(mdp.states))],
    )

    def place(key: Key, choices: list[list[Wording]], anchors: Places, own: list[Places]) -> None:
        """Later `choices` say less."""
        for wordings in choices:
            if placed := labeller.place(wordings, anchors, np.concatenate(own)):
                plan.labels[key] = placed
                plan.cost += placed.cost
                return
            plan.dropped += 1

    if not plan.style.holds_name:
        for state, name in enumerate(mdp.states):
            wording = [[Piece(shortened(name, NAME_LENGTH))]]
            own = [rims[state], *(line[nodes.distance(state, line) < 0.6] for line in lines)]
            place(("name", state, 0), [[wording]], rims[state][[0, 12, 3, 21, 9, 15, 6, 18]], own)
    if len(routes) * 0.9 > box.width * box.height or len(mdp.next_state) > 60:
        return  # a few labels adrift in a thicket would only mislead
    for pair, route in enumerate(routes):
        line = route.stem[::-1]
        anchors = np.array([route.dot, line[len(line) // 3], line[2 * len(line) // 3]])
        place(("action", pair, 0), _action_wordings(mdp, pair, widest_q), anchors, route.lines)
    for pair, route in enumerate(routes):
        if len(mdp.outcomes(pair)) > 1 and ("action", pair, 0) in plan.labels:
            for landing, line in route.branches.items():
                anchors = line[(len(line) * np.array([0.5, 0.65, 0.35, 0.8, 0.2])).astype(int)]
                place(
                    ("chance", pair, landing), _chance_wordings(mdp, pair, landing), anchors, [line]
                )


def _pays_alike(mdp: MDP, pair: int) -> bool:
    return len({outcome.reward for outcome in mdp.outcomes(pair)}) == 1


def _action_wordings(mdp: MDP, pair: int, widest_q: str | None) -> list[list[Wording]]:
    name = Piece(shortened(mdp.action_name(pair), NAME_LENGTH))
    pay = Piece(signed(mdp.outcomes(pair)[0].reward), "reward")
    full: list[Wording] = [[[name]]]
    if _pays_alike(mdp, pair):
        full = [[[name, Piece(" "), pay]], [[name], [pay]]]
    if widest_q is None:
        return [full, [[[name]]]]
    q = [Piece(widest_q, "value", "q")]
    return [[[*wording, q] for wording in full], [[[name], q]], [[q]]]


def _chance_wordings(mdp: MDP, pair: int, landing: int) -> list[list[Wording]]:
    outcomes = [outcome for outcome in mdp.outcomes(pair) if outcome.next_state == landing]
    chance = Piece(trimmed(sum(outcome.probability for outcome in outcomes), 3), "chance")
    if _pays_alike(mdp, pair):
        return [[[[chance]]]]
    lines = [
        [Piece(trimmed(p, 3), "chance"), Piece(" "), Piece(signed(reward), "reward")]
        for p, _, reward in outcomes
    ]
    return [[lines], [[[chance]]]]

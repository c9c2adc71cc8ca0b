"""The way that each action's edges take between a graph's states.

An action is a stem from its state to a dot, and a branch from there to each state it may reach.
Each in turn takes the least crowded of many arcs; then all choose again, knowing the others.
"""

from dataclasses import dataclass

import numpy as np

from bellman_core.problems.mdp import MDP, Floats, Ints
from bellman_core.stage.frame import Box
from bellman_core.stage.pictures.graph_places import Nodes, Places

_SAMPLES = 25
_CELL = 0.07
_TURNS = np.array([0, 0.3, -0.3, 0.55, -0.55, 0.85, -0.85, 1.15, -1.15, 1.45, -1.45]) + 1e-4
_HEADINGS = np.exp(1j * (np.pi / 2 + np.arange(16) * np.pi / 8))
_FREE, _OUTSIDE = -1, -2
_BARRED = 40  # the cost of a unit of line through a state, or out of the box
_HALO = np.array([complex(x, y) for x in (-0.9, -0.45, 0, 0.45, 0.9) for y in (-0.45, 0, 0.45)])


@dataclass(frozen=True)
class Route:
    stem: Places
    branches: dict[int, Places]  # by the state that each reaches

    @property
    def dot(self) -> complex:
        return complex(self.stem[-1])

    @property
    def lines(self) -> list[Places]:
        return [self.stem, *self.branches.values()]


def routes_of(mdp: MDP, nodes: Nodes, box: Box) -> tuple[list[Route], float]:
    """A route for each pair, and how crowded they are in all."""
    router = _Router(nodes, box)
    count = len(mdp.pair_state)
    landings = [
        list(dict.fromkeys(outcome.next_state for outcome in mdp.outcomes(pair)))
        for pair in range(count)
    ]
    plain_first = sorted(
        range(count), key=lambda p: len(landings[p]) + (mdp.pair_state[p] in landings[p])
    )
    chosen: dict[int, tuple[Route, float]] = {}
    for _ in range(3 if len(mdp.next_state) <= 16 else 2 if len(mdp.next_state) <= 32 else 1):
        for pair in plain_first:
            if pair in chosen:
                router.occupy(chosen[pair][0], -1)
            chosen[pair] = router.best(int(mdp.pair_state[pair]), landings[pair])
            router.occupy(chosen[pair][0], 1)
    return [chosen[pair][0] for pair in range(count)], sum(cost for _, cost in chosen.values())


def evenly(way: Places, step: float) -> Places:
    """The same line, with its points `step` apart."""
    gone = np.r_[0, np.cumsum(np.abs(np.diff(way)))]
    return np.asarray(np.interp(np.linspace(0, gone[-1], 2 + int(gone[-1] / step)), gone, way))


def _arcs(starts: Places, end: complex, samples: int = _SAMPLES) -> Places:
    """[..., turn, sample] circular arcs that set out each of _TURNS to the left of straight."""
    swept = 1 - np.exp(-2j * _TURNS[:, None] * np.linspace(0, 1, samples))
    return np.asarray(
        starts[..., None, None] + (end - starts)[..., None, None] * swept / swept[:, -1:]
    )


class _Router:
    def __init__(self, nodes: Nodes, box: Box) -> None:
        self.nodes, self.area = nodes, box.grown(2 * _CELL)
        x = np.arange(self.area.left, self.area.right, _CELL) + _CELL / 2
        y = np.arange(self.area.bottom, self.area.top, _CELL) + _CELL / 2
        self.shape = len(x), len(y)
        cells = (x[:, None] + 1j * y).ravel()
        distances = np.array([nodes.distance(s, cells) for s in range(len(nodes.centers))])
        self.clearance = distances.min(0)
        margin = min(0.2, 0.3 * nodes.least_gap)
        self.owner = np.where(self.clearance < margin, distances.argmin(0), _FREE)
        inside = box.grown(-0.08).covers(np.stack([cells.real, cells.imag], axis=1))
        self.owner[~inside] = _OUTSIDE
        self.crowd = np.zeros(len(cells))
        self.unit = float(np.clip(nodes.height / 1.1, 0.45, 1))  # small states get small loops
        near = np.arange(-2, 3) * _CELL
        self.brush = (near[:, None] + 1j * near).ravel()

    def cells(self, places: Places) -> Ints:
        i = ((places.real - self.area.left) / _CELL).astype(int).clip(0, self.shape[0] - 1)
        j = ((places.imag - self.area.bottom) / _CELL).astype(int).clip(0, self.shape[1] - 1)
        return np.asarray(i * self.shape[1] + j)

    def occupy(self, route: Route, sign: int) -> None:
        line = np.concatenate([evenly(way, 2 * _CELL) for way in route.lines])[:, None]
        tips = np.array([route.dot, *(way[-1] for way in route.branches.values())])[:, None]
        # Indexing adds once to a cell, however often it is named.
        self.crowd[self.cells(line + self.brush * self.unit)] += sign
        self.crowd[self.cells(line + 2.2 * self.brush * self.unit)] += 0.25 * sign
        self.crowd[self.cells(tips + 1.5 * self.brush * self.unit)] += 2 * sign

    def cost(self, ways: Places, *ends: int) -> Floats:
        cells = self.cells(ways)
        owner = self.owner[cells]
        barred = owner != _FREE
        for end in ends:
            barred &= owner != end
        toll = (self.clearance[cells] > 0) * (0.5 + 3 * self.crowd[cells]) + _BARRED * barred
        return np.asarray(toll.sum(-1) * np.abs(ways[..., 1] - ways[..., 0]))

    def dot_cost(self, dots: Places) -> Floats:
        """A dot wants to be off other lines, with room round it for a label."""
        at, halo = self.cells(dots), self.cells(dots[..., None] + _HALO * self.unit)
        cramped = (self.crowd[halo].clip(0, 1) + (self.owner[halo] != _FREE)).mean(-1)
        return np.asarray(2 * self.crowd[at] + 20 * (self.owner[at] != _FREE) + 2.5 * cramped)

    def best(self, state: int, landings: list[int]) -> tuple[Route, float]:
        others = [landing for landing in landings if landing != state]
        if len(landings) == 1 and others:
            return self._direct(state, others[0])
        stems, backs, costs = (
            self._loops(state, bool(others)) if state in landings else self._stalks(state)
        )
        costs += self.dot_cost(stems[:, -1])
        hopeful = np.argsort(costs, kind="stable")[: max(12, 100 // max(1, len(others)))]
        stems, costs = stems[hopeful], costs[hopeful]
        onward = stems[:, -1] - stems[:, -2]
        branches = {state: backs[hopeful]} if state in landings else {}
        for landing in others:
            arcs = _arcs(stems[:, -1], self.nodes.centers[landing])
            kink = np.abs(np.angle((arcs[..., 1] - arcs[..., 0]) * onward.conj()[:, None]))
            tolls = self.cost(arcs, landing) + 0.3 * np.abs(_TURNS) + 0.25 * kink**2
            tolls += 6 * (kink > 2.3)
            if state in landings:  # the way back needs room for its own label
                beside = np.abs(arcs - branches[state][:, None, _SAMPLES // 2, None]).min(-1)
                tolls += 1.5 * (0.9 * self.unit - beside).clip(0)
            for sibling in branches.values():
                apart = np.abs(arcs[..., 3:12] - sibling[:, None, 3:12])
                tolls += 1.5 * (apart < 0.25 * self.unit).mean(-1)
            branches[landing] = arcs[np.arange(len(arcs)), tolls.argmin(1)]
            costs += tolls.min(1)
        pick = int(costs.round(6).argmin())
        ways = {landing: self._until(landing, branches[landing][pick]) for landing in landings}
        return Route(self._until(state, stems[pick][::-1], 0)[::-1], ways), float(costs[pick])

    def _direct(self, state: int, landing: int) -> tuple[Route, float]:
        centers = self.nodes.centers
        arcs = _arcs(np.asarray(centers[state]), centers[landing], 2 * _SAMPLES + 1)
        costs = self.cost(arcs, state, landing) + 1.2 * np.abs(_TURNS) - 0.01 * _TURNS
        costs += self.dot_cost(arcs[:, _SAMPLES]) * (1 - 0.3 * (np.abs(_TURNS) < 0.1))
        way = self._until(state, self._until(landing, arcs[costs.argmin()])[::-1], 0)[::-1]
        half = max(1, int(0.46 * len(way)))
        return Route(way[: half + 1], {landing: way[half - (half == len(way) - 1) :]}), float(
            costs.min()
        )

    def _loops(self, state: int, forks: bool) -> tuple[Places, Places, Floats]:
        """Circles that leave the state and come back, each cut in two at its dot."""
        rim = self.nodes.rim(state, _HEADINGS)
        stems, backs, costs = [], [], []
        for radius in np.array([0.5, 0.62] if forks else [0.42, 0.52]) * self.unit:
            for clockwise in (1, -1):
                turn = np.exp(-2j * np.pi * clockwise * np.linspace(0, 1, 2 * _SAMPLES - 1))
                ring = rim[:, None] + _HEADINGS[:, None] * radius * (0.62 - turn)
                stems.append(ring[:, :_SAMPLES])
                backs.append(ring[:, _SAMPLES - 1 :])
                askew = 0.25 * (1 - _HEADINGS.imag) + 0.3 * np.abs((_HEADINGS**2).imag)
                askew = askew + 1.5 * _HEADINGS.real**2 if forks else 2.5 * askew
                costs.append(self.cost(ring, state) + askew - 0.01 * clockwise)
        return np.concatenate(stems), np.concatenate(backs), np.concatenate(costs)

    def _stalks(self, state: int) -> tuple[Places, Places, Floats]:
        reach = np.array([0.45, 0.8, 1.2])[:, None] * self.unit
        dots = (self.nodes.rim(state, _HEADINGS) + reach * _HEADINGS).ravel()
        stems = np.linspace(self.nodes.centers[state], dots, _SAMPLES, axis=1)
        return stems, stems[:0], self.cost(stems, state)

    def _until(self, state: int, way: Places, gap: float = 0.04) -> Places:
        """The way, up to where it last enters the state."""
        way = evenly(way, 0.025)
        outside = np.flatnonzero(self.nodes.distance(state, way) > gap)
        return way[: max(2, outside.max(initial=0) + 1)]

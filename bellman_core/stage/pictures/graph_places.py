"""Where a graph's states go. Places in the plane are complex numbers, x + iy."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from bellman_core.problems.mdp import Floats, Ints
from bellman_core.problems.problem import Problem
from bellman_core.stage.frame import Box, Point, point

Places = NDArray[np.complex128]

_RESTARTS = 4
_WIDEST_PITCH = 4.5


def as_points(places: Places | complex) -> Floats:
    plane = np.asarray(places)
    return np.stack([plane.real, plane.imag, np.zeros(plane.shape)], axis=-1)


def as_place(where: Point) -> complex:
    return complex(where[0], where[1])


@dataclass(frozen=True)
class Nodes:
    """Each state as a box with rounded corners."""

    centers: Places
    widths: Floats
    height: float
    radii: Floats

    def box(self, state: int) -> Box:
        center = self.centers[state]
        return Box.around(point(center.real, center.imag), self.widths[state], self.height)

    def distance(self, state: int, places: Places) -> Floats:
        """From the state's rim; negative inside it."""
        offset, radius = places - self.centers[state], self.radii[state]
        x = np.abs(offset.real) - self.widths[state] / 2 + radius
        y = np.abs(offset.imag) - self.height / 2 + radius
        outside = np.hypot(np.maximum(x, 0), np.maximum(y, 0))
        return np.asarray(outside + np.minimum(np.maximum(x, y), 0) - radius)

    def clearance(self, places: Places) -> Floats:
        """From the nearest state's rim."""
        return np.asarray(np.min([self.distance(s, places) for s in range(len(self.centers))], 0))

    def rim(self, state: int, headings: Places) -> Places:
        """Where rays from the state's centre leave it."""
        rays = self.centers[state] + headings[:, None] * np.linspace(0, self.widths[state], 60)
        return np.asarray(rays[np.arange(len(rays)), (self.distance(state, rays) > 0).argmax(1)])

    @property
    def least_gap(self) -> float:
        apart = self.centers[:, None] - self.centers
        across = np.abs(apart.real) - (self.widths[:, None] + self.widths) / 2
        gaps = np.maximum(across, np.abs(apart.imag) - self.height)
        return float(gaps[~np.eye(len(gaps), dtype=bool)].min(initial=np.inf))


def given_places(problem: Problem) -> Places | None:
    """The file's positions, if it has one for every state."""
    count = len(problem.mdp.states)
    if len(problem.positions) < count:
        return None
    return np.array([complex(*problem.positions[s]) for s in range(count)])


def spread_over(places: Places, room: Box) -> Places:
    """Stretched across and up to fill `room`, so long as neighbours stay near each other."""

    def stretched(along: Floats, length: float) -> Floats:
        steps = len(np.unique(along)) - 1
        return _centred(along) * min(max(length, 0), _WIDEST_PITCH * steps)

    x, y = stretched(places.real, room.width), stretched(places.imag, room.height)
    return np.asarray(as_place(room.center) + x + 1j * y)


def _centred(along: Floats) -> Floats:
    """From −½ to ½."""
    return np.asarray((along - (along.min() + along.max()) / 2) / (np.ptp(along) or 1))


@lru_cache(maxsize=32)
def lattice_places(problem: Problem, rows: int) -> Places:
    """States on the points of a lattice, swapped about until edges are short and seldom cross.

    States with a position in the file are drawn towards it.
    """
    count = len(problem.mdp.states)
    cols = -(-count // rows)
    col, row = np.divmod(np.arange(cols * rows), rows)
    slots = col - 1j * row + 0.5 * (row % 2) * (count < cols * rows and rows == 2)
    if len(slots) < 2:
        return np.asarray(slots)
    swaps = np.tile(np.arange(len(slots)), (len(slots) * (len(slots) - 1) // 2, 1))
    for swap, (i, j) in zip(swaps, combinations(range(len(slots)), 2), strict=True):
        swap[[i, j]] = j, i
    edges, shuffler, tried = _edges(problem), np.random.default_rng(0), []
    for restart in range(_RESTARTS):
        order, cost = shuffler.permutation(slots) if restart else slots, np.inf
        while True:
            costs = _tangle(order[swaps][:, :count], edges, problem)
            if costs.min() >= cost - 1e-9:
                break
            order, cost = order[swaps[costs.argmin()]], costs.min()
        tried.append((cost, order[:count]))
    return np.asarray(min(tried, key=lambda attempt: attempt[0])[1])


def _edges(problem: Problem) -> Ints:
    """[2, E] the joined states. Of a dense graph, only the likeliest: the rest cross anyway."""
    mdp = problem.mdp
    weight = np.zeros((len(mdp.states),) * 2)
    np.add.at(weight, (mdp.pair_state[mdp.outcome_pair], mdp.next_state), mdp.probability)
    weight = np.triu(weight + weight.T, 1)
    edges = np.argwhere(weight)
    return edges[np.argsort(-weight[weight > 0], kind="stable")[:22]].T


def _tangle(places: Places, edges: Ints, problem: Problem) -> Floats:
    """[B] how hard each of B arrangements [B, S] is to read."""
    start, chord = places[:, edges[0]], places[:, edges[1]] - places[:, edges[0]]
    # Each state as each edge sees it: the edge runs from 0 to 1.
    seen = (places[:, None] - start[..., None]) / chord[..., None]
    run_over = (np.abs(seen.imag) < 0.13) & (np.abs(seen.real - 0.5) < 0.45)
    side = np.sign(seen.imag.round(6)).astype(np.int8)
    parted = side[..., edges[0]] * side[..., edges[1]] < 0
    crossings = (parted & parted.transpose(0, 2, 1)).sum((1, 2))
    cost = (np.abs(chord) ** 1.5).sum(1) + 2.5 * run_over.sum((1, 2)) + 0.6 * crossings
    first = places[:, problem.start or 0]
    cost += 0.3 * (first.real - first.imag) - 0.1 * places.real[:, problem.mdp.is_terminal].sum(1)
    if problem.positions:
        wanted = np.array(list(problem.positions.values()))
        placed = places[:, list(problem.positions)]
        for axis, along in zip(wanted.T, (placed.real, placed.imag), strict=True):
            cost -= 4 * (along * _centred(axis)).sum(1)
    return np.asarray(cost)

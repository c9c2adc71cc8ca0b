"""A graph's labels: what each may say, and a place for it clear of everything else."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from bellman_core.explain.captions import shortened
from bellman_core.explain.numbers import signed, trimmed
from bellman_core.explain.sums import Piece
from bellman_core.problems.mdp import MDP, Floats
from bellman_core.stage.frame import Box
from bellman_core.stage.pictures.graph_places import Nodes, Places, as_points
from bellman_core.stage.pictures.graph_routes import Route
from bellman_core.stage.text import SMALL, width_of

Wording = Sequence[Sequence[Piece]]
"""Lines of pieces."""
Kind = Literal["name", "start", "action", "reward", "chance", "q"]
Key = tuple[Kind, int, int]  # a state or a pair; and, for a chance, where its branch lands

NAME_LENGTH = 12
LINE_PITCH = 0.37
_LINE_HEIGHT = 0.33
_CLEARANCE = 0.075
_CIRCLE = np.exp(1j * np.arange(48) * np.pi / 24)
_AROUND = _CIRCLE[::3]
_BELOW_FIRST = _CIRCLE[[36, 12, 24, 0, 30, 42, 18, 6]]


@dataclass(frozen=True)
class Wish:
    """A label that is wanted beside one of `anchors`, on the lines `own`.

    Earlier anchors and wordings are better. `brief` is said if no full wording fits.
    """

    key: Key
    wordings: list[Wording]
    anchors: Places
    own: Places
    worth: float
    brief: Wording = ()


@dataclass(frozen=True)
class Placed:
    wording: Wording
    center: complex
    half: complex  # from the centre to the top right corner

    @property
    def box(self) -> Box:
        return Box.around(as_points(self.center), 2 * self.half.real, 2 * self.half.imag)


class Labeller:
    def __init__(self, mdp: MDP, nodes: Nodes, routes: list[Route], box: Box) -> None:
        self._mdp, self._nodes, self._routes, self._box = mdp, nodes, routes, box
        states = range(len(mdp.states))
        self._lines = np.concatenate([_CIRCLE[:0], *(way[::-2] for r in routes for way in r.lines)])
        heads = [way[max(0, len(way) - 8)] for route in routes for way in route.branches.values()]
        knobs = np.array([*heads, *(route.dot for route in routes)])[:, None] + 0.07 * _CIRCLE[::6]
        self._solid = np.concatenate([knobs.ravel(), *(nodes.rim(s, _CIRCLE) for s in states)])
        self._cores = [nodes.box(state).grown(-0.3 * nodes.radii[state]) for state in states]
        self._known: dict[tuple[Key, complex], tuple[Places, Floats]] = {}

    def beside_state(self, kind: Kind, state: int, words: str, worth: float) -> Wish:
        nodes, lines = self._nodes, self._lines
        own = np.r_[nodes.rim(state, _CIRCLE), lines[nodes.distance(state, lines) < 0.3]]
        anchors = nodes.rim(state, _BELOW_FIRST)
        return Wish((kind, state, 0), [[[Piece(words, "muted")]]], anchors, own, worth)

    def at_dots(self, widest_q: str) -> Iterator[Wish]:
        for pair, route in enumerate(self._routes):
            wording = [[Piece(widest_q, "value")]]
            yield Wish(("q", pair, 0), [wording], np.array([route.dot]), _whole(route), 16)

    def along_edges(self) -> Iterator[Wish]:
        mdp, rewards, chances = self._mdp, [], []
        for pair, route in enumerate(self._routes):
            outcomes = mdp.outcomes(pair)
            name = Piece(shortened(mdp.action_name(pair), NAME_LENGTH))
            pay = Piece(signed(outcomes[0].reward), "reward")
            pays_alike = len({outcome.reward for outcome in outcomes}) == 1
            near = route.lines if len(outcomes) == 1 else [route.stem]
            anchors = np.array([route.dot, *(line[len(line) // 2] for line in near)])
            if [mdp.states[o.next_state] for o in outcomes] == [mdp.action_name(pair)]:
                # Named after where it leads, which the arrow says already.
                yield Wish(("action", pair, 0), [[[pay]]], anchors, _whole(route), 10)
            elif pays_alike:
                together: list[Wording] = [[[name, Piece(" "), pay]], [[name], [pay]]]
                yield Wish(("action", pair, 0), together, anchors, _whole(route), 10, [[name]])
                rewards.append(Wish(("reward", pair, 0), [[[pay]]], anchors, _whole(route), 10))
            else:
                yield Wish(("action", pair, 0), [[[name]]], anchors, _whole(route), 10)
            for landing, line in route.branches.items() if len(outcomes) > 1 else ():
                wording = [
                    [Piece(trimmed(chance, 3), "chance")]
                    + [Piece(" "), Piece(signed(reward), "reward")] * (not pays_alike)
                    for chance, reached, reward in outcomes
                    if reached == landing
                ]
                stops = (len(line) * np.array([0.5, 0.65, 0.35, 0.8, 0.2])).astype(int)
                chances.append(Wish(("chance", pair, landing), [wording], line[stops], line, 8))
        yield from (*rewards, *chances)

    def grant(self, wishes: list[Wish], tries: int) -> tuple[dict[Key, Placed], float]:
        """As many as fit, and what was lost. Those left out choose first on the next try."""
        results = []
        for _ in range(tries):
            labels, cost, refused = self._in_turn(wishes)
            results.append((labels, cost))
            if not refused:
                break
            # A reward stands alone only if its action's label, placed earlier, left it out.
            wishes = sorted(
                wishes,
                key=lambda w: (w.key[0] != "q", w.key[0] == "reward" or w.key not in refused),
            )
        return min(results, key=lambda result: result[1])

    def _in_turn(self, wishes: list[Wish]) -> tuple[dict[Key, Placed], float, set[Key]]:
        labels: dict[Key, Placed] = {}
        sides: dict[int, complex] = {}
        total, refused = 0.0, set[Key]()
        for wish in wishes:
            kind, pair, _ = wish.key
            action = labels.get(("action", pair, 0))
            if kind == "reward" and action and action.wording[-1][-1].role == "reward":
                continue
            taken = [placed.box.grown(0.18, 0.11) for placed in labels.values()]
            # An action's labels keep to one side of its dots, where they can.
            move = int(self._mdp.pair_action[pair]) if kind == "action" else -1
            side = -1j if kind == "q" else sides.get(move, 0)
            options = [
                (option[0] + 0.25 * rank + 1.0 * (wording is wish.brief), option[1])
                for rank, wording in enumerate([*wish.wordings, wish.brief])
                if wording and (option := self._best_place(wish, wording, taken, side))
            ]
            if options:
                cost, labels[wish.key] = min(options, key=lambda option: option[0])
                total += cost
                if move >= 0:
                    sides[move] = np.exp(1j * np.angle(labels[wish.key].center - wish.anchors[0]))
            else:
                total += wish.worth
                if kind != "start":
                    refused.add(("action", pair, 0) if kind == "reward" else wish.key)
        return labels, total, refused

    def _best_place(
        self, wish: Wish, wording: Wording, taken: list[Box], side: complex
    ) -> tuple[float, Placed] | None:
        width = max(sum(width_of(piece.text, SMALL) for piece in line) for line in wording)
        half = complex(width, _LINE_HEIGHT + LINE_PITCH * (len(wording) - 1)) / 2
        if (wish.key, half) not in self._known:
            self._known[wish.key, half] = self._clear_places(wish, half)
        centers, costs = self._known[wish.key, half]
        heading = np.exp(1j * np.angle(centers - wish.anchors[0]))
        costs = costs + 0.3 * np.abs(side) * np.abs(heading - side)
        free = np.flatnonzero(_misses(centers, half, taken))
        if not free.size:
            return None
        best = free[costs[free].round(6).argmin()]
        return float(costs[best]), Placed(wording, complex(centers[best]), half)

    def _clear_places(self, wish: Wish, half: complex) -> tuple[Places, Floats]:
        """Places off the drawing, and nearer to what the label names than to any other edge."""
        edge = (2.5 * _AROUND.real).clip(-1, 1) * half.real
        edge = edge + 1j * (2.5 * _AROUND.imag).clip(-1, 1) * half.imag
        reach = np.array([0.1, 0.155, 0.25])[:, None]
        centers = (wish.anchors[:, None, None] + edge + reach * _AROUND).ravel()
        costs = 0.2 * np.arange(len(wish.anchors))[:, None, None] + 2 * np.abs(reach - 0.15)
        costs = (
            costs + 0.2 * np.abs((_AROUND**2).imag) - 0.12 * _AROUND.imag - 0.03 * _AROUND.real
        ).ravel()
        free = self._box.grown(-half.real, -half.imag).covers(as_points(centers))
        free &= _misses(centers, half, self._cores)
        centers, costs = centers[free], costs[free]
        free = _distance(centers, half, self._solid) > _CLEARANCE
        centers, costs = centers[free], costs[free]
        mine = _distance(centers, half, wish.own)
        theirs = _distance(centers, half, self._lines[~np.isin(self._lines, wish.own)])
        free = (mine > _CLEARANCE) & (theirs > np.maximum(0.9 * mine, _CLEARANCE))
        dots = np.array([r.dot for r in self._routes if np.abs(wish.own - r.dot).min() > 0.06])
        costs = costs + 1.5 * (0.8 - _distance(centers, half, dots)).clip(0)
        if wish.key[0] == "name":  # plainly this state's, and not its neighbour's
            away = [self._nodes.distance(s, centers) for s in range(len(self._cores))]
            free &= 1.3 * away.pop(wish.key[1]) < np.min(away, axis=0, initial=np.inf)
        if wish.key[0] == "start":
            free &= theirs > 0.3
        return centers[free], (costs + 3 * (0.4 - theirs).clip(0))[free]


def _whole(route: Route) -> Places:
    return np.concatenate([way[::-2] for way in route.lines])


def _misses(centers: Places, half: complex, boxes: list[Box]) -> np.typing.NDArray[np.bool_]:
    left, bottom, right, top = np.reshape(
        [(b.left, b.bottom, b.right, b.top) for b in boxes], (-1, 4)
    ).T
    low, high = centers[:, None] - half, centers[:, None] + half
    hits = (low.real < right) & (high.real > left) & (low.imag < top) & (high.imag > bottom)
    return np.asarray(~hits.any(1))


def _distance(centers: Places, half: complex, places: Places) -> Floats:
    """From boxes round `centers` to the nearest of `places`, if that is near."""
    if len(centers):
        near = Box.of(as_points(centers)).grown(half.real + 0.8, half.imag + 0.8)
        places = places[near.covers(as_points(places))]
    x = np.maximum(np.abs(centers.real[:, None] - places.real) - half.real, 0)
    y = np.maximum(np.abs(centers.imag[:, None] - places.imag) - half.imag, 0)
    return np.asarray(np.sqrt((x * x + y * y).min(1, initial=1)))

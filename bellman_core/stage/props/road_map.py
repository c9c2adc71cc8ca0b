"""A small table as towns and roads, with a car to drive them."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from manim import Group

from bellman_core.errors import BadInput
from bellman_core.explain.numbers import signed
from bellman_core.problems.mdp import Floats
from bellman_core.problems.problem import Problem
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Layer, Point, point
from bellman_core.stage.motion import Motion, along, appear, draw, during, pop, smooth, staggered
from bellman_core.stage.pictures.graph_places import (
    as_points,
    given_places,
    lattice_places,
    spread_over,
)
from bellman_core.stage.props import usa
from bellman_core.stage.props.scenery import flat
from bellman_core.stage.props.signpost import Tag
from bellman_core.stage.shapes import Shape
from bellman_core.stage.text import SMALL, Label, fitted, text
from bellman_core.stage.theme import Colour, themed

_SAMPLES = 48


class Car(Group):
    """Seen from the side, so it turns about to drive west."""

    def __init__(self, where: Point) -> None:
        body = [(-0.36, 0.07), (0.37, 0.07), (0.37, 0.19), (0.2, 0.23), (0.1, 0.36), (-0.17, 0.36)]
        glass = flat([(-0.2, 0.24), (0.14, 0.24), (0.08, 0.32), (-0.14, 0.32)])
        axles, layer = flat([(-0.2, 0.07), (0.21, 0.07)]), Layer.TEXT + 0.5
        tyres, hubs = (
            outlines.repeated(outlines.circle(point(0, 0), r), axles) for r in (0.08, 0.03)
        )
        shell = outlines.polygons(flat([*body, (-0.27, 0.23), (-0.36, 0.21)]))
        self._shapes = [
            Shape(shell, fill="#E2543E", stroke="background", width=2, layer=layer),
            Shape(outlines.polygons(glass), fill="#D6ECFA", layer=layer),
            Shape(
                tyres, fill="#14171C", stroke=themed("#C6CEDB", "#14171C"), width=1.2, layer=layer
            ),
            Shape(hubs, fill="#C6CEDB", layer=layer),
        ]
        super().__init__(*self._shapes)
        self._drawing = [shape.points - point(0, 0.08) for shape in self._shapes]
        self.park(where, point(1, 0))

    def park(self, where: Point, heading: Point) -> None:
        forward = heading / np.linalg.norm(heading)
        up = point(-forward[1], forward[0]) * (1 if forward[0] >= 0 else -1)
        for shape, points in zip(self._shapes, self._drawing, strict=True):
            shape.points = where + points @ np.array([forward, up, (0, 0, 0)])


class RoadMap:
    """Positions that are all longitudes and latitudes within the USA get its outline.

    `values` are the words that each town will show in the end, so that room is kept for them.
    """

    def __init__(self, problem: Problem, box: Box, values: Sequence[str]) -> None:
        self._box, self._problem, mdp = box, problem, problem.mdp
        self.towns, self.land = _survey(problem, box)
        self.ways = list(self._ways())
        self.roads = [
            Shape(outlines.polyline(way), stroke="line", width=3.5, layer=Layer.TILE)
            for way in self.ways
        ]
        self.values = [
            _value_tag(words, town) for words, town in zip(values, self.towns, strict=True)
        ]
        self._taken: list[Box] = []
        for tag in self.values:
            self._claim([tag.box])
        self.tolls = [self._toll(*road) for road in zip(self.ways, mdp.reward, strict=True)]
        self.names = [self._name(state) for state in range(len(mdp.states))]
        self.dots = [
            Shape(outlines.circle(town, 0.09), fill="ink", stroke="background", layer=Layer.MARK)
            for town in self.towns
        ]
        self.one_way = Shape(
            outlines.joined(map(_chevron, self.ways)), fill="muted", layer=Layer.TILE
        )
        self.car = Car(self.towns[problem.start or 0])
        self.picture = Group(
            self.land, *self.roads, self.one_way, *self.tolls, *self.names, *self.dots, self.car
        )

    def _ways(self) -> Iterable[Floats]:
        """Roads between the same two towns bend apart, as do those that would pass over a third."""
        mdp, seen = self._problem.mdp, Counter[tuple[int, int]]()
        links = list(zip(mdp.pair_state.tolist(), mdp.next_state.tolist(), strict=True))
        for a, b in links:
            start, end, nth = self.towns[a], self.towns[b], seen[a, b]
            seen[a, b] += 1
            if a == b:
                turn, radius = np.linspace(0, 2 * np.pi, _SAMPLES), 0.48 + 0.3 * nth
                yield start + radius * np.stack([-np.sin(turn), 1 - np.cos(turn), 0 * turn], 1)
                continue
            others = np.delete(self.towns, [a, b], axis=0)
            gaps = np.linalg.norm(outlines.bend(start, end)[:, None] - others, axis=2)
            bulge = -0.9 if gaps.min(initial=1) < 0.25 else -0.32 * ((b, a) in links)
            yield outlines.bend(start, end, bulge - 0.55 * nth, _SAMPLES)

    def _claim(self, places: Sequence[Box]) -> int:
        """Take the first of `places` that is free."""
        for i, place in enumerate(places):
            if self._box.grown(0.05).holds(place) and not any(map(place.overlaps, self._taken)):
                self._taken.append(place.grown(-0.03))
                return i
        raise BadInput(
            f"--grid: the map of {self._problem.name} is too crowded to label; "
            "spread its [positions] out, or use fewer --digits"
        )

    def _toll(self, way: Floats, reward: float) -> Tag:
        label = text(signed(reward), SMALL, "reward")
        spots = [along(way, share) for share in (0.5, 0.44, 0.56, 0.38, 0.62, 0.3, 0.7)]
        spots += [spots[0] + point(0, rise) for rise in (0.25, -0.25, 0.42, -0.42)]
        free = self._claim([Box.around(spot, label.advance + 0.16, 0.4) for spot in spots])
        return Tag(label, spots[free])

    def _name(self, state: int) -> Label:
        """Beside the town, on the side with the least road."""
        label, town = fitted(self._problem.mdp.states[state], 1.95, SMALL), self.values[state].box
        across, up = (town.width + label.advance) / 2 + 0.1, 0.45
        shifts = (0, 0.15, -0.15, 0.3, -0.3, 0.45, -0.45, 0.6, -0.6)
        offsets = [(x * across, y * up) for y in (-1, 1, -1.3, 1.3, -1.7, 1.7) for x in shifts]
        offsets += [(across, 0), (-across, 0)]
        places = [Box.around(town.center + point(*o), label.advance + 0.14, 0.4) for o in offsets]
        roads = np.concatenate(self.ways)
        places.sort(
            key=lambda place: (
                place.covers(roads).sum() + 40 * max(0, abs(place.y - town.y) - up - 0.01)
            )
        )
        return label.on(places[self._claim(places)].center)

    def unfold(self) -> list[Motion]:
        towns = [Group(dot, name) for dot, name in zip(self.dots, self.names, strict=True)]
        return [
            appear(self.land).during(0, 0.2),
            *during(0.1, 0.5, staggered(map(appear, towns))),
            *during(0.3, 0.85, staggered(map(draw, self.roads))),
            *during(0.5, 1, staggered(map(pop, self.tolls))),
            *during(0.8, 1, map(appear, (self.one_way, self.car))),
        ]

    def route(self, pairs: Sequence[int], colour: Colour, width: float = 9) -> Shape:
        curves = outlines.joined(outlines.polyline(self.ways[pair]) for pair in pairs)
        return Shape(curves, stroke=colour, width=width, layer=Layer.TILE + 0.5)

    def drive(self, pairs: Sequence[int]) -> Motion:
        """The car keeps pace with `draw` of the same route, and comes to rest level."""
        way = np.concatenate([self.ways[pair] for pair in pairs])

        def step(t: float) -> None:
            heading = along(way, min(1, t + 0.03)) - along(way, max(0, t - 0.03))
            tilt = smooth(min(1, 12 * t, 12 * (1 - t)))
            self.car.park(along(way, t), heading * (1, tilt, 0) + point(1e-9, 0))

        return Motion(self.car, step)


def _chevron(way: Floats) -> Floats:
    """Which way the road runs, marked a little before its end."""
    tip = np.flatnonzero(np.linalg.norm(way - way[-1], axis=1) > 0.22).max(initial=1)
    return outlines.triangles(way[tip], way[tip] - way[tip - 1] + 1e-9, 0.2, 0.19)


def _value_tag(words: str, town: Point) -> Tag:
    tag = Tag(text(words, SMALL, "value"), town, Layer.MARK + 0.2)
    tag.add(Shape(tag.ground.points, stroke="value", width=2, layer=Layer.MARK + 0.3))
    return tag


def _survey(problem: Problem, box: Box) -> tuple[Floats, Shape]:
    """Where the towns are in `box`, and the land under them."""
    given = given_places(problem)
    places = as_points(lattice_places(problem, 2) if given is None else given)
    if usa.EXTENT.covers(places).all():
        border, room = usa.projected(usa.BORDER), box.grown(-0.05)
        extent = Box.of(border)
        scale = min(room.width / extent.width, room.height / extent.height)
        coast = outlines.polygons((border - extent.center) * scale + box.center)
        towns = (usa.projected(places[:, :2]) - extent.center) * scale + box.center
    else:
        coast = outlines.rectangle(box, 0.22)
        towns = as_points(spread_over(places[:, 0] + 1j * places[:, 1], box.grown(-0.9, -1.35)))
    land, shore = themed("#1B2C2B", "#EAF1DF"), themed("#4C6E66", "#8FA77F")
    return towns, Shape(coast, fill=land, stroke=shore, width=2, layer=Layer.SCENERY)

"""The card before a chapter: the lecture is a trail, and the hiker steps up to the next post."""

from typing import Any

import numpy as np
from manim import Group

from bellman_core.explain.captions import Remark, two_lines
from bellman_core.explain.direction import Direction
from bellman_core.problems.mdp import Floats
from bellman_core.stage.frame import CONTENT, Box, Layer, Point, point
from bellman_core.stage.lesson import Lesson
from bellman_core.stage.motion import (
    Motion,
    appear,
    arrive,
    draw,
    pop,
    recolour,
    staggered,
    vanish,
)
from bellman_core.stage.props.scenery import SUMMIT, TRAILHEAD, footpath, mountain, trail_stops
from bellman_core.stage.props.signpost import Flag, Hiker, signpost_outline
from bellman_core.stage.shapes import Shape, bounds
from bellman_core.stage.text import SMALL, Label, fitted, text

POSTS = 14  # on one mountain; a longer lecture climbs several
_TITLE = Box(-6.1, 1.5, 2.1, 2.8)
_LOW, _HIGH = 0.47, 1.3  # a board's height over the trail; the higher clears the hiker's hat
_STEPS = 360
_APPROACH = 30


class _Post(Group):
    def __init__(self, foot: Point, number: int, colour: str) -> None:
        self.foot = foot
        self.pole, self.plank = self._woodwork(_LOW)
        self.number = text(str(number), SMALL, colour)
        self.number.parts[0].z_index = Layer.TILE + 0.2  # the hiker passes in front
        super().__init__(self.pole, self.plank, self.number)
        self.stand(_LOW)

    def _woodwork(self, height: float) -> list[Shape]:
        board = Box.around(self.foot + point(0, height), 0.58, 0.42)
        return signpost_outline(self.foot, board, points_on=False)

    def stand(self, height: float) -> None:
        self.pole.points, self.plank.points = (part.points for part in self._woodwork(height))
        self.number.on(self.foot + point(0, height))

    def slide(self, start: float, end: float) -> Motion:
        return Motion(self, lambda t: self.stand(start + (end - start) * t))


def _trail() -> Floats:
    """From the picture's left edge to the summit, always heading right."""
    slope = np.array(trail_stops(_STEPS))
    slope[:, 1] -= 0.11 * np.sin(np.linspace(0, 4 * np.pi, len(slope))) ** 2
    edge = point(CONTENT.left + 0.08, TRAILHEAD[1] - 0.1)
    return np.concatenate([np.linspace(edge, TRAILHEAD, _APPROACH, endpoint=False), slope])


def _in_the_sky(words: str) -> list[Label]:
    first, second = two_lines(" ".join(words.split()))
    if not second:
        return [fitted(first, _TITLE.width, 0.86).at(_TITLE.left, 1.92, "left")]
    size = min(fitted(line, _TITLE.width - 1, 0.52).size for line in (first, second))
    return [
        fitted(line, _TITLE.width - 1, size).at(_TITLE.left, baseline, "left")
        for line, baseline in ((first, 2.28), (second, 1.68))
    ]


class ChapterCard(Lesson):
    """The direction's title is the lecture's. `intro` is what it says, a beat for each item."""

    def __init__(
        self,
        direction: Direction,
        title: str,
        intro: tuple[str, ...],
        number: int,
        count: int,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self.direction, self.title, self.intro = direction, title, intro
        self.first = number - (number - 1) % POSTS
        self.here, self.count = number - self.first, min(POSTS, count - self.first + 1)

    def construct(self) -> None:
        way = _trail()
        # The hiker starts at stop 0, short of the first post; the last post is at the summit.
        stops = [10, *(_APPROACH + np.linspace(_STEPS, 0, self.count)[::-1].astype(int))]
        posts = [
            _Post(way[stop], self.first + index, "value" if index < self.here else "muted")
            for index, stop in enumerate(stops[1:])
        ]
        leg = way[stops[self.here] : stops[self.here + 1] + 1]
        hiker, flag = Hiker(leg[0]), Flag(SUMMIT + point(0.55, 0), 1.3)
        path = footpath(way)
        scenery = mountain([bounds(post).grown(0.05) for post in posts], way)
        self.add(scenery, *path, flag, *posts, hiker)

        self.head("")
        if self.first + self.here == 1:
            with self.beat("lecture", "", hold=1.2):
                sky = _in_the_sky(self.direction.title or "")
                heading = self.heading.title.twin()
                self.heading.title.rewrite(text(""))
                self.add(*sky)
                laying = [draw(line).during(0, 0.85) for line in path]
                self.play(laying, staggered(map(pop, posts), 0.2), flag.wave(), run_time=1.6)
            opening = [*(vanish(line).during(0, 0.2) for line in sky)]
            opening.append(arrive(heading, bounds(_TITLE), 0).during(0.15, 0.5))
        elif self.here:
            posts[self.here - 1].stand(_HIGH)
            opening = [posts[self.here - 1].slide(_HIGH, _LOW).during(0.3, 0.7)]
        else:
            opening = []

        first, *rest = self.intro or ("",)
        with self.beat("card", _literal(first), nth=1, hold=1):
            post = posts[self.here]
            self.play(
                opening,
                hiker.hike(leg).during(0, 0.8),
                post.slide(_LOW, _HIGH).during(0.1, 0.55),
                recolour(post.number, "ink").during(0.55, 0.8),
                [appear(line).during(0.35, 0.7) for line in _in_the_sky(self.title)],
                flag.wave(),
                run_time=max(1.8, 4 * len(leg) / len(way)),
            )
            ring = Shape(post.plank.points, stroke="ink", width=5)
            self.play(appear(ring), run_time=0.3)
        for nth, sentence in enumerate(rest, 2):
            with self.beat("card", _literal(sentence), nth=nth):
                self.play(flag.wave(), run_time=1.8)


def _literal(words: str) -> Remark:
    return Remark("{words}", {"words": words})

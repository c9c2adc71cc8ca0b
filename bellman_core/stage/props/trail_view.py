"""A trail up the mountain, with a signpost at each stop and a ledger of sums in the sky."""

from collections.abc import Sequence

import numpy as np

from bellman_core.errors import BadInput
from bellman_core.explain.stories.trail import Reading, Trail
from bellman_core.explain.sums import Piece
from bellman_core.problems.mdp import Floats
from bellman_core.stage import outlines
from bellman_core.stage.frame import CONTENT, Box, Layer, point
from bellman_core.stage.motion import (
    Motion,
    along,
    appear,
    arrive,
    draw,
    linear,
    move,
    pop,
    smooth,
    staggered,
    vanish,
    within,
)
from bellman_core.stage.props.scenery import (
    SUMMIT,
    TRAILHEAD,
    footpath,
    mountain,
    trail_stops,
    trail_ways,
)
from bellman_core.stage.props.signpost import SIGN_MARGIN, Flag, Hiker, Signpost, Tag
from bellman_core.stage.shapes import Arrow, bounds, set_presence
from bellman_core.stage.text import SMALL, Label, row, text, width_of

SKY = Box(-6.15, 1.1, 1.1, 2.75)
"""Clear of the mountain and its signs."""
_LEDGER_LINES, _LEDGER_PITCH = 3, 0.6


class TrailView:
    def __init__(self, trail: Trail) -> None:
        count = len(trail.legs)
        stops, ways = trail_stops(count), trail_ways(count)
        width, size, self.unit = _sign_design(trail, stops[1][0] - stops[0][0])
        self.signs = [
            Signpost(stop + point(0, 0.06), name, width, size, is_last=stop is stops[-1])
            for stop, name in zip(stops, trail.names, strict=True)
        ]
        self._leg_size = 0.42 if count <= 4 else SMALL
        self.legs = [
            Tag(self.leg_label(f"{leg} km"), way[len(way) // 2 - 1] + point(0.6, -_drop(way)))
            for leg, way in zip(trail.legs, ways, strict=True)
        ]
        self.trailhead = TRAILHEAD - point(width / 2 + 0.36, 0.06)
        approach = np.linspace(point(CONTENT.left + 0.08, TRAILHEAD[1] - 0.1), TRAILHEAD, 12)
        self.way = np.concatenate([approach, *ways])
        self.path, self.hiker = footpath(self.way), Hiker(self.trailhead)
        self.hiker.set_z_index(Layer.TEXT + 0.3)  # passes in front of the signs
        self.flag = Flag(point(SUMMIT[0] + width / 2 + 0.12, 1.55 - width / 2), 1.2 + width / 2)
        clear = [bounds(sign) for sign in self.signs] + [
            leg.box.grown(0.35, 0) for leg in self.legs
        ]
        self.scenery = mountain([*clear, bounds(self.hiker)], self.way)
        self.ledger: list[Label] = []
        self._name_ems = max(width_of(name, 1) for name in trail.names[:-1])
        lines = [trail.reading(p, discounted=d).line for p in range(count) for d in (False, True)]
        longest = self._name_ems + max(row(line[1:], 1).advance for line in lines)
        in_the_sky = min(sign.plate.left for sign in self.signs if sign.plate.top > SKY.bottom)
        self._ledger_size = min(0.52, (min(SKY.right, in_the_sky - 0.1) - SKY.left) / longest)
        if self._ledger_size < SMALL:
            raise _too_long()

    def leg_label(self, words: str) -> Label:
        return text(words, self._leg_size, "reward")

    def lay_out(self) -> list[Motion]:
        """The path winds up the mountain, and the posts spring up as it passes."""
        stages = [thing for pair in zip(self.signs, self.legs, strict=False) for thing in pair]
        return [
            *(draw(line).during(0, 0.9) for line in self.path),
            *staggered(map(pop, [self.hiker, *stages, self.signs[-1], self.flag]), 0.2),
        ]

    def climb(self) -> Motion:
        """The hiker walks up the trail, and stops beside the last sign."""
        x = self.way[:, 0]
        last = np.flatnonzero(x < self.signs[-1].board.left - 0.3)[-1]
        return self.hiker.hike(self.way[np.argmax(x > self.trailhead[0]) : last])

    def glance(self, post: int) -> Arrow:
        """From a sign to the only one that it reads."""
        here, ahead = self.signs[post], self.signs[post + 1]
        start = point(here.plate.right + 0.08, here.plate.y)
        end = point(ahead.board.left - 0.08, ahead.board.y + 0.05)
        span = end[0] - start[0]
        bulge = min(0.12 * span, 0.25) if len(self.legs) > 1 else -0.3  # under the sums in the sky
        return Arrow(outlines.bend(start, end, bulge), "ink", width=3.5, dashed=span > 1)

    def hovering_sum(self, post: int, reading: Reading) -> Tag:
        pieces = [Piece(reading.leg, "reward"), Piece(" + "), Piece(reading.shrunk, "value")]
        label, plate = row(pieces, 0.48), self.signs[post].plate
        x = max(plate.x, CONTENT.left + 0.2 + label.advance / 2)
        return Tag(label, point(x, plate.top + 0.38), Layer.TEXT + 0.1)

    def carry(self, post: int, reading: Reading, total: Tag, gamma: str | None) -> list[Motion]:
        """The leg and the next sign's number fly into `total`. A `gamma` shrinks the latter."""
        leg, plus, landed = total.label.parts
        start, end = self.signs[post + 1].board.center, bounds(landed).center
        way = outlines.bend(start, end, -0.55 if start[1] < SKY.bottom else 0.1)
        copy = text(reading.copied, 0.62 if gamma else 0.48, "value").on(start)
        copy.parts[0].z_index = Layer.FLYING
        set_presence(copy, 0)

        def fly(t: float) -> None:
            # With a discount it pauses halfway, while it is multiplied.
            halves = smooth(within(t, 0, 0.35)) + smooth(within(t, 0.7, 1))
            shrunk = within(t, 0.42, 0.66) if gamma else 1
            copy.size = 0.48 + 0.14 * (1 - shrunk)
            words = reading.shrunk if shrunk > 0.5 else reading.copied
            copy.respell(words, along(way, halves / 2 if gamma else smooth(t)))
            set_presence(copy, within(t, 0, 0.05) * abs(2 * shrunk - 1))
            landed.set_presence(float(t == 1))

        motions = [
            appear(total.ground).during(0.3, 0.55),
            appear(plus).during(0.3, 0.6),
            arrive(leg, self.legs[post].box).during(0, 0.6),
            Motion(copy, fly, ease=linear, leaving=True),
        ]
        landed.set_presence(0)
        if gamma:
            gate = Tag(
                text(f"× {gamma}", 0.42, "discount"),
                along(way, 0.5) + point(0, 0.52),
                Layer.TEXT + 0.2,
            )
            motions += [pop(gate).during(0.15, 0.35), vanish(gate).during(0.8, 1)]
        return motions

    def enter(self, pieces: Sequence[Piece]) -> tuple[Label, list[Motion]]:
        """A new last line of the ledger, and the motions that make room for it."""
        motions = []
        if len(self.ledger) == _LEDGER_LINES:
            motions.append(vanish(self.ledger.pop(0)))
            motions += [move(m, bounds(m).center + point(0, _LEDGER_PITCH)) for m in self.ledger]
        line = row(pieces, self._ledger_size)
        indent = (self._name_ems - width_of(pieces[0].text, 1)) * line.size
        baseline = SKY.top - 0.42 - _LEDGER_PITCH * len(self.ledger)
        self.ledger.append(line.at(SKY.left + indent, baseline, "left"))
        return line, motions

    def wipe_ledger(self) -> list[Motion]:
        lines, self.ledger = self.ledger, []
        return [vanish(line) for line in lines]


def sky_line(pieces: Sequence[Piece]) -> Label:
    """One line across the sky; a long one runs on as far as the summit's sign."""
    ems = row(pieces, 1).advance
    size = max(SMALL, min(0.6, SKY.width / ems))
    if ems * size > SUMMIT[0] - 1 - SKY.left:
        raise _too_long()
    return row(pieces, size).at(max(SKY.left, SKY.x - 0.6 - ems * size / 2), SKY.y - 0.2, "left")


def _drop(way: Floats) -> float:
    """How far under a leg's middle its tag must hang, to clear the bend."""
    return float(0.34 + min(0.36, 0.4 * (way[-1, 1] - way[0, 1])))


def _sign_design(trail: Trail, spacing: float) -> tuple[float, float, str]:
    """The boards' width, their size of type, and the unit if there is room for it."""
    widest = min(1.75, spacing - 0.14)
    for unit in (" km", ""):
        readings = [*(distance + unit for distance in trail.distances), *trail.values]
        ems = max(width_of(words, 1) for words in readings)
        size = min(0.48, (widest - SIGN_MARGIN) / ems)
        if size >= SMALL:
            return max(1.42, ems * size + SIGN_MARGIN), size, unit
    raise _too_long()


def _too_long() -> BadInput:
    return BadInput(
        "the trail's numbers are too long to draw; use fewer --digits or shorter --legs"
    )

"""An episode as a trail of signposts, and chains that look further and further along it."""

from itertools import pairwise

import numpy as np
from manim import Group, Mobject

from bellman_core.errors import BadInput
from bellman_core.explain.numbers import trimmed
from bellman_core.explain.stories.targets import Targets
from bellman_core.explain.sums import Piece
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Layer, point
from bellman_core.stage.motion import Motion, appear, arrive, draw, during, pop
from bellman_core.stage.props.scenery import footpath, meadow_strip
from bellman_core.stage.props.signpost import SIGN_MARGIN, Hiker, Signpost, Tag, signpost_outline
from bellman_core.stage.shapes import Arrow, Shape
from bellman_core.stage.text import SMALL, Label, maths, row, text, width_of


def _too_long() -> BadInput:
    return BadInput("the episode's numbers are too long to draw; use fewer --digits")


def fitted_sum(pieces: list[Piece], box: Box) -> Label:
    size = min(0.46, box.width / row(pieces, 1).advance)
    if size < SMALL:
        raise _too_long()
    return row(pieces, size).on(box.center)


class EpisodeStrip:
    def __init__(self, targets: Targets, box: Box) -> None:
        readings = [targets.say(estimate) for estimate in targets.estimates]
        ems = max(width_of(words, 1) for words in readings)
        size = min(0.46, (1.7 - SIGN_MARGIN) / ems)
        if size < SMALL:
            raise _too_long()
        level, width = box.bottom + 0.28, max(1.4, ems * size + SIGN_MARGIN)
        xs = np.linspace(box.left + 1.2, box.right - 1.9, targets.steps + 1)
        self.signs = []
        for post, (x, words) in enumerate(zip(xs, readings, strict=True)):
            is_end = post == targets.steps and targets.episode.ended
            sign = Signpost(point(x, level + 0.05), "s", width, size, is_last=is_end)
            sign.title.rewrite(maths(f"s_{post}", 0.4).on(sign.plate.center + point(0, 0.07)))
            sign.number.rewrite(sign.label(words))
            self.signs.append(sign)
        self.rewards = [
            Tag(text(reward, 0.4, "reward"), point((a + b) / 2, level))
            for reward, (a, b) in zip(targets.rewards, pairwise(xs), strict=True)
        ]
        along = np.linspace(box.left + 0.1, box.right - 0.45, 80)
        self._way = np.stack([along, level + 0.04 * np.sin(2.5 * along), 0 * along], axis=1)
        pines = [(a + b) / 2 + dx for a, b in pairwise(xs) for dx in (-0.16, 0.2)]
        self.scenery = Group(meadow_strip(box, level + 0.3, pines), *footpath(self._way))
        self.hiker = Hiker(self._way[2])
        self.hiker.set_z_index(Layer.TEXT + 0.3)  # passes in front of the signs

    def walk(self) -> list[Motion]:
        """Signs and rewards come as the hiker reaches them."""
        first, last = self._way[2, 0], self._way[-2, 0]
        stops: list[tuple[Mobject, float]] = [(sign, sign.board.left) for sign in self.signs]
        stops += [(tag, tag.box.x) for tag in self.rewards]
        shares = [(thing, max(0, (x - first) / (last - first) - 0.05)) for thing, x in stops]
        pops = [pop(thing).during(share, share + 0.1) for thing, share in shares]
        return [self.hiker.hike(self._way[2:-1]), *pops]

    def reach(self, post: int) -> Arrow:
        """From a later sign back to the first, over those between."""
        start, end = (self.signs[i].plate for i in (post, 0))
        ends = point(start.left - 0.06, start.top - 0.1), point(end.right + 0.06, end.top - 0.1)
        t = np.linspace(0, 1, 60)[:, None]
        rise = (1 - np.abs(2 * t - 1) ** (2 * post)) * point(0, 0.28)
        return Arrow(ends[0] + t * (ends[1] - ends[0]) + rise, "value", width=3.5)


class Chain(Group):
    """One n-step return: its rewards along a path, then a small sign, then the result."""

    def __init__(self, targets: Targets, steps: int, box: Box) -> None:
        self.steps, self.box, working = steps, box, targets.chain(steps)
        left, y = box.left + 1.1, box.y + 0.07
        widest = max(width_of(f"= {targets.say(value)}", SMALL) for value in targets.returns)
        longest = targets.chain(targets.steps).pieces
        least = 0.5 + max(width_of(p.text, SMALL) for p in longest if p.role == "reward")
        # The longest chain, with its factor and its sign, reaches across to the results.
        ending = 2 + width_of(targets.say(targets.estimates[-1]), SMALL) + 0.7
        pitch = max(least, (box.right - widest - ending - left) / targets.steps)
        pieces, self.rewards = list(working.pieces), list[Label]()
        for t in range(steps):
            end = 1 + [piece.key for piece in pieces].index(f"reward-{t}")
            self.rewards.append(row(pieces[:end], SMALL).on(point(left + (t + 0.5) * pitch, y)))
            del pieces[:end]
        discount = next(piece for piece in pieces if piece.role == "discount")
        self._factor = row([Piece("+ "), discount, Piece(" ×")], SMALL)
        self._factor.on(point(left + steps * pitch + 0.08, y), "left")
        self.reading = text(targets.say(targets.estimates[steps]), SMALL, "value")
        edge = left + steps * pitch + self._factor.advance + 0.2
        board = Box(edge, y - 0.2, edge + max(0.8, self.reading.advance + 0.36), y + 0.2)
        self.reading.on(board.center - point(0.05, 0))
        floor = box.bottom + 0.02
        self._sign = Group(*signpost_outline(point(board.x, floor), board))
        self._path = footpath(np.array([point(left, floor), point(board.x + 0.2, floor)]), 4)
        result = targets.say(targets.returns[steps - 1])
        self.result = row([Piece(f"{working.sign_for(result)} "), Piece(result)], SMALL)
        self.result.on(point(box.right - widest, y), "left")
        if board.right > box.right - widest:
            raise _too_long()
        dots = np.arange(box.right - widest - 0.25, board.right + 0.15, -0.22)
        leader = outlines.joined(outlines.circle(point(x, y), 0.018) for x in dots)
        self._leader = Shape(leader, fill="muted") if len(dots) > 2 else Shape()
        self._title = maths(f"n = {steps}", SMALL, "muted").on(point(box.left, y), "left")
        written = (self._title, *self.rewards, self._factor, self.reading, self.result)
        super().__init__(*self._path, self._sign, self._leader, *written)

    def weight(self, share: float) -> Group:
        """What this return counts for in a blend: a bar and its number, to its right."""
        y, start = self.box.y + 0.07, self.box.right + 0.3
        bar = Box(start, y - 0.15, start + 1.8 * share, y + 0.15)
        label = text(trimmed(share), SMALL, "chance").on(point(bar.right + 0.12, y), "left")
        return Group(label, Shape(outlines.rectangle(bar), fill="chance"))

    def copy_from(self, strip: EpisodeStrip) -> list[Motion]:
        rewards = [
            arrive(r, tag.box, 0) for r, tag in zip(self.rewards, strip.rewards, strict=False)
        ]
        source = strip.signs[self.steps].board
        return [
            appear(self._title).during(0, 0.2),
            *during(0, 0.6, map(draw, self._path)),
            *during(0.05, 0.6, rewards),
            arrive(Group(self._sign, self.reading), source, 0).during(0.2, 0.8),
            appear(self._factor).during(0.6, 0.8),
            appear(self._leader).during(0.7, 0.9),
            appear(self.result).during(0.8, 1),
        ]

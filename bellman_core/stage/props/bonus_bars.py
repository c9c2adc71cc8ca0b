"""Two values as bars: the state ahead, and the one before it, which adds a reward of its own."""

from manim import Group

from bellman_core.explain.numbers import signed, trimmed
from bellman_core.explain.stories.chain import Bonus, Chain
from bellman_core.explain.sums import Piece, lookahead
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Layer, point
from bellman_core.stage.motion import Motion, appear, arrive, draw, linear, smooth, within
from bellman_core.stage.pictures.graph import Graph
from bellman_core.stage.shapes import Shape
from bellman_core.stage.text import NORMAL, Label, fitted, row, text
from bellman_core.stage.theme import mix


class BonusBars(Group):
    def __init__(self, chain: Chain, bonus: Bonus, graph: Graph, box: Box) -> None:
        values, say = chain.trace.values[-1], chain.say
        ahead, own = float(values[bonus.ahead]), float(values[bonus.state])
        self._sources = graph.spot(bonus.ahead), graph.reward_of(bonus.pair)
        upper, lower, beneath = box.grown(0, -0.1).rows(3, gap=0.16)
        left = box.left + 2.2
        unit = (box.right - 2 - left) / own

        def span(lane: Box, start: float, end: float) -> Box:
            return Box(left + start * unit, lane.bottom, left + end * unit, lane.top)

        whole, kept = span(upper, 0, ahead), span(lower, 0, bonus.carried)
        paid = span(lower, bonus.carried, own)
        self._bar, self._copy = (_bar(whole, "value") for _ in range(2))
        self._dropped, self._kept = (
            outlines.rectangle(b, 0.06) for b in (span(lower, 0, ahead), kept)
        )
        self._gain = Group(
            _bar(paid, "reward"), *_inside(text(signed(bonus.reward), NORMAL, "reward"), paid)
        )
        shrunk = [
            Piece(trimmed(chain.mdp.gamma, 8), "discount"),
            Piece(" × "),
            Piece(say(ahead), "value"),
        ]
        self._shrunk = Group(*_inside(row(shrunk), kept))
        ends = point(whole.right, upper.top), point(whole.right, lower.bottom - 0.1)
        self._mark = Shape(outlines.segments(*ends), stroke="ink", width=1.5, layer=Layer.SCENERY)
        self._names, self._totals = [], []
        for state, bar in ((bonus.ahead, whole), (bonus.state, paid)):
            self._names.append(
                fitted(f"state {chain.name(state)}", 2).on(point(left - 0.25, bar.y), "right")
            )
            self._totals.append(
                text(say(values[state]), NORMAL, "value").on(point(bar.right + 0.2, bar.y), "left")
            )
        self._sum = row(
            lookahead(bonus.reward, chain.mdp.gamma, say(ahead)).equals(say(own), "value")
        )
        self._sum.on(beneath.center)
        super().__init__(
            self._bar,
            self._copy,
            self._gain,
            self._shrunk,
            self._mark,
            self._sum,
            *self._names,
            *self._totals,
        )

    def build(self) -> list[Motion]:
        """The value ahead is copied and discounted; the reward more than makes up the loss."""
        state, reward = self._sources
        whole, dropped, kept = self._copy.points.copy(), self._dropped, self._kept

        def drop_and_shrink(t: float) -> None:
            drop, shrink = smooth(within(t, 0, 0.5)), smooth(within(t, 0.5, 1))
            self._copy.points = whole + drop * (dropped - whole) + shrink * (kept - dropped)

        return [
            appear(self._names[0]).during(0, 0.1),
            appear(self._bar).during(0.05, 0.2),
            arrive(self._totals[0], state).during(0, 0.2),
            appear(self._names[1]).during(0.22, 0.32),
            appear(self._copy).during(0.22, 0.25),
            Motion(self._copy, drop_and_shrink, ease=linear).during(0.22, 0.55),
            draw(self._mark).during(0.3, 0.4),
            appear(self._shrunk).during(0.42, 0.55),
            arrive(self._gain, reward).during(0.6, 0.85),
            appear(self._totals[1]).during(0.85, 1),
            appear(self._sum).during(0.85, 1),
        ]


def _bar(box: Box, role: str) -> Shape:
    fill = mix("background", role, 0.16)
    return Shape(outlines.rectangle(box, 0.06), fill=fill, stroke=role, width=2.5, layer=Layer.TILE)


def _inside(label: Label, box: Box) -> list[Label]:
    return [label.on(box.center)] if label.advance + 0.1 < box.width else []

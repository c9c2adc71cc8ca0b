"""A table too large for a graph: value against state, over a strip of each state's best moves."""

from collections.abc import Iterable

import numpy as np

from bellman_core.explain.axis import Axis
from bellman_core.explain.display import Format, Scale
from bellman_core.problems.mdp import Floats, Ints
from bellman_core.problems.problem import Problem
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Layer, Point, point
from bellman_core.stage.shapes import Arrow, Shape
from bellman_core.stage.text import SMALL, fitted, text, width_of
from bellman_core.stage.theme import Colour, mix
from bellman_core.stage.view import View

_ROW = 0.33  # the height of a named action's row
_GRAIN = 0.03  # marks closer than this are drawn as one
_EARLIER = (1, 2, 3, 4, 8, 16, 32, 64, 256, 1024)


class ValueChart(View):
    """Earlier rows of `seen` stay behind as faint curves. Values that jump about are dots."""

    def __init__(
        self, problem: Problem, box: Box, colour_scale: Scale, say: Format, seen: Floats
    ) -> None:
        super().__init__(problem, colour_scale, say)
        mdp = problem.mdp
        self._painted = self.values
        self._live = np.flatnonzero(~mdp.is_terminal)
        self._axis = Axis.round([0, seen.min(), seen.max()])
        wander = np.abs(np.diff(self._axis.share(seen[-1, self._live]))).sum()
        self._is_curve = bool(wander <= 6)
        self._counts_actions = len(mdp.actions) > 4 and all(map(str.isdecimal, mdp.actions))
        strip_height = 0.23 * box.height if self._counts_actions else _ROW * len(mdp.actions)
        is_roomy = box.height >= 4 and box.width >= _GRAIN * len(mdp.states)
        self.shows_arrows = is_roomy and strip_height <= 0.4 * box.height

        titled = box.height >= 2.4
        inner = box.trimmed(top=0.55 if titled else 0.15, bottom=0.42)
        above = inner.trimmed(bottom=0.05 + (strip_height + 0.6) * self.shows_arrows)
        levels = next(self._axis.tick_choices(int(above.height / 0.5)))
        named_rows = self.shows_arrows and not self._counts_actions
        names = [*levels.values(), *(mdp.actions if named_rows else ()), "state"]
        gutter = min(max(width_of(name, SMALL) for name in names), 0.25 * box.width) + 0.2
        self.plot = above.trimmed(left=gutter, right=0.3)
        self._strip = Box(
            self.plot.left, inner.bottom, self.plot.right, inner.bottom + strip_height
        )
        self._pitch = self.plot.width / len(mdp.states)
        self._x = self.plot.left + (np.arange(len(mdp.states)) + 0.5) * self._pitch

        self._add_levels(self.plot, {words: float(self._y(v)) for v, words in levels.items()}, box)
        self._add_states(inner.bottom - 0.25, box)
        if titled:
            self.add(
                text("value", SMALL, "value").on(point(self.plot.left, box.top - 0.17), "left")
            )
        if self.shows_arrows:
            self._add_strip(box)

        self._row_of = {hash(values.tobytes()): k for k, values in reversed(list(enumerate(seen)))}
        self._rows_left = {
            k: self._outline(seen[k])
            for k in _EARLIER[: None if self._is_curve else 4]
            if k < len(seen)
        }
        self.earlier, self.now = self._pen(earlier=True), self._pen(earlier=False)
        self._ends = Shape(stroke="ink", width=1.5)
        self.add(self.earlier, self.now, self._ends)

    def _pen(self, earlier: bool) -> Shape:
        colour = mix("background", "value", 0.55 if self._is_curve else 0.3) if earlier else "value"
        layer = Layer.TILE + 0.1 * (not earlier)
        if self._is_curve:
            return Shape(stroke=colour, width=1.8 if earlier else 4, layer=layer)
        return Shape(fill=colour, layer=layer)

    def swatch(self, box: Box, earlier: bool = False) -> Shape:
        """A sample of how values are drawn, for a legend."""
        pen = self._pen(earlier)
        shares = np.array([(-1, -0.5, 0), (-0.3, -0.3, 0), (0.2, 0.3, 0), (1, 0.5, 0)])
        places = box.center + shares * box.width / 2
        pen.points = (
            outlines.polyline(places) if self._is_curve else self._marks(places, 0.08, 0.08)
        )
        return pen

    def _y(self, values: Floats | float) -> Floats:
        return self.plot.bottom + self._axis.share(values) * self.plot.height

    def _add_levels(self, panel: Box, heights: dict[str, float], box: Box) -> None:
        for name, y in heights.items():
            label = fitted(name, panel.left - box.left - 0.15, SMALL, "muted")
            self.add(label.on(point(panel.left - 0.15, y), "right"))
        rules = (
            outlines.segments(point(panel.left, y), point(panel.right, y)) for y in heights.values()
        )
        faint = mix("background", "line", 0.35)
        side = outlines.segments(point(panel.left, panel.bottom), point(panel.left, panel.top))
        self.add(
            Shape(outlines.joined(rules), stroke=faint, width=1.2, layer=Layer.SCENERY),
            Shape(side, stroke="line", width=1.5, layer=Layer.SCENERY),
        )

    def _add_states(self, y: float, box: Box) -> None:
        names = self.problem.mdp.states
        title = text("state", SMALL, "muted").on(point(self.plot.left - 0.15, y), "right")
        edge = self.plot.left - 0.15
        if edge - title.advance >= box.left:
            self.add(title)
        most = int(self.plot.width / (0.9 if names[0].isdecimal() else 1.7))
        for state in map(
            int, next(Axis(0, len(names) - 1, whole=True).widened().tick_choices(most))
        ):
            if state < len(names):
                label = fitted(names[state], 1.5, SMALL, "muted")
                x = min(self._x[state], box.right - label.advance / 2)
                if x - label.advance / 2 > edge + 0.2:
                    edge = x + label.advance / 2
                    self.add(label.on(point(x, y)))

    def _add_strip(self, box: Box) -> None:
        actions, strip = self.problem.mdp.actions, self._strip
        if self._counts_actions:
            sizes = np.array(actions, dtype=float)
            unit = strip.height / max(1, sizes.max())
            self._action_y = strip.bottom + sizes * unit
            axis = Axis(0, max(1, sizes.max()), whole=True)
            ticks = next(axis.tick_choices(int(strip.height / 0.4)))
            heights = {words: strip.bottom + size * unit for size, words in ticks.items()}
        else:
            self._action_y = strip.top - (np.arange(len(actions)) + 0.5) * _ROW
            heights = dict(zip(actions, self._action_y, strict=True))
        self._add_levels(strip, heights, box)
        self.add(text("best move", SMALL).on(point(strip.left, strip.top + 0.25), "left"))

    def _places(self, states: Ints, heights: Floats) -> Floats:
        return np.stack([self._x[states], heights, 0 * heights], axis=1)

    def _marks(self, places: Floats, width: float, height: float) -> Floats:
        coarse = (places[:, :2] / _GRAIN).round() @ (1, 1j)
        mark = outlines.rectangle(Box.around(point(0, 0), width, height))
        return outlines.repeated(mark, places[np.unique(coarse, return_index=True)[1]])

    def _outline(self, values: Floats) -> Floats:
        places = self._places(self._live, self._y(values[self._live]))
        if self._is_curve:
            return outlines.polyline(places[:: 1 + len(places) // 1000])
        side = float(np.clip(0.6 * self._pitch, 0.045, 0.13))
        return self._marks(places, side, side)

    def paint(self, values: Floats) -> None:
        self._painted = values
        self.now.points = self._outline(values)
        self.follow_states()
        ends = np.flatnonzero(self.problem.mdp.is_terminal)
        self._ends.points = self._marks(self._places(ends, self._y(values[ends])), 0.11, 0.11)
        if (row := self._row_of.get(hash(values.tobytes()))) is not None:
            left = (curve for k, curve in self._rows_left.items() if k <= row)
            self.earlier.points = outlines.joined(left)

    def spot(self, state: int) -> Box:
        return Box.around(point(self._x[state], float(self._y(self.values[state]))), 0.2, 0.2)

    def rims(self, states: Iterable[int]) -> Floats:
        chosen = np.fromiter(states, dtype=np.int64)
        ring = outlines.circle(point(0, 0), float(np.clip(self._pitch, 0.045, 0.13)))
        return outlines.repeated(ring, self._places(chosen, self._y(self._painted[chosen])))

    def follow_states(self) -> None:
        """The strip of moves stays where it is."""
        for highlight in self._highlights:
            highlight.place()

    def link(self, start: int, end: int, colour: Colour = "ink", width: float = 5) -> Arrow:
        first: Point = self.center_of(start)
        last: Point = self.center_of(end)
        bulge = 0.2 * float(np.linalg.norm(last - first)) * (1 if last[0] > first[0] else -1)
        plot = self.plot
        bulge = float(np.sign(bulge)) * min(abs(bulge), plot.top - max(first[1], last[1]) + 0.05)
        way = outlines.bend(first, last, bulge)
        way = way.clip((plot.left, plot.bottom, 0), (plot.right, plot.top, 0))
        return Arrow(way, colour, width=0.6 * width, head=0.15)

    def arrow_outlines(self, pairs: Ints) -> Floats:
        """A mark for every best action. Where actions are amounts, a bar up to the least."""
        if not self.shows_arrows:
            return outlines.NOTHING.copy()
        mdp, width = self.problem.mdp, float(np.clip(0.7 * self._pitch, 0.018, 0.2))
        states, heights = mdp.pair_state[pairs], self._action_y[mdp.pair_action[pairs]]
        marks = self._marks(
            self._places(states, heights), width, 0.04 if self._counts_actions else 0.18
        )
        if not self._counts_actions:
            return marks
        least = np.full(len(self._x), np.inf)
        np.minimum.at(least, states, heights)
        bars = (
            Box(self._x[s] - width / 2, self._strip.bottom, self._x[s] + width / 2, least[s])
            for s in np.unique(states)[:: 1 + len(self._x) // 500]
        )
        return outlines.joined([marks, *map(outlines.rectangle, bars)])

"""A walk's rewards as bars. An outline keeps the full height as the discount shrinks one."""

from manim import Group

from bellman_core.explain.numbers import trimmed
from bellman_core.explain.stories.long_sum import LongSum
from bellman_core.problems.mdp import Floats
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, point
from bellman_core.stage.motion import Motion, appear, arrive, relabel, reshape
from bellman_core.stage.shapes import Shape
from bellman_core.stage.text import SMALL, text

_LABEL_ROOM = 0.42


class RewardBars:
    """From the top: each term's name, its bar with its amount, and its weight."""

    def __init__(self, story: LongSum, box: Box) -> None:
        self._story, self.slots = story, box.columns(len(story.terms))
        amounts = [term.amount for term in story.terms]
        low, high = min(0, *amounts), max(0, *amounts)
        plot = box.trimmed(top=0.45 + _LABEL_ROOM, bottom=0.5)
        self._unit = plot.height / ((high - low) or 1)
        self._zero = plot.bottom - low * self._unit
        ends = point(box.left, self._zero), point(box.right, self._zero)
        self.axis = Shape(outlines.segments(*ends), stroke="line")
        self.bars = [Shape(self._bar(t, 0), fill="reward") for t in range(len(amounts))]
        self.columns, self.amounts, self.weights = [], [], []
        for t, (term, slot) in enumerate(zip(story.terms, self.slots, strict=True)):
            above = self._zero + max(0, term.amount) * self._unit + 0.12
            self.amounts.append(text(term.label, SMALL, "reward").at(slot.x, above))
            self.weights.append(text(""))
            name = text(term.name, SMALL, "muted").at(slot.x, box.top - 0.3)
            whole = Shape(self._bar(t, term.amount), stroke="reward", width=1.6)
            self.columns.append(Group(name, whole, self.amounts[t], self.bars[t], self.weights[t]))

    def _bar(self, t: int, amount: float) -> Floats:
        x, tip = self.slots[t].x, self._zero + amount * self._unit
        return outlines.rectangle(Box(x - 0.42, self._zero, x + 0.42, tip))

    def collect(self, t: int, source: Box) -> list[Motion]:
        """Term `t` flies in from `source`, and its bar grows."""
        name, whole, amount, bar, _ = self.columns[t].submobjects
        return [
            appear(name).during(0, 0.4),
            arrive(amount, source).during(0, 0.7),
            reshape(self.bars[t], self._bar(t, self._story.terms[t].amount)).during(0.55, 0.95),
            appear(whole).during(0.95, 1),
            appear(bar).during(0.5, 0.55),
        ]

    def weigh(self, t: int, weight: float) -> list[Motion]:
        slot = self.slots[t]
        label = text(f"× {trimmed(weight, 3)}", SMALL, "discount").at(slot.x, slot.bottom + 0.08)
        shrunk = self._bar(t, weight * self._story.terms[t].amount)
        return [relabel(self.weights[t], label).during(0, 0.5), reshape(self.bars[t], shrunk)]


def bracket_under(box: Box) -> Shape:
    top, low = box.bottom - 0.06, box.bottom - 0.18
    corners = [(box.left, top), (box.left, low), (box.right, low), (box.right, top)]
    return Shape(outlines.polyline([point(*c) for c in corners]), stroke="value", width=3.5)

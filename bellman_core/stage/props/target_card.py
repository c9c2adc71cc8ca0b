"""A learner's target: the next state, lit where the learner looks, beside its name and its sum."""

from math import ceil
from typing import NamedTuple

from manim import Group

from bellman_core.explain.display import Scale
from bellman_core.explain.stories.next_terms import Target, Transition
from bellman_core.explain.sums import Piece
from bellman_core.problems.mdp import Floats
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Layer, Point, point
from bellman_core.stage.motion import Motion, fade, relabel
from bellman_core.stage.pictures.wedges import Cut
from bellman_core.stage.shapes import Shape
from bellman_core.stage.text import NORMAL, SMALL, Label, fitted, row, text, width_of
from bellman_core.stage.theme import ramp

UNLIT = 0.22
MOST_CHIPS = 6
_CHIPS_IN_A_COLUMN = 3


class _Slot(NamedTuple):
    """A move's part of the next state, with the state's middle at the origin."""

    outline: Floats
    number: Point
    name: str = ""


def _wedge_slots(step: Transition, widest: float, height: float) -> list[_Slot]:
    problem = step.trace.problem
    assert problem.grid is not None
    steps = problem.grid.steps
    cut = Cut(Box.around(point(0, 0), max(1.7, 2 * widest + 0.3), height), steps)
    if cut.is_keypad:
        cut = Cut(Box.around(point(0, 0), 3 * widest + 0.3, height), steps)
    moves = [steps[problem.mdp.pair_action[pair]] for pair in step.options]
    return [
        _Slot(cut.outline(m, 0.1), cut.middle(m) if cut.is_keypad else cut.number_place(m, widest))
        for m in moves
    ]


def _chip_slots(step: Transition, widest: float, height: float) -> list[_Slot]:
    """A table's moves are a stack of chips, named if one column holds them."""
    names = [step.trace.problem.mdp.action_name(pair) for pair in step.options]
    columns = ceil(len(names) / _CHIPS_IN_A_COLUMN)
    rows = ceil(len(names) / columns)
    for_name = (min(1.4, max(width_of(name, SMALL) for name in names)) + 0.15) * (columns == 1)
    whole = Box.around(point(0, 0), columns * (for_name + widest + 0.24), min(height, 0.6 * rows))
    chips = [chip for column in whole.columns(columns) for chip in column.rows(rows)]
    return [
        _Slot(
            outlines.rectangle(chip, 0.1),
            point(chip.right - 0.12 - widest / 2, chip.y),
            fitted(name, 1.4, SMALL).wording * (columns == 1),
        )
        for name, chip in zip(names, chips, strict=False)
    ]


class TargetCard(Group):
    def __init__(
        self, name: str, term: str, step: Transition, target: Target, scale: Scale, box: Box
    ) -> None:
        """`term` is a word for what the learner takes from the next state."""
        words = [step.say(step.q[pair]) for pair in step.options]
        widest = max(width_of(word, SMALL) for word in words)
        lay_out = _chip_slots if step.trace.problem.grid is None else _wedge_slots
        slots = lay_out(step, widest, box.height)
        width = Box.of(outlines.joined(slot.outline for slot in slots)).width
        place, self._beside = box.cut_left(width, gap=0.3)
        self.wedges: list[Group] = []
        self.numbers: dict[int, Label] = {}
        for pair, word, slot in zip(step.options, words, slots, strict=True):
            at, outline = place.center + slot.number, place.center + slot.outline
            self.numbers[pair] = text(word, SMALL).on(at)
            colour = ramp(scale.levels(step.q[pair]))
            wedge = Shape(outline, fill=colour, stroke="background", layer=Layer.MARK + 0.2)
            move = text(slot.name, SMALL).on(point(place.left + 0.12, at[1]), "left")
            self.wedges.append(Group(wedge, move, self.numbers[pair]))
        self.cell = Group(*self.wedges)
        self.title = text(name, SMALL).on(point(self._beside.left, box.y + 0.33), "left")
        fits = width_of(f"{name} {term}", SMALL) <= self._beside.width - 0.25
        self.term = text(term * fits, SMALL, "value").on(
            point(box.right - 0.1, box.y + 0.33), "right"
        )
        self.sum = self._sum(target)
        super().__init__(self.cell, self.title, self.term, self.sum)

    def _sum(self, target: Target) -> Label:
        room, pieces = self._beside, target.pieces
        if row(pieces, SMALL).advance > room.width:
            pieces = [Piece("target "), pieces[-1]]
        size = min(NORMAL, max(SMALL, room.width / row(pieces, 1).advance))
        return row(pieces, size).on(point(room.left, room.y - 0.33), "left")

    def light(self, target: Target) -> list[Motion]:
        """Each wedge is as bright as it counts; any that counts at all stays readable."""
        shares = target.weights / target.weights.max()
        return [
            fade(wedge, 0.6 + 0.4 * share if share else UNLIT)
            for wedge, share in zip(self.wedges, shares, strict=True)
        ]

    def to_target(self, target: Target) -> list[Motion]:
        return [*self.light(target), relabel(self.sum, self._sum(target))]

"""A learner's target: the next cell, lit where the learner looks, beside its name and its sum."""

from manim import Group

from bellman_core.explain.next_terms import Target, Transition
from bellman_core.explain.sums import Piece
from bellman_core.stage.frame import Box, Layer, point
from bellman_core.stage.motion import Motion, fade, relabel
from bellman_core.stage.shapes import Shape
from bellman_core.stage.text import NORMAL, SMALL, Label, row, text, width_of
from bellman_core.stage.theme import ramp
from bellman_core.stage.wedges import Cut, Wedges

UNLIT = 0.22


class TargetCard(Group):
    def __init__(
        self, name: str, term: str, step: Transition, target: Target, board: Wedges, box: Box
    ) -> None:
        """`term` is a word for what the learner takes from the next cell."""
        mdp, steps = board.problem.mdp, board.cut.steps
        words = [step.say(step.q[pair]) for pair in step.options]
        widest = max(width_of(word, SMALL) for word in words)
        width = 3 * widest + 0.3 if board.cut.is_keypad else max(1.7, 2 * widest + 0.3)
        place, self._beside = box.cut_left(width, gap=0.3)
        cut = Cut(Box.around(point(0, 0), width, box.height), steps)
        self.wedges: list[Group] = []
        self.numbers: dict[int, Label] = {}
        for pair, word in zip(step.options, words, strict=True):
            move = steps[mdp.pair_action[pair]]
            at = cut.middle(move) if cut.is_keypad else cut.number_place(move, widest)
            self.numbers[pair] = text(word, SMALL).on(place.center + at)
            colour = ramp(board.colour_scale.levels(step.q[pair]))
            outline = cut.outline(move, 0.1) + place.center
            wedge = Shape(outline, fill=colour, stroke="background", layer=Layer.MARK + 0.2)
            self.wedges.append(Group(wedge, self.numbers[pair]))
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

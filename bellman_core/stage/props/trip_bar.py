"""A trip's worth as a bar in two pieces, its first part and its ending, over their sum."""

from collections.abc import Mapping

from manim import Group, Mobject

from bellman_core.errors import BadInput
from bellman_core.explain.stories.detour import Detour, Ending
from bellman_core.explain.sums import Piece
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box
from bellman_core.stage.motion import Motion, reshape
from bellman_core.stage.moves import gather
from bellman_core.stage.shapes import Shape
from bellman_core.stage.text import SMALL, Part, row, text

_THICKNESS = 0.36


class TripBar:
    """Both endings of a detour are drawn to one scale. Its pieces join the scene one by one."""

    def __init__(self, title: str, detour: Detour, ending: Ending, role: str, box: Box) -> None:
        self.title = text(title, 0.42).at(box.left, box.top - 0.35, "left")
        marks = [0, detour.first_worth, detour.worse.total, detour.best.total]
        flip = -1 if max(marks) <= 0 else 1  # costs grow to the right too
        low, high = min(flip * m for m in marks), max(flip * m for m in marks)
        zero, fork, end = (
            box.left + box.width * (flip * worth - low) / ((high - low) or 1)
            for worth in (0, detour.first_worth, ending.total)
        )
        self.lane = Box(box.left, box.top - 0.58 - _THICKNESS, box.right, box.top - 0.58)
        # Where the rest runs back over the first part, each takes half of the lane.
        turns_back = (fork - zero) * (end - fork) < 0
        upper, lower = self.lane.rows(2) if turns_back else (self.lane, self.lane)
        self.first, self.rest = Span(zero, fork, upper, "reward"), Span(fork, end, lower, role)
        self.end = end

        self.sum = WrappedSum(detour.sum(ending, role), box, self.lane.bottom - 0.58, 0.48)


class WrappedSum(Group):
    """A sum from the left of `box`. If it is too long, its result goes on a second line."""

    def __init__(self, pieces: list[Piece], box: Box, baseline: float, size: float) -> None:
        halves = [pieces] if row(pieces, SMALL).advance <= box.width else [pieces[:-2], pieces[-2:]]
        size = min(size, box.width / row(halves[0], 1).advance)
        if size < SMALL:
            raise BadInput("the trip's numbers are too long to draw; use fewer --digits")
        self._lines = lines = [
            row(half, size).at(box.left, baseline - 1.1 * size * i, "left")
            for i, half in enumerate(halves)
        ]
        super().__init__(*lines)
        self.parts = [part for line in lines for part in line.parts]

    def gather(self, origins: Mapping[str, Mobject | Box]) -> list[Motion]:
        return [motion for line in self._lines for motion in gather(line, origins)]

    def part(self, key: str) -> Part:
        return next(part for part in self.parts if part.key == key)


class Span(Shape):
    def __init__(self, start: float, end: float, lane: Box, role: str) -> None:
        self._stub = outlines.rectangle(Box(start, lane.bottom, start, lane.top))
        self._whole = outlines.rectangle(Box(start, lane.bottom, end, lane.top))
        super().__init__(self._whole, fill=role, stroke="background", width=3)

    def lengthen(self) -> Motion:
        self.points = self._stub.copy()
        return reshape(self, self._whole)

"""Sums set as a table: a name, the arithmetic, and the result on each line."""

from collections.abc import Sequence

from manim import Group

from bellman_core.explain.sums import Piece, wording
from bellman_core.explain.worked import Entry
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Layer
from bellman_core.stage.shapes import Shape
from bellman_core.stage.text import DIGIT_HEIGHT, SMALL, Label, fitted, row, text, width_of

_LEAST_PITCH = 0.46


def lines_that_fit(box: Box) -> int:
    return int(box.height / _LEAST_PITCH)


class Line(Group):
    def __init__(
        self, entry: Entry, name: Label, working: Label, sign: Label, result: Label, box: Box
    ) -> None:
        super().__init__(name, working, sign, result)
        self.entry, self.box = entry, box
        self.title, self.working, self.sign, self.result = name, working, sign, result

    def frame(self) -> Shape:
        return Shape(outlines.rectangle(self.box, 0.1), stroke="ink", width=2.5, layer=Layer.MARK)


class Working(Group):
    """Where the box is too narrow for everything, the names or the arithmetic are left out."""

    def __init__(self, entries: Sequence[Entry], box: Box, *, keep_names: bool = True) -> None:
        sums = [entry.working.pieces if entry.working else () for entry in entries]
        # Widths in ems: each column's text and the space after it.
        for_sums = max(row(pieces, 1).advance for pieces in sums) + 0.35
        for_results = max(width_of(entry.result, 1) for entry in entries) + 1.15
        room = box.width - 0.3
        in_full = [", ".join(filter(None, (entry.name, entry.obstacle))) for entry in entries]
        for names in (in_full, [entry.name for entry in entries]):
            for_names = max(width_of(name, 1) for name in names) + 0.8
            if (for_names + for_sums + for_results) * SMALL <= room:
                break
        else:
            if keep_names or (for_sums + for_results) * SMALL > room:
                sums, for_sums = [() for _ in entries], 0
                for_names = min(for_names, room / SMALL - for_results)
            else:
                names, for_names = (
                    ["" if wording(s) else n for n, s in zip(names, sums, strict=True)],
                    0,
                )
        size = min(0.42, room / (for_names + for_sums + for_results))
        width = (for_names + for_sums + for_results) * size
        left, right = box.x - width / 2, box.x + width / 2
        pitch = min(0.72, box.height / len(entries))
        self.lines = []
        for i, (entry, name, pieces) in enumerate(zip(entries, names, sums, strict=True)):
            y = box.y + pitch * ((len(entries) - 1) / 2 - i)
            baseline = y - DIGIT_HEIGHT * size / 2 + 0.02
            sign = entry.working.sign_for(entry.result) if entry.working and pieces else entry.sign
            name_room = (for_names + for_sums * (not pieces) - 0.3) * size
            self.lines.append(
                Line(
                    entry,
                    fitted(name, name_room, size).at(left, baseline, "left"),
                    row(pieces or [Piece("")], size).at(left + for_names * size, baseline, "left"),
                    text(sign, size).at(right - for_results * size, baseline, "left"),
                    text(entry.result, size).at(right, baseline, "right"),
                    Box(left - 0.15, y - 0.47 * pitch, right + 0.15, y + 0.47 * pitch),
                )
            )
        super().__init__(*self.lines)

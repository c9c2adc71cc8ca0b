"""A table of numbers that is filled in cell by cell."""

from collections.abc import Sequence

from manim import Group

from bellman_core.problems.mdp import Floats
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Point, point
from bellman_core.stage.shapes import Shape
from bellman_core.stage.text import SMALL, Label, fitted, text
from bellman_core.stage.theme import Colour


class Ledger(Group):
    """The group starts as the headings; `cell` and `row_name` add to it."""

    def __init__(
        self, box: Box, corner: str, columns: Sequence[str], rows: int, *, gutter: float,
        size: float = SMALL,
    ) -> None:  # fmt: skip
        self._size, pitch = size, min(1.7 * size, box.height / (rows + 1))
        box = Box.around(box.center, box.width, pitch * (rows + 1))
        self._names, body = box.cut_left(gutter)
        self._columns = body.columns(len(columns))
        head, *self._rows = box.rows(rows + 1)
        rule = outlines.segments(point(box.left, head.bottom), point(box.right, head.bottom))
        super().__init__(
            Shape(rule, stroke="line", width=1.5),
            fitted(corner, gutter, size, "muted").on(point(self._names.x, head.y + 0.04)),
            *(
                fitted(name, column.width - 0.1, size, "muted").on(point(column.x, head.y + 0.04))
                for name, column in zip(columns, self._columns, strict=True)
            ),
        )

    def place(self, row: int, column: int | None) -> Point:
        """The middle of a cell; with no column, of the row's name."""
        across = self._names if column is None else self._columns[column]
        return point(across.x, self._rows[row].y - 0.04)

    def band(self, row: int) -> Floats:
        """An outline to lay behind a row."""
        return outlines.rectangle(
            Box.around(
                self._rows[row].center - point(0, 0.04),
                self._rows[row].width,
                0.92 * self._rows[row].height,
            ),
            0.08,
        )

    def row_name(self, row: int, words: str, colour: Colour = "muted") -> Label:
        label = fitted(words, self._names.width, self._size, colour).on(self.place(row, None))
        self.add(label)
        return label

    def cell(self, row: int, column: int, words: str, colour: Colour = "value") -> Label:
        label = text(words, self._size, colour).on(self.place(row, column))
        self.add(label)
        return label

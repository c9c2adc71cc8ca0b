"""Words, numbers and maths as labels: parts coloured by role, on one baseline."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Literal, Self

from manim import VGroup

from bellman_core.explain.sums import Piece
from bellman_core.problems.mdp import Floats
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Layer, Point, point
from bellman_core.stage.shapes import Shape
from bellman_core.stage.theme import Colour
from bellman_core.stage.typeset import plain, typeset

SMALL, NORMAL, LARGE = 0.36, 0.42, 0.52
"""Sizes, as the height of an em. Nothing is set below SMALL: its digits are 3% of the frame."""

DIGIT_HEIGHT = 0.68

Align = Literal["left", "center", "right"]
_SHARE_TO_LEFT = {"left": 0.0, "center": 0.5, "right": 1.0}
_MARKED = re.compile(r"<(\w+)(?::([\w-]+))?\|([^>]*)>")
_NUMBER = re.compile(r"[≈+−]?[\d.]+(e[+−]?\d+)?")


class Part(Shape):
    """A run of glyphs in one colour."""

    def __init__(self, points: Floats, colour: Colour, key: str = "") -> None:
        super().__init__(points, fill=colour, layer=Layer.TEXT)
        self.key = key


class Label(VGroup):
    """One line of type. Build it with `text`, `row` or `maths`, then place it with `at`."""

    def __init__(self, parts: Sequence[Part], wording: str, size: float, advance: float) -> None:
        super().__init__()
        self.parts = list(parts)
        self.submobjects = list(parts)
        self.wording, self.size, self.advance = wording, size, advance
        self.home: Box | None = None  # the tile that it must stay inside
        self._first_point = self._anchor().copy()

    def init_colors(self, propagate_colors: bool = True) -> Self:
        return self  # the parts hold the colours

    def _anchor(self) -> Point:
        return next((part.points[0] for part in self.parts if len(part.points)), point(0, 0))

    @property
    def origin(self) -> Point:
        """The left end of the baseline."""
        return self._anchor() - self._first_point

    def at(self, x: float, baseline: float, align: Align = "center") -> Self:
        step = point(x - _SHARE_TO_LEFT[align] * self.advance, baseline) - self.origin
        for part in self.parts:
            part.points += step
        return self

    def on(self, where: Point, align: Align = "center") -> Self:
        """Place it with the middle of its digits level with `where`."""
        return self.at(where[0], where[1] - DIGIT_HEIGHT * self.size / 2, align)

    def twin(self) -> "Label":
        """A copy in the same place, to fly. Far cheaper than Manim's `copy`."""
        other = text("")
        other.rewrite(self)
        return other

    def part(self, key: str) -> Part:
        """The first part with this key; a part's key is its role unless it was given one."""
        return next(part for part in self.parts if part.key == key)

    def rewrite(self, other: "Label") -> None:
        """Take the look and place of `other`, at once. Stock Manim needs the same shapes kept."""
        for _ in other.parts[len(self.parts) :]:
            self.parts.append(Part(outlines.NOTHING, "ink"))
        self.submobjects = list(self.parts)
        for mine, theirs in zip(self.parts, other.parts, strict=False):
            mine.points, mine.key = theirs.points.copy(), theirs.key
            mine.paint(theirs.fill_rgbas[0, :3])
        for spare in self.parts[len(other.parts) :]:
            spare.points, spare.key = outlines.NOTHING.copy(), ""
        self.wording, self.size, self.advance = other.wording, other.size, other.advance
        self._first_point = other._first_point

    def respell(self, words: str, where: Point) -> None:
        """Show other words, centred on `where`: the cheap way for a one-part label to count."""
        points, advance = glyphs(words)
        self.wording, self.advance = words, advance * self.size
        self.parts[0].points = points * self.size
        self._first_point = self._anchor().copy()
        self.on(where)


def text(words: str, size: float = NORMAL, colour: Colour = "ink") -> Label:
    """Words or a number, exactly as given: nothing in them is markup."""
    points, advance = glyphs(words)
    return Label([Part(points * size, colour)], words, size, advance * size)


def row(pieces: Sequence[Piece], size: float = NORMAL) -> Label:
    """Pieces of plain text side by side, each a part in its role's colour."""
    parts, advance = [], 0.0
    for piece in pieces:
        points, width = glyphs(piece.text)
        parts.append(Part(points * size + point(advance, 0), piece.role, piece.key or piece.role))
        advance += width * size
    return Label(parts, "".join(piece.text for piece in pieces), size, advance)


def maths(source: str, size: float = NORMAL, colour: Colour = "ink") -> Label:
    """Typst maths, where `<role|...>` or `<role:key|...>` makes a part. Not for users' text."""
    marks: list[tuple[Colour, str]] = [(colour, "")]

    def mark(match: re.Match[str]) -> str:
        marks.append((match[1], match[2] or match[1]))
        return f"#part({len(marks) - 1}, ${match[3]}$)"

    body = _MARKED.sub(
        mark, source.replace(",", r"\,")
    )  # a bare comma would end `display`'s argument
    set_type = typeset(f"$display({body})$")
    parts = [Part(points * size, *marks[i]) for i, points in sorted(set_type.parts.items())]
    return Label(parts, _MARKED.sub(r"\3", source), size, set_type.advance * size)


def width_of(words: str, size: float = NORMAL) -> float:
    return glyphs(words)[1] * size


def fitted(words: str, width: float, size: float = NORMAL, colour: Colour = "ink") -> Label:
    """Text that is made smaller, down to SMALL, and then cut short, to fit `width`."""
    size = max(SMALL, min(size, width / (width_of(words, 1) or 1)))
    shown, kept = words, len(words)
    while kept > 1 and (needed := width_of(shown, size)) > width + 1e-6:
        kept = max(1, min(kept - 1, int(kept * width / needed)))
        shown = words[:kept].rstrip() + "…"
    return text(shown, size, colour)


@lru_cache(maxsize=8192)
def glyphs(words: str) -> tuple[Floats, float]:
    """Outlines and width, in ems. Numbers are put together from digits that were set once."""
    if not _NUMBER.fullmatch(words):
        inner = words.strip(" ")
        before = len(words) - len(words.lstrip(" ")) if inner else 0
        set_type = plain(_LONE_SYMBOL.sub(lambda match: _ITALIC[match[0]], inner))
        points = set_type.parts.get(0, outlines.NOTHING) + point(before * _SPACE, 0)
        return points, set_type.advance + (len(words) - len(inner)) * _SPACE
    placed, advance = [], 0.0
    for character in words:
        points, width = _number_glyph(character)
        placed.append(points + point(advance, 0))
        advance += width
    return outlines.joined(placed), advance


_SPACE = 0.27
_ITALIC = dict(zip("αγδελπ", "𝛼𝛾𝛿𝜀𝜆𝜋", strict=True))
_LONE_SYMBOL = re.compile(rf"(?<!\w)[{''.join(_ITALIC)}](?!\w)")  # as in the equations


@cache
def _number_glyph(character: str) -> tuple[Floats, float]:
    set_type = plain(character)
    narrowing = 0.66 if character in "−≈" else 1  # at full width a sign costs a tile a digit
    return set_type.parts[0] * (narrowing, 1, 1), set_type.advance * narrowing

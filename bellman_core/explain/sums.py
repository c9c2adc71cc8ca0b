"""Arithmetic as it is written on screen: pieces of text, each with a role."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from bellman_core.explain.numbers import parsed, trimmed


class Piece(NamedTuple):
    text: str
    role: str = "ink"  # the colour: value, reward, discount, chance, muted or ink
    key: str = ""  # how a scene finds this piece, to fly it in


@dataclass(frozen=True)
class Sum:
    """An expression, with what a calculator gives for the numbers as they are printed.

    `+` and `*` combine them, adding brackets where they are needed.
    """

    pieces: tuple[Piece, ...]
    typed: Decimal
    is_addition: bool = False

    def __add__(self, other: "Sum") -> "Sum":
        first, *rest = other.pieces
        if first.text.startswith("−") and not rest:
            pieces: tuple[Piece, ...] = (
                *self.pieces,
                Piece(" − "),
                first._replace(text=first.text[1:]),
            )
        else:
            pieces = (*self.pieces, Piece(" + "), *other._as_operand(bracket=False))
        return Sum(pieces, self.typed + other.typed, is_addition=True)

    def __sub__(self, other: "Sum") -> "Sum":
        pieces = (*self.pieces, Piece(" − "), *other._as_operand(other.is_addition))
        return Sum(pieces, self.typed - other.typed, is_addition=True)

    def __mul__(self, other: "Sum") -> "Sum":
        left = self._as_operand(bracket=True) if self.is_addition else self.pieces
        pieces = (*left, Piece(" × "), *other._as_operand(other.is_addition))
        return Sum(pieces, self.typed * other.typed)

    def _as_operand(self, bracket: bool) -> tuple[Piece, ...]:
        if bracket or self.pieces[0].text.startswith("−"):
            return (Piece("("), *self.pieces, Piece(")"))
        return self.pieces

    def sign_for(self, result: str) -> str:
        """`=` if the printed operands give `result` when rounded to its digits, else `≈`."""
        shown = parsed(result)
        exponent = shown.as_tuple().exponent
        assert isinstance(exponent, int)
        slack = Decimal(5).scaleb(exponent - 1) if shown else 0
        return "=" if abs(self.typed - shown) <= slack else "≈"

    def equals(self, result: str, role: str = "ink") -> list[Piece]:
        """The whole line. Its last piece has the key `result`."""
        return [*self.pieces, Piece(f" {self.sign_for(result)} "), Piece(result, role, "result")]


def number(text: str, role: str = "ink", key: str = "") -> Sum:
    return Sum((Piece(text, role, key),), parsed(text))


def total(terms: Iterable[Sum]) -> Sum:
    first, *rest = terms
    return sum(rest, first)


def lookahead(reward: float, gamma: float, next_value: str) -> Sum:
    """r + gamma x v'. Its parts have the keys `reward`, `discount` and `value`."""
    discount = number(trimmed(gamma, 8), "discount")
    return number(trimmed(reward), "reward") + discount * number(next_value, "value")


def wording(pieces: Sequence[Piece]) -> str:
    return "".join(piece.text for piece in pieces)

"""How values are shown on tiles: one colour scale and one number format for a whole scene."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bellman_core.explain.numbers import LARGE, fixed, trimmed
from bellman_core.problems.mdp import Floats
from bellman_core.problems.problem import Problem


@dataclass(frozen=True)
class Scale:
    """Values to colour levels from -1 to +1. Past `limit`, the colour stays at its fullest."""

    limit: float

    @staticmethod
    def of(*shown: tuple[Problem, Floats]) -> "Scale":
        """One scale for every (problem, rows of values) given."""
        limit = 0.0
        for problem, values in shown:
            peaks = np.maximum(*(np.abs(end(np.atleast_2d(values), 0)) for end in (np.min, np.max)))
            ordinary = peaks[occupied(problem) & ~problem.mdp.is_terminal].max(initial=0)
            # A terminal far beyond every other value would wash the board out.
            in_range = peaks[peaks <= 4 * ordinary] if ordinary else peaks
            limit = max(limit, in_range.max(initial=0))
        return Scale(float(limit) or 1.0)

    def levels(self, values: Floats) -> Floats:
        # The power lifts small values, so that distant rings still differ from untouched tiles.
        return np.asarray(np.sign(values) * np.minimum(np.abs(values) / self.limit, 1) ** 0.6)


def occupied(problem: Problem) -> np.typing.NDArray[np.bool_]:
    """The states where one can stand: not a cliff, which throws one elsewhere on entry."""
    standing = np.ones(len(problem.mdp.states), dtype=bool)
    if problem.grid:
        standing[[s for s, jump in problem.grid.jumps.items() if jump.on == "enter"]] = False
    return standing


@dataclass(frozen=True)
class Format:
    """Call it to write a value."""

    decimals: int
    bare_point: bool = False  # .81 for 0.81
    exponents: bool = True  # 6e−5, or else ≈0

    def __call__(self, value: float) -> str:
        text = fixed(value, self.decimals)
        if 0 < abs(value) < 0.5 * 10.0**-self.decimals and "e" in text and not self.exponents:
            return "≈0"
        return (
            text.replace("0.", ".", 1) if self.bare_point and text.lstrip("−")[:2] == "0." else text
        )

    def operand(self, problem: Problem, state: int, value: float) -> str:
        """A value inside a sum: as on its tile, where a terminal's has no padding."""
        if problem.mdp.is_terminal[state]:
            return trimmed(value)
        return fixed(value, self.decimals)

    @staticmethod
    def of(values: Floats, digits: int | None = None) -> "Format":
        """The user's digits; else about four figures, or fewer decimals if those are exact."""
        if digits is not None:
            return Format(digits)
        sample = _sample(values)
        largest = np.abs(sample).max(initial=0) or 1
        if largest >= LARGE:
            return Format(2)  # three figures, and an exponent
        power = int(np.floor(np.log10(largest)))
        most = max(0, min(3 - power, 3)) if power >= -1 else min(2 - power, 30)
        exact = (d for d in range(most) if np.allclose(sample, sample.round(d), 1e-9, 0))
        return Format(next(exact, most))

    def narrowed(self, values: Floats, fits: Callable[[str], bool]) -> "Format | None":
        """The fullest format in which all of `values` fit; None if no useful one does."""
        ends = extremes(values)
        largest = max(map(abs, ends))
        fewest = min(self.decimals, 0 if largest >= 10 else 1)
        for decimals in range(self.decimals, fewest - 1, -1):
            for bare_point in (False, True) if decimals <= 2 else (False,):
                for exponents in (True, False) if largest >= 10.0**-decimals else (True,):
                    candidate = Format(decimals, bare_point, exponents)
                    if all(fits(candidate(value)) for value in ends):
                        return candidate
        return None


def extremes(values: Floats) -> list[float]:
    """The values that take the most room to write: the largest and smallest of each sign."""
    sides = (values[values > 0], values[values < 0])
    return [0.0, *(float(end(side)) for side in sides if side.size for end in (np.min, np.max))]


def _sample(values: Floats) -> Floats:
    rows = np.atleast_2d(values)
    return np.concatenate([rows[:8], rows[-1:]]).ravel()

"""One axis of a plot: its range, and the round numbers to mark on it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from bellman_core.explain.numbers import trimmed
from bellman_core.problems.mdp import Floats


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    title: str = ""
    log: bool = False
    whole: bool = False  # it counts things, so no tick falls between whole numbers

    @staticmethod
    def round(values: ArrayLike, title: str = "", *, log: bool = False) -> "Axis":
        """An axis that holds `values` and ends on round numbers. A log axis ignores zeros."""
        data = np.asarray(values, dtype=float).ravel()
        if log:
            powers = np.log10(data[data > 0]) if (data > 0).any() else np.zeros(1)
            top = math.ceil(powers.max() - 1e-9)
            return Axis(10.0 ** min(math.floor(powers.min()), top - 1), 10.0**top, title, log)
        axis = Axis(float(data.min()), float(data.max()), title).widened()
        step = float(next(axis._steps(8)))
        low, high = math.floor(axis.low / step + 1e-9), math.ceil(axis.high / step - 1e-9)
        return replace(axis, low=low * step, high=high * step)

    def widened(self) -> "Axis":
        """The same axis, given some length if it has none."""
        if self.high - self.low > 1e-9 * abs(self.high):
            return self
        if self.whole or not self.high:
            return replace(self, high=self.low + 1)
        return replace(self, low=min(self.low, 0), high=max(self.high, 0))

    def share(self, values: ArrayLike) -> Floats:
        """How far along it each value lies, held between 0 and 1."""
        held = np.clip(np.asarray(values, dtype=float), self.low, self.high)
        if self.log:
            return np.asarray(np.log(held / self.low) / math.log(self.high / self.low))
        return np.asarray((held - self.low) / (self.high - self.low))

    def tick_choices(self, most: int) -> Iterator[dict[float, str]]:
        """Ever sparser sets of ticks, each with its wording."""
        if self.log:
            low, high = math.log10(self.low), math.log10(self.high)
            for powers in Axis(low, high, whole=True).tick_choices(most):
                yield {10.0**p: _power(round(p), max(-low, high) <= 4) for p in powers}
            return
        for step in self._steps(most):
            first = math.ceil(self.low / float(step) - 1e-9)
            last = math.floor(self.high / float(step) + 1e-9)
            decimals = max(1, 1 - step.adjusted())
            yield {float(k * step): trimmed(k * step, decimals) for k in range(first, last + 1)}

    def _steps(self, most: int) -> Iterator[Decimal]:
        least = max((self.high - self.low) / max(1, most), self.whole)
        steps = (
            Decimal(m).scaleb(e) for e in count(math.floor(math.log10(least))) for m in (1, 2, 5)
        )
        return (step for step in steps if step >= least * (1 - 1e-9))


def _power(exponent: int, in_full: bool) -> str:
    if in_full or exponent == 0:
        return trimmed(Decimal(1).scaleb(exponent))
    return f"1e{exponent}".replace("-", "−")

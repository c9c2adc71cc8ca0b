"""One temporal-difference update, written out as three sums: the target, the error, the nudge."""

from dataclasses import dataclass

import numpy as np

from bellman_core.explain.display import Format
from bellman_core.explain.numbers import trimmed
from bellman_core.explain.sums import lookahead, number
from bellman_core.explain.worked import Entry
from bellman_core.problems.problem import Problem


@dataclass(frozen=True)
class TdStep:
    problem: Problem
    pair: int
    reward: float
    landing: int
    old: float
    next_term: float
    alpha: float

    @property
    def state(self) -> int:
        return int(self.problem.mdp.pair_state[self.pair])

    @property
    def target(self) -> float:
        return self.reward + self.problem.mdp.gamma * self.next_term

    @property
    def error(self) -> float:
        size = abs(self.reward) + abs(self.next_term) + abs(self.old)
        # True values come from a solver, whose noise must not pass for an error.
        return round(float(self.target - self.old), 9 - int(np.log10(size or 1)))

    @property
    def new(self) -> float:
        return self.old + self.alpha * self.error

    def format(self, tiles: Format, digits: int | None) -> Format:
        """As on the tiles, or finer where they are too coarse to show the nudge."""
        needed = Format.of(np.array([self.old, self.target, self.new]), digits)
        return Format(max(tiles.decimals, needed.decimals))

    def entries(self, say: Format) -> list[Entry]:
        """The old estimate has the key `old`, and the next state's the key `value`."""
        ahead = say.operand(self.problem, self.landing, self.next_term)
        old = number(say(self.old), "value", "old")
        share = number(trimmed(self.alpha)) * number(say(self.error))
        target = lookahead(self.reward, self.problem.mdp.gamma, ahead)
        return [
            Entry("target", target, say(self.target), self.landing),
            Entry("error δ", number(say(self.target)) - old, with_sign(say, self.error)),
            Entry("new", old + share, say(self.new)),
        ]


def with_sign(say: Format, value: float) -> str:
    return ("+" if value > 0 else "") + say(value)

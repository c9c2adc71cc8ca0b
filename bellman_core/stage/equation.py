"""The Bellman equation as it holds for one problem."""

import numpy as np
from manim import Group

from bellman_core.problems.problem import Problem
from bellman_core.stage.frame import Box
from bellman_core.stage.motion import Motion, relabel
from bellman_core.stage.text import SMALL, Label, Part, maths, text

_TERMINAL_NOTES = {
    "exit": "terminals are filled in sweep 1",
    "entry": "terminals: worth 0, paid on entry",
}


def terms(problem: Problem, *, averaged: bool, new: str = "v", old: str = "v") -> tuple[str, str]:
    """`maths` source for the equation, in two halves: how things are weighed, and what is.

    Its parts have the keys lhs, choice (the max, or the policy), chance, reward, discount, next.
    """
    mdp = problem.mdp
    choice = "<ink:choice|sum_a pi(a|s)>" if averaged else "<ink:choice|limits(max)_a>"
    chance = "" if mdp.deterministic else " <chance|sum_(s') P(s'|s,a)>"
    lowest, highest = (
        f.reduceat(mdp.reward, mdp.outcome_start[:-1]) for f in (np.minimum, np.maximum)
    )
    by_landing = problem.terminal == "entry" or (lowest != highest).any()
    reward = "R(s,a,s')" if by_landing else "R(s,a)"
    return (
        f"<value:lhs|{new} (s)> = {choice}{chance}",
        f"\\[<reward|{reward}> + <discount|gamma> thin <value:next|{old} (s')>\\]",
    )


class Equation(Group):
    """Fitted into a box, on one line if it can be. With `sweep`, it is that sweep's update."""

    def __init__(
        self, problem: Problem, box: Box, *, averaged: bool = False, sweep: int | None = None,
        last_sweep: int = 1, in_place: bool = False,
    ) -> None:  # fmt: skip
        self._is_plain = problem.mdp.deterministic and not averaged
        self._problem, self._box, self._averaged, self._in_place = problem, box, averaged, in_place
        halves = self._halves(None if sweep is None else last_sweep)
        one_line = box.width / maths(" ".join(halves), 1).advance
        self._split = one_line < SMALL
        widest = max(maths(half, 1).advance for half in halves)
        self._size = (
            max(SMALL, min(0.42, box.width / widest)) if self._split else min(0.52, one_line)
        )
        note = _TERMINAL_NOTES.get(problem.terminal) if problem.mdp.is_terminal.any() else None
        self._floor = box.bottom + (0.36 if note else 0)
        self.lines = self._lines(sweep)
        self.notes = [text(note, SMALL, "muted").at(box.x, box.bottom + 0.02)] if note else []
        super().__init__(*self.lines, *self.notes)

    @staticmethod
    def height_for(problem: Problem, averaged: bool) -> float:
        return (1.3 if problem.mdp.deterministic and not averaged else 1.75) + 0.4 * (
            problem.terminal != "held"
        )

    def _halves(self, sweep: int | None) -> tuple[str, str]:
        if sweep is None:
            return terms(self._problem, averaged=self._averaged)
        old = "v" if self._in_place else f"v_({sweep - 1})"
        return terms(self._problem, averaged=self._averaged, new=f"v_({sweep})", old=old)

    def _lines(self, sweep: int | None) -> list[Label]:
        weighing, weighed = self._halves(sweep)
        box, middle = self._box, (self._box.top + self._floor) / 2
        if not self._split:
            return [maths(f"{weighing} {weighed}", self._size).at(box.x, middle)]
        if self._is_plain:  # the max stays with its bracket
            weighing, choice = weighing.split(" = ")
            weighing, weighed = f"{weighing} =", f"{choice} {weighed}"
        first, second = maths(weighing, self._size), maths(weighed, self._size)
        half = min(box.width, max(first.advance, second.advance) + 0.8) / 2
        return [
            first.at(box.x - half, middle + (0.25 if self._is_plain else 0.36), "left"),
            second.at(box.x + half, middle - (0.3 if self._is_plain else 0.66), "right"),
        ]

    def part(self, key: str) -> Part:
        return next(part for line in self.lines for part in line.parts if part.key == key)

    def set_sweep(self, sweep: int | None) -> None:
        for line, new in zip(self.lines, self._lines(sweep), strict=True):
            line.rewrite(new)

    def to_sweep(self, sweep: int | None) -> list[Motion]:
        """`None` drops the indices: the same v stands on both sides."""
        return [relabel(*pair) for pair in zip(self.lines, self._lines(sweep), strict=True)]

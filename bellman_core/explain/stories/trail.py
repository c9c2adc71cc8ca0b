"""A trail: a problem with one way on from each state, and the sum behind each of its signs."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np

from bellman_core.errors import BadInput
from bellman_core.explain.captions import Remark, shortened
from bellman_core.explain.direction import Direction
from bellman_core.explain.numbers import trimmed
from bellman_core.explain.settled import brief_format, settled
from bellman_core.explain.sums import Piece, lookahead, number, total
from bellman_core.problems import settings
from bellman_core.problems.mdp import Transitions, build_mdp
from bellman_core.problems.problem import Problem

MOST_LEGS = 6


def with_legs(trail: Problem, legs: Sequence[float]) -> Problem:
    """Another trail, with the same gamma."""
    lengths = [settings.number(leg, "--legs") for leg in legs]
    if not 1 <= len(lengths) <= MOST_LEGS or min(lengths) < 0:
        raise BadInput(f"--legs: give 1 to {MOST_LEGS} lengths, none below 0, as in 2,3,1")
    posts = ["you", *ascii_uppercase[: len(lengths) - 1], "summit"]
    table = Transitions.from_rows([(s, 0, s + 1, 1, leg) for s, leg in enumerate(lengths)])
    mdp = build_mdp(posts, ["walk"], trail.mdp.gamma, table, where="--legs", start=0)
    return Problem(trail.name, trail.title, "", mdp, start=0)


@dataclass(frozen=True)
class Reading:
    """How one sign gets its number."""

    leg: str
    copied: str  # the next sign's number
    shrunk: str  # the same, times gamma
    result: str
    line: list[Piece]
    remark: Remark


class Trail:
    """Posts are counted from the start. The first pass is undiscounted; the second uses gamma."""

    def __init__(self, problem: Problem, direction: Direction) -> None:
        self.problem, self.gamma = problem, problem.mdp.gamma
        states, self._legs = _only_way(problem)
        self.names = [shortened(problem.mdp.states[s], 8) for s in states]
        self.legs = [trimmed(leg) for leg in self._legs]
        self._values = np.array(
            [
                settled(direction, version).values[-1, states]
                for version in (problem.changed(gamma=1), problem)
            ]
        )
        self._say = brief_format(self._values, direction.digits)
        self.distances, self.values = ([self._say(v) for v in row] for row in self._values)

    def reading(self, post: int, *, discounted: bool) -> Reading:
        signs = self.values if discounted else self.distances
        leg, copied, result = self.legs[post], signs[post + 1], signs[post]
        if discounted:
            working = lookahead(self._legs[post], self.gamma, copied)
            shrunk = self._say(self.gamma * self._values[1, post + 1])
        else:
            working, shrunk = number(leg, "reward") + number(copied, "value"), copied
        name = Piece(self.names[post], key="name")
        facts = {
            "post": self.names[post],
            "next": self.names[post + 1],
            "leg": leg,
            "copied": copied,
            "shrunk": shrunk,
            "value": result,
        }
        line = [name, Piece(" = "), *working.equals(result, "value")]
        remark = Remark(self._template(post, discounted, copied != shrunk), facts)
        return Reading(leg, copied, shrunk, result, line, remark)

    def _template(self, post: int, discounted: bool, shrinks: bool) -> str:
        if discounted and shrinks:
            return "The copied {copied} shrinks to {shrunk}, and {leg} more makes {value}."
        if discounted:
            return "The copied {copied} stays {shrunk}, and {leg} more makes {value}."
        if post == 0:
            return (
                "Your sign: {leg} km to the next, plus the {copied} written there, makes {value}."
            )
        if post == len(self.legs) - 1:
            return "Sign {post} looks one post ahead: {leg} km, plus the {copied} written there."
        return "Sign {post} trusts {next}: {leg} plus {copied} is {value}."

    def discount(self) -> Remark:
        if self.gamma == 1:
            template = (
                "A discount γ multiplies each copied number. Here γ is 1, so no sign changes."
            )
        else:
            template = (
                "Now let far things count less: multiply the next sign by a discount, γ = {gamma}."
            )
        return Remark(template, {"gamma": trimmed(self.gamma, 8)})

    def walked(self) -> list[Piece]:
        """Every leg added up: what the first sign said without the walk."""
        legs = total(number(leg, "reward", f"leg-{i}") for i, leg in enumerate(self.legs))
        return legs.equals(self.distances[0], "value")

    def description(self) -> str:
        return (
            f"A mountain trail with legs of {', '.join(self.legs)} km. Each signpost adds its leg "
            f"to the next sign, so from the summit down they read {', '.join(self.distances[::-1])}"
            f"; with gamma {trimmed(self.gamma, 8)}, {', '.join(self.values[::-1])}."
        )


def _only_way(problem: Problem) -> tuple[list[int], list[float]]:
    """The states from the start to the end, and the reward between each and the next."""
    mdp = problem.mdp

    def unsuitable(reason: str) -> BadInput:
        return BadInput(f"--grid: {problem.name} is no trail: {reason}; try --legs 2,3,1 instead")

    if problem.start is None or mdp.is_terminal[problem.start]:
        raise unsuitable("it has no start to walk from")
    states, legs = [problem.start], list[float]()
    while pairs := mdp.pairs(states[-1]):
        onward, *others = (outcome for pair in pairs for outcome in mdp.outcomes(pair))
        if others:
            raise unsuitable(f"there is more than one way on from {mdp.states[states[-1]]!r}")
        if len(legs) == MOST_LEGS:
            raise unsuitable(f"it does not end within {MOST_LEGS} legs")
        states.append(onward.next_state)
        legs.append(onward.reward)
    if min(legs) < 0 or mdp.terminal_value[states[-1]]:
        raise unsuitable("its rewards must be lengths, 0 or more, and its end worth 0")
    return states, legs

"""The walk: one path from the start that takes only best actions."""

import heapq
import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from bellman_core.problems.mdp import Bools, Outcome
from bellman_core.problems.problem import Problem
from bellman_core.solvers.reach import reachable

HEAVY_SLIP = 0.5  # above this, a move is more likely to go astray than where it was aimed

Kind = Literal["certain", "intended", "likeliest"]
Ending = Literal["arrives", "endless", "unreachable", "no-start"]
Step = tuple[int, Outcome]  # a pair, and what came of it
Choices = Callable[[int], Iterator[Step]]


@dataclass(frozen=True)
class Walk:
    """A walk that does not arrive stops at the first state it repeats, which is its last.

    kind     certain: nothing on it is random. intended: no move slips.
             likeliest: the most probable way that best play reaches a terminal.
    ending   endless: a terminal can be reached, but best play never does.
             unreachable: no play reaches one.
    """

    states: tuple[int, ...]
    pairs: tuple[int, ...]
    rewards: tuple[float, ...]
    kind: Kind
    ending: Ending


def find_walk(problem: Problem, best: Bools) -> Walk:
    mdp, grid, start = problem.mdp, problem.grid, problem.start
    if start is None:
        return Walk((), (), (), "certain", "no-start")

    def possible(s: int) -> Iterator[Step]:
        return ((p, outcome) for p in mdp.pairs(s) if best[p] for outcome in mdp.outcomes(p))

    def intended(s: int) -> Iterator[Step]:
        for p in mdp.pairs(s):
            if best[p] and grid:
                aimed = next(o for o in mdp.outcomes(p) if o.next_state == grid.aimed[p])
                yield p, aimed._replace(probability=1.0)

    ways: dict[Kind, Choices] = (
        {"intended": intended} if problem.slip <= HEAVY_SLIP and grid else {}
    )
    ways["likeliest"] = possible
    ending: Ending = "arrives"
    for kind in ways:
        steps = _arriving(problem, start, ways[kind])
        if steps is not None:
            break
    else:
        kind = next(iter(ways))
        steps = _looping(start, ways[kind])
        seen = reachable(mdp, np.arange(len(mdp.states)) == start)
        ending = "endless" if (seen & mdp.is_terminal).any() else "unreachable"
    return Walk(
        states=(start, *(outcome.next_state for _, outcome in steps)),
        pairs=tuple(pair for pair, _ in steps),
        rewards=tuple(outcome.reward for _, outcome in steps),
        kind="certain" if all(len(mdp.outcomes(pair)) == 1 for pair, _ in steps) else kind,
        ending=ending,
    )


def _arriving(problem: Problem, start: int, choices: Choices) -> list[Step] | None:
    """The likeliest path to a terminal; of equals, that to the best terminal, then the shortest."""
    mdp = problem.mdp
    worth = problem.grid.terminal_number if problem.grid else mdp.terminal_value
    if not mdp.is_terminal.any():
        return None
    top_worth = worth[mdp.is_terminal].max()
    came_by: dict[int, Step | None] = {}
    order = itertools.count()
    # Dijkstra's search. Surprise, -log(probability), is in whole units so that equals stay equal.
    queue: list[tuple[int, int, int, int, Step | None]] = [(0, 0, next(order), start, None)]
    end, end_surprise = None, math.inf
    while queue and queue[0][0] <= end_surprise:
        surprise, length, _, s, step = heapq.heappop(queue)
        if s in came_by:
            continue
        came_by[s] = step
        if mdp.is_terminal[s] and (end is None or worth[s] > worth[end]):
            end, end_surprise = s, surprise
            if worth[s] == top_worth:
                break
        for pair, outcome in choices(s):
            if outcome.next_state not in came_by:
                total = surprise + round(-1e9 * math.log(outcome.probability))
                entry = total, length + 1, next(order), outcome.next_state, (pair, outcome)
                heapq.heappush(queue, entry)
    if end is None:
        return None
    steps = []
    while step := came_by[end]:
        steps.append(step)
        end = int(mdp.pair_state[step[0]])
    return steps[::-1]


def _looping(start: int, choices: Choices) -> list[Step]:
    steps, seen, s = [], set(), start
    while s not in seen:
        seen.add(s)
        steps.append(max(choices(s), key=lambda step: step[1].probability))
        s = steps[-1][1].next_state
    return steps

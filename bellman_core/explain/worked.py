"""One backup, written out as the sums a student would do."""

from dataclasses import dataclass

import numpy as np

from bellman_core.explain.captions import shortened
from bellman_core.explain.display import Format
from bellman_core.explain.numbers import trimmed
from bellman_core.explain.sums import Sum, lookahead, number, total
from bellman_core.problems.mdp import Floats, Outcome
from bellman_core.problems.problem import Problem
from bellman_core.solvers.backup import action_values, best_pairs


@dataclass(frozen=True)
class Entry:
    """One line of working. `source` is the state whose value the line reads, if just one."""

    name: str
    working: Sum | None
    result: str
    source: int | None = None
    is_best: bool = False
    sign: str = "="  # used where the arithmetic is not shown
    pair: int | None = None
    obstacle: str = ""  # what stops the move: a wall, or the edge


class WorkedBackup:
    """The backup of `state` from `values`: by the max, or averaged by the chances in `policy`."""

    def __init__(
        self,
        problem: Problem,
        values: Floats,
        state: int,
        say: Format,
        policy: Floats | None = None,
    ) -> None:
        self.problem, self.values, self.state, self.policy = problem, values, state, policy
        self.say = Format(say.decimals)
        self.q = action_values(problem.mdp, values)
        self.best = best_pairs(problem.mdp, values)
        self.pairs = [p for p in problem.mdp.pairs(state) if policy is None or policy[p] > 0]
        self.winners = [p for p in self.pairs if self.best[p]]
        self.leading = max(self.winners or self.pairs, key=lambda p: len(problem.mdp.outcomes(p)))
        # The move whose outcomes are written out: the leading one, unless it has only one.
        self.chancy = next(
            (p for p in (self.leading, *self.pairs) if len(problem.mdp.outcomes(p)) > 1), None
        )

    @property
    def result(self) -> str:
        q = self.q[self.pairs]
        return self.say(q.max() if self.policy is None else float(q @ self.policy[self.pairs]))

    @property
    def is_random(self) -> bool:
        return self.chancy is not None

    def move(self, pair: int) -> str:
        return shortened(self.problem.mdp.action_name(pair))

    def actions(self, most: int) -> list[Entry]:
        """A line for each action, or for the best ones if `most` is too few; then any average."""
        room = most - (self.policy is not None)
        shown = sorted(sorted(self.pairs, key=lambda p: -self.q[p])[:room])
        entries = [self._action(pair) for pair in shown]
        if self.policy is None:
            return entries
        return [
            *entries,
            Entry("average" if self.is_even else "weighted", None, self.result, is_best=True),
        ]

    @property
    def is_even(self) -> bool:
        return self.policy is not None and bool(np.ptp(self.policy[self.pairs]) < 1e-12)

    def _action(self, pair: int) -> Entry:
        outcomes = self.problem.mdp.outcomes(pair)
        name, result = self.move(pair), self.say(self.q[pair])
        is_best = self.policy is None and bool(self.best[pair])
        if len(outcomes) > 1:
            shares = total(number(entry.result) for entry in self._outcomes(pair))
            return Entry(name, shares, result, is_best=is_best)
        _, landing, reward = outcomes[0]
        working, obstacle = self._lookahead(reward, landing), self._obstacle(pair, landing)
        return Entry(name, working, result, landing, is_best, pair=pair, obstacle=obstacle)

    def _obstacle(self, pair: int, landing: int) -> str:
        grid = self.problem.grid
        if grid is None or landing != self.state or not grid.blocked[pair]:
            return ""
        row, col = grid.cell_of[self.state] + grid.steps[self.problem.mdp.pair_action[pair]]
        return "wall" if 0 <= row < grid.rows and 0 <= col < grid.cols else "edge"

    def outcomes(self, most: int) -> list[Entry]:
        """Where the chancy action may land, each weighted by its chance, and the total."""
        pair = self.leading if self.chancy is None else self.chancy
        entries = self._outcomes(pair)
        everything = Entry(f"{self.move(pair)}, in all", None, self.say(self.q[pair]))
        if len(entries) >= most:
            rest = sum(self._shares(pair)[most - 2 :])
            entries[most - 2 :] = [Entry(f"{len(entries) - most + 2} more", None, self.say(rest))]
        shares = total(number(entry.result) for entry in entries)
        sign = shares.sign_for(everything.result)
        return [*entries, Entry(everything.name, None, everything.result, is_best=True, sign=sign)]

    def _by_chance(self, pair: int) -> list[Outcome]:
        return sorted(self.problem.mdp.outcomes(pair), key=lambda outcome: -outcome.probability)

    def _shares(self, pair: int) -> list[float]:
        gamma = self.problem.mdp.gamma
        return [p * (r + gamma * self.values[s]) for p, s, r in self._by_chance(pair)]

    def _outcomes(self, pair: int) -> list[Entry]:
        return [
            Entry(
                landing_name(self.problem, self.state, landing),
                number(trimmed(chance, 3), "chance") * self._lookahead(reward, landing),
                self.say(share),
                landing,
            )
            for (chance, landing, reward), share in zip(
                self._by_chance(pair), self._shares(pair), strict=True
            )
        ]

    def _lookahead(self, reward: float, landing: int) -> Sum:
        operand = self.say.operand(self.problem, landing, self.values[landing])
        return lookahead(reward, self.problem.mdp.gamma, operand)


def landing_name(problem: Problem, state: int, landing: int) -> str:
    """Where a move from `state` ends: a direction on a grid, or else the state's name."""
    grid = problem.grid
    if grid is None:
        return shortened(problem.mdp.states[landing])
    down, right = np.sign(grid.cell_of[landing] - grid.cell_of[state])
    words = (("", "down", "up")[down], ("", "right", "left")[right])
    return "-".join(filter(None, words)) or "stays"

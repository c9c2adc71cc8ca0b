"""Which rounds of policy iteration to dwell on, and what can truly be said of each."""

from dataclasses import replace

import numpy as np

from bellman_core.errors import BadInput
from bellman_core.explain.captions import Remark, counted, shortened
from bellman_core.explain.display import Format, occupied
from bellman_core.explain.worked import Entry, WorkedBackup
from bellman_core.problems.mdp import Floats, Ints
from bellman_core.problems.problem import Problem
from bellman_core.solvers.backup import action_values, per_state
from bellman_core.solvers.options import SolveOptions
from bellman_core.solvers.policy_iteration import PolicyIteration, iterate_policies
from bellman_core.solvers.reach import steps_to

MOST_ROUNDS_IN_FULL = 5
SLOW_ROUNDS = 2


def worth_watching(options: SolveOptions, problem: Problem) -> PolicyIteration:
    """Where the usual first policy is already optimal, and the user gave none, start worse."""
    run = options.policy_iteration(problem)
    if len(run.rounds) > 1 or options.policy is not None:
        return run
    run = replace(options, policy="uniform").policy_iteration(problem)
    # Random moves can lose too much to write in a cell; their first improvement seldom does.
    return iterate_policies(problem, run.rounds[1].policy) if len(run.rounds) > 2 else run


class Rounds:
    """Rounds are counted from 1. Only states where a choice is seen count as flipping."""

    def __init__(self, run: PolicyIteration, say: Format, noun: str) -> None:
        self.run, self.problem, self.noun = run, run.trace.problem, noun
        self.say, self.count = Format(say.decimals), len(run.rounds)
        self.all_in_full = self.count <= MOST_ROUNDS_IN_FULL
        mdp, grid = self.problem.mdp, self.problem.grid
        self._choosing = np.diff(mdp.pair_start) > 1
        self._choosing[list(grid.jumps) if grid else []] = False
        if not self._choosing.any():
            raise BadInput(
                f"--grid: no state of {self.problem.name} has a choice of moves, so there is no "
                "policy to improve; try --scene rings"
            )
        self.flip_counts = np.array([len(self.flips(k)) for k in range(1, self.count + 1)])

    def _remark(self, template: str, **facts: object) -> Remark:
        return Remark(template.replace("<cell>", self.noun), facts)

    def slow(self) -> range:
        """The rounds before the last that get beats of their own."""
        return range(1, self.count if self.all_in_full else SLOW_ROUNDS + 1)

    def flips(self, k: int) -> Ints:
        return np.flatnonzero(self.run.rounds[k - 1].flipped & self._choosing)

    def redirected(self) -> Ints:
        return np.flatnonzero(self.run.redirected & self._choosing)

    def delays(self, k: int) -> Floats:
        """Values arrive against the arrows, from the terminals back."""
        mdp = self.problem.mdp
        steps = steps_to(mdp, mdp.is_terminal, self.run.rounds[k - 1].policy > 0)
        steps = np.where(steps < 0, steps.max() + 1, steps)
        return np.asarray(0.7 * steps / max(1, steps.max()))

    def evaluated(self, most: int) -> tuple[int, list[Entry]]:
        """A state of the first round, and the sum that its value satisfies."""
        first = self.run.rounds[0]
        state = int(np.argmax(np.where(self._choosing, np.abs(first.values), -1)))
        worked = WorkedBackup(self.problem, first.values, state, self.say, first.policy)
        if len(worked.pairs) > 1:
            *moves, mean = worked.actions(most)
            if len(moves) < len(worked.pairs):  # the lines shown do not add up to it
                mean = replace(mean, name=f"{mean.name}, all {len(worked.pairs)}")
            return state, [*moves, mean]
        return state, worked.outcomes(most) if worked.is_random else worked.actions(most)[:1]

    def gainer(self) -> WorkedBackup:
        """The first round's flip that gains most; with none, the choice that matters most."""
        mdp, values, flips = self.problem.mdp, self.run.rounds[0].values, self.flips(1)
        q = action_values(mdp, values)
        among = flips if flips.size else np.flatnonzero(self._choosing)
        floor = values if flips.size else per_state(mdp, np.minimum, q)
        gain = (per_state(mdp, np.maximum, q) - floor)[among]
        return WorkedBackup(self.problem, values, int(among[np.argmax(gain)]), self.say)

    def tie(self) -> WorkedBackup | None:
        """A state that keeps its one move in the first round, though another scores as well."""
        mdp, first = self.problem.mdp, self.run.rounds[0]
        ties = per_state(mdp, np.add, self.run.trace.best(1).astype(float))
        is_single = per_state(mdp, np.maximum, first.policy) == 1
        kept = np.flatnonzero((ties > 1) & is_single & ~first.flipped & self._choosing)
        if not kept.size:
            return None
        return WorkedBackup(self.problem, first.values, int(kept[np.argmin(ties[kept])]), self.say)

    def scores(self, worked: WorkedBackup, most: int) -> tuple[list[Entry], list[bool]]:
        """Lines whose `is_best` marks the new moves, and whether each is an old one."""
        first = self.run.rounds[0]
        ranked = sorted(
            worked.pairs, key=lambda p: (-first.improved[p], -first.policy[p], -worked.q[p])
        )
        entries = dict(zip(worked.pairs, worked.actions(len(worked.pairs)), strict=True))
        shown = sorted(ranked[:most])
        lines = [replace(entries[p], is_best=bool(first.improved[p])) for p in shown]
        return lines, [bool(first.policy[p]) for p in shown]

    def _old_moves(self, worked: WorkedBackup) -> list[str]:
        return [worked.move(p) for p in worked.pairs if self.run.rounds[0].policy[p]]

    def opening(self) -> Remark:
        mdp, used = self.problem.mdp, self.run.given > 0
        if np.bincount(mdp.pair_state[used]).max() > 1:
            return self._remark("Begin with any policy, however poor. This one mixes its moves.")
        if np.ptp(mdp.pair_action[used]) == 0:
            move = shortened(mdp.action_name(int(np.argmax(used))))
            return self._remark("Begin with any policy, however poor: always “{move}”.", move=move)
        return self._remark("Begin with any policy, however poor: one move for each <cell>.")

    def redirect(self) -> Remark:
        template = "It can loop for ever, and at γ = 1 that has no value. So first we turn {cells}."
        return self._remark(template, cells=counted(len(self.redirected()), self.noun))

    def evaluate(self, k: int) -> Remark:
        before, after = self.run.trace.values[k - 1 : k + 1]
        rises = (after - before > 1e-11 * np.abs(before)) & occupied(self.problem)
        if k == 1:
            template = "Evaluate: what is each <cell> worth if we always follow this policy?"
        elif not rises.any():
            template = "Round {round}: evaluate the new policy."
        elif k == 2:
            template = "Evaluate the new policy: the value rises in {cells}, and falls in none."
        else:
            template = "Round {round}: the value rises in {cells}."
        return self._remark(template, round=k, cells=counted(int(rises.sum()), self.noun))

    def compare(self, worked: WorkedBackup) -> Remark:
        first, old = self.run.rounds[0], self._old_moves(worked)
        new = max(worked.pairs, key=lambda p: first.improved[p])
        if not first.flipped[worked.state]:
            template = "To improve, score each move by these values. Nothing beats “{move}”."
        elif worked.q[new] - first.values[worked.state] <= 1e-11 * abs(worked.q[new]):
            template = "“{move}” only ties, but going on unpaid for ever beats a loss."
        elif len(old) > 1:
            template = "To improve, score each move by these values. Here “{move}” beats the mix."
        else:
            template = "To improve, score each move by these values. Here “{move}” beats “{old}”."
        return self._remark(template, move=worked.move(new), old=old[0])

    def keep(self, worked: WorkedBackup) -> Remark:
        template = "Here {count} moves tie for best. On a tie, keep the old one: “{move}”."
        return self._remark(template, count=len(worked.winners), move=self._old_moves(worked)[0])

    def improve(self, k: int) -> Remark:
        count = len(self.flips(k))
        template = "Improve: the move changes in {cells}."
        if k == 1:
            template = "Improve every <cell> that way. The move changes in {cells}."
        return self._remark(template, round=k, count=count, cells=counted(count, self.noun))

    def fast_forward(self) -> Remark:
        template = "Fast forward: evaluate, improve, and again, up to round {last}."
        return self._remark(template, last=self.count)

    def stable(self) -> Remark:
        template = "In round {round} no move changes. Nothing beats this policy: it is optimal."
        return self._remark(template, round=self.count)

    def description(self) -> str:
        problem = self.problem
        return (
            f"Policy iteration on {problem.title or problem.name}: a policy is evaluated and "
            f"improved in turn, until no move changes in round {self.count}."
        )

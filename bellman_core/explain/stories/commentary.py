"""What can truly be said of a run of sweeps. Each remark is a caption template and its facts."""

import numpy as np

from bellman_core.explain.captions import Remark, counted, shortened
from bellman_core.explain.display import Format, occupied
from bellman_core.explain.numbers import trimmed
from bellman_core.explain.report import NAMES, step_name
from bellman_core.explain.spread import Spread
from bellman_core.explain.worked import WorkedBackup
from bellman_core.problems.mdp import Ints
from bellman_core.solvers.trace import SWEEPING, Trace
from bellman_core.solvers.walk import Walk

SETTLED = 1e-5  # relative to the rewards; a looser tolerance stops a run that is still moving


class Commentary:
    def __init__(
        self, trace: Trace, spread: Spread, say: Format, noun: str, *, shows_scores: bool = False
    ) -> None:
        self.unit, self._shows_scores = step_name(trace), shows_scores
        self.trace, self.spread, self.noun = trace, spread, noun
        self.say = Format(say.decimals)
        self.title = NAMES.get(trace.algorithm, trace.algorithm.replace("-", " ").capitalize())
        last_change = trace.residuals[-1] if trace.sweeps else 0
        self._is_settled = trace.converged and (
            trace.algorithm == "policy-iteration"
            or last_change <= SETTLED * trace.problem.mdp.reward_size
        )
        self._is_optimal = self._is_settled and trace.policy is None and self.unit != "episode"
        self._gamma = trimmed(trace.problem.mdp.gamma, 8)

    def _remark(self, template: str, **facts: object) -> Remark:
        words = {
            "<cell>": self.noun,
            "<ring>": "ring" if self.trace.problem.grid else "step",
            "<sweep>": self.unit,
            "<Sweep>": self.unit.capitalize(),
        }
        for slot, word in words.items():
            template = template.replace(slot, word)
        return Remark(template, {"gamma": self._gamma, **facts})

    def counter(self, k: int) -> str:
        """For the heading. A learner's estimates never quite settle, so they get no warning."""
        trace = self.trace
        cut_short = k == trace.sweeps and not trace.converged and self.unit != "episode"
        return f"{k}" + " (not settled)" * bool(cut_short and (k == 0 or trace.changed(k).any()))

    def world(self) -> Remark:
        mdp, first = self.trace.problem.mdp, self.trace.values[0]
        policy, question = self.trace.policy, "How good is each <cell>?"
        if policy is not None:
            is_uniform = np.allclose(policy * np.bincount(mdp.pair_state)[mdp.pair_state], 1)
            question = question[:-1] + (
                " under random moves?" if is_uniform else " under a policy?"
            )
        if mdp.is_terminal.all():
            return self._remark("Every <cell> here is a terminal: there is no move to make.")
        if first[~mdp.is_terminal].any():
            return self._remark(question + " We begin with a guess.")
        if first.any() and policy is not None:
            return self._remark(question + " All but the terminals start at 0.")
        if first.any():
            return self._remark(question + " We know only the terminals; the rest start at 0.")
        return self._remark(question + " We do not know yet, so all start at 0.")

    def outcomes(self, worked: WorkedBackup) -> Remark:
        assert worked.chancy is not None
        template = "Move “{move}” can end in several ways. Weigh each outcome by its chance."
        return self._remark(template, move=worked.move(worked.chancy))

    def backup(self, worked: WorkedBackup, shown: int) -> Remark:
        if shown < len(worked.pairs):
            template = "Score all {moves} moves from this <cell>. Here are the top {shown}."
            return self._remark(template, moves=len(worked.pairs), shown=shown)
        if worked.is_random:
            return self._remark("Score every move from this <cell> that way.")
        return self._remark(
            "Score each move: the reward it pays, plus γ times the value where it lands."
        )

    def choice(self, worked: WorkedBackup) -> Remark:
        if len(worked.pairs) == 1:
            template = "The only move is “{move}”, so the <cell> takes its score: {value}."
        elif worked.is_even:
            template = "The moves are equally likely, so the <cell> takes their average: {value}."
        elif worked.policy is not None:
            template = "Average by the policy's chances: the <cell> becomes {value}."
        elif len(worked.winners) > 1:
            template = "{ties} moves tie for best, so the <cell> takes their score, {value}."
        else:
            template = "The best move is “{move}”, so the <cell> takes its score: {value}."
        move, ties = worked.move(worked.leading), len(worked.winners)
        return self._remark(template, move=move, ties=ties, value=worked.result)

    def equation(self) -> Remark:
        if self.trace.policy is not None:
            return self._remark(
                "In symbols: v is value, R reward, π the policy and s′ where you land."
            )
        if not self.trace.problem.mdp.deterministic:
            return self._remark(
                "In symbols: v is value, R reward, and P the chance that move a lands in s′."
            )
        return self._remark("In symbols: v is value, R reward. From state s, move a lands in s′.")

    def sweep(self, k: int) -> Remark:
        trace = self.trace
        changed = np.flatnonzero(trace.changed(k) & occupied(trace.problem))
        ring = self.spread.ring(k)
        cells = counted(len(changed), self.noun)
        template = self._sweep_template(k, changed, ring)
        if self._shows_scores:  # a losing move's score may change in other cells too
            template = template.replace("changes {cells}", "changes the best score in {cells}")
        return self._remark(
            template,
            sweep=k,
            residual=self.say(np.abs(trace.values[k] - trace.values[k - 1]).max()),
            count=len(changed),
            cells=cells,
            value=self.say(trace.values[k][ring[0]] if ring.size else 0),
        )

    def _sweep_template(self, k: int, changed: Ints, ring: Ints) -> str:
        trace, mdp = self.trace, self.trace.problem.mdp
        before, after = trace.values[k - 1], trace.values[k]
        if k == trace.sweeps and trace.algorithm not in SWEEPING:
            return self._recorded_ending()
        if not trace.changed(k).any():
            if trace.algorithm in SWEEPING:
                return "Sweep {sweep} changes nothing: the values have settled."
            return "<Sweep> {sweep} changes no <cell>'s value."
        if k == trace.sweeps:
            return self._ending()
        if trace.in_place and k == 1:
            return "In place, each <cell> reads the newest values. Sweep 1 changes {cells}."
        plainly = "<Sweep> {sweep} changes {cells}. The largest change is {residual}."
        if trace.in_place or trace.algorithm not in SWEEPING:
            return plainly
        if (example := self.spread.example()) and k == example[0]:
            return "A sweep does this in every <cell> at once. Sweep {sweep} changes {cells}."
        if mdp.is_terminal[changed].all():
            return "In sweep {sweep} the terminals take their numbers."
        if not ring.size:
            return plainly
        others = np.setdiff1d(changed, ring)
        if not others.size:
            shrunk = mdp.gamma < 1 and np.allclose(
                after[ring], mdp.gamma * before[self.spread.sources(k)], atol=0
            )
            if shrunk and np.ptp(after[ring]) == 0:
                return "Sweep {sweep}: value spreads by one <ring>, and γ shrinks it to {value}."
            return "Sweep {sweep}: value spreads by one <ring>, to {cells}."
        if (after[others] < before[others]).all():
            return "Sweep {sweep}: value spreads by one <ring>, while other <cell>s sink."
        return "Sweep {sweep}: value spreads by one <ring>, and other <cell>s adjust."

    def _ending(self) -> str:
        if not self.trace.converged:
            return "Stopped at <sweep> {sweep}, not settled: the last change was {residual}."
        if not self._is_settled:
            return (
                "Stopped at <sweep> {sweep}: the last change, {residual}, is within the tolerance."
            )
        return "By sweep {sweep} the largest change is only {residual}: the values have settled."

    def _recorded_ending(self) -> str:
        trace = self.trace
        if self.unit == "episode":
            return "These are the estimates after episode {sweep}."
        if self._is_settled:
            return "After <sweep> {sweep} the values satisfy the Bellman equation."
        if not trace.converged and not trace.changed(trace.sweeps).any():
            return "<Sweep> {sweep} changes nothing, yet these values fail the Bellman equation."
        return self._ending()

    def fast_forward(self) -> Remark:
        template = "Fast forward: the same step, again and again, up to sweep {last}."
        if self.trace.algorithm not in SWEEPING:
            template = "Fast forward, up to <sweep> {last}."
        return self._remark(template, last=self.trace.sweeps)

    def policy(self) -> Remark:
        mdp = self.trace.problem.mdp
        ties = (np.bincount(mdp.pair_state[self.trace.best()], minlength=1) > 1).any()
        if self.trace.learned_q is not None:
            return self._remark("Each <cell> shows the moves that the learner rates best.")
        if self.trace.policy is not None and self._is_settled:
            return self._remark("The greedy moves score best under this policy's values.")
        if not self._is_optimal:
            return self._remark("Each <cell> shows the moves that score best under these values.")
        tail = " Some have several: a tie." if ties else " That is the optimal policy."
        return self._remark("Each <cell> shows its best move." + tail)

    def walk(self, walk: Walk) -> Remark:
        moves = ", ".join(shortened(self.trace.problem.mdp.action_name(p)) for p in walk.pairs[:20])
        steps = counted(len(walk.pairs), "step")
        route = "{moves}" if 0 < len(moves) <= 36 else "{steps}"
        if walk.ending == "unreachable":
            template = "The walk stops where it repeats: no terminal can be reached."
        elif walk.ending == "endless" and self._is_optimal:
            template = (
                "The walk stops where it repeats: going on forever is worth more than ending."
            )
        elif walk.ending == "endless":
            template = "The walk stops where it repeats: these moves never reach a terminal."
        elif walk.kind == "intended":
            template = f"The intended path, if no move slips: {route}."
        elif walk.kind == "likeliest":
            template = "Moves are chancy. The likeliest single path to any terminal takes {steps}."
        else:
            template = f"Follow the best moves from the start: {route}."
        return self._remark(template, moves=moves, steps=steps, count=len(walk.pairs))

    def description(self) -> str:
        trace, problem = self.trace, self.trace.problem
        outcome = "settle in" if trace.converged else "have not settled after"
        words = (
            f"{self.title} on {problem.title or problem.name}, with gamma {self._gamma}: "
            f"the values {outcome} {counted(trace.sweeps, self.unit)}"
        )
        if problem.start is None:
            return words + "."
        return f"{words}, and the start is worth {self.say(trace.values[-1][problem.start])}."

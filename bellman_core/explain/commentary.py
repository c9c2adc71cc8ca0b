"""What can truly be said of a run of sweeps. Each remark is a caption template and its facts."""

import numpy as np

from bellman_core.explain.captions import Remark, counted, shortened
from bellman_core.explain.display import Format, occupied
from bellman_core.explain.numbers import trimmed
from bellman_core.explain.spread import Spread
from bellman_core.explain.worked import WorkedBackup
from bellman_core.problems.mdp import Ints
from bellman_core.solvers.trace import SWEEPING, Trace
from bellman_core.solvers.walk import Walk

_TITLES = {"value-iteration": "Value iteration", "policy-evaluation": "Policy evaluation"}


class Commentary:
    def __init__(self, trace: Trace, spread: Spread, say: Format, noun: str) -> None:
        self.trace, self.spread, self.noun = trace, spread, noun
        self.say = Format(say.decimals)
        self.title = _TITLES.get(trace.algorithm, "Recorded values")
        self._is_optimal = trace.converged and trace.algorithm == "value-iteration"
        self._gamma = trimmed(trace.problem.mdp.gamma, 8)

    def _remark(self, template: str, **facts: object) -> Remark:
        return Remark(template.replace("<cell>", self.noun), {"gamma": self._gamma, **facts})

    def world(self) -> Remark:
        mdp, first = self.trace.problem.mdp, self.trace.values[0]
        question = "How good is each <cell>" + (
            "?" if self.trace.policy is None else " under a policy?"
        )
        if mdp.is_terminal.all():
            return self._remark("Every <cell> here is a terminal: there is no move to make.")
        if first[~mdp.is_terminal].any():
            return self._remark(question + " We begin with a guess.")
        if first.any():
            return self._remark(question + " We know only the terminals; the rest start at 0.")
        return self._remark(question + " We do not know yet, so all start at 0.")

    def outcomes(self, worked: WorkedBackup) -> Remark:
        template = "“{move}” may end in several ways. Weigh each outcome by its chance."
        return self._remark(template, move=worked.move(worked.leading))

    def backup(self, worked: WorkedBackup) -> Remark:
        if worked.is_random:
            return self._remark("Score every move from this <cell> that way.")
        return self._remark(
            "Score each move: the reward it pays, plus γ times the value where it lands."
        )

    def choice(self, worked: WorkedBackup) -> Remark:
        if worked.policy is not None:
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
        return self._remark("In symbols: v is value, R reward, and s′ is where move a lands.")

    def sweep(self, k: int) -> Remark:
        trace = self.trace
        changed = np.flatnonzero(trace.changed(k) & occupied(trace.problem))
        ring = self.spread.ring(k)
        return self._remark(
            self._sweep_template(k, changed, ring),
            sweep=k,
            residual=self.say(trace.residuals[k - 1]),
            count=len(changed),
            cells=counted(len(changed), self.noun),
            value=self.say(trace.values[k][ring[0]] if ring.size else 0),
        )

    def _sweep_template(self, k: int, changed: Ints, ring: Ints) -> str:
        trace, mdp = self.trace, self.trace.problem.mdp
        before, after = trace.values[k - 1], trace.values[k]
        if not trace.changed(k).any():
            settled = trace.algorithm in SWEEPING
            return "Sweep {sweep} changes nothing" + (
                ": the values have settled." if settled else "."
            )
        if k == trace.sweeps:
            return self._ending()
        if trace.in_place and k == 1:
            return "In place, each <cell> reads the newest values. Sweep 1 changes {cells}."
        if trace.in_place or trace.algorithm not in SWEEPING or not ring.size:
            return "Sweep {sweep} changes {cells}. The largest change is {residual}."
        if mdp.is_terminal[changed].all():
            return "In sweep {sweep} the terminals take their numbers."
        if k == 1:
            return "A sweep does this in every <cell> at once. Sweep 1 changes {cells}."
        others = np.setdiff1d(changed, ring)
        if not others.size:
            shrunk = mdp.gamma < 1 and np.allclose(
                after[ring], mdp.gamma * before[self.spread.sources(k)], atol=0
            )
            if shrunk and np.ptp(after[ring]) == 0:
                return "Sweep {sweep}: the ring moves out a step, and γ shrinks it to {value}."
            return "Sweep {sweep}: the ring moves out a step, to {cells}."
        if (after[others] < before[others]).all():
            return "Sweep {sweep}: the ring moves out a step, while other <cell>s sink."
        return "Sweep {sweep}: the ring moves out a step, and other <cell>s adjust."

    def _ending(self) -> str:
        if not self.trace.converged:
            return "Stopped at sweep {sweep}, not settled: the last change was {residual}."
        if self.trace.residuals[-1] == 0:
            return "Sweep {sweep} changes nothing: the values have settled."
        return "By sweep {sweep} the largest change is only {residual}: the values have settled."

    def fast_forward(self) -> Remark:
        template = "Fast forward: the same step, again and again, up to sweep {last}."
        return self._remark(template, last=self.trace.sweeps)

    def policy(self) -> Remark:
        mdp = self.trace.problem.mdp
        ties = (np.bincount(mdp.pair_state[self.trace.best()], minlength=1) > 1).any()
        if self.trace.policy is not None:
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
            template = "Moves are chancy. The likeliest path that arrives takes {steps}."
        else:
            template = f"Follow the best moves from the start: {route}."
        return self._remark(template, moves=moves, steps=steps, count=len(walk.pairs))

    def description(self) -> str:
        trace, problem = self.trace, self.trace.problem
        outcome = "settle in" if trace.converged else "have not settled after"
        words = (
            f"{self.title} on {problem.title or problem.name}, with gamma {self._gamma}: "
            f"the values {outcome} {counted(trace.sweeps, 'sweep')}"
        )
        if problem.start is None:
            return words + "."
        return f"{words}, and the start is worth {self.say(trace.values[-1][problem.start])}."

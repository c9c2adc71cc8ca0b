"""One real transition, and the target that each learner makes of it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bellman_core.errors import BadInput
from bellman_core.explain.captions import Remark, shortened
from bellman_core.explain.display import Format
from bellman_core.explain.numbers import trimmed
from bellman_core.explain.sums import Piece, lookahead, number, total
from bellman_core.explain.worked import Entry
from bellman_core.problems.mdp import Floats
from bellman_core.solvers.backup import denoised, epsilon_greedy
from bellman_core.solvers.episodes import sample_episode
from bellman_core.solvers.trace import Trace

EPISODES, STEPS = 40, 12  # how far to look for a telling transition


@dataclass(frozen=True)
class Target:
    """r + gamma x `term`, where the term weighs the next state's action values by `weights`."""

    weights: Floats
    term: str
    value: str
    pieces: list[Piece]  # the sum; its keys are reward, discount, value and result


@dataclass(frozen=True)
class Transition:
    """The walk so far ends with s and s'. `pair` led from one to the other; `next_pair` follows."""

    trace: Trace
    say: Format
    epsilon: float
    q: Floats
    chances: Floats
    walk: tuple[int, ...]
    pair: int
    reward: float
    next_pair: int

    @property
    def options(self) -> range:
        """The next state's pairs."""
        return self.trace.problem.mdp.pairs(self.walk[-1])

    @cached_property
    def targets(self) -> list[Target]:
        """By the average, by the action taken, and by the max."""
        pairs = np.array(self.options)
        best = pairs[np.argmax(self.q[pairs])]
        ways = (self.chances[pairs], pairs == self.next_pair, pairs == best)
        return [self._target(weights.astype(float)) for weights in ways]

    def _target(self, weights: Floats) -> Target:
        q, gamma = self.q[self.options], self.trace.problem.mdp.gamma
        term = float(denoised(weights @ q, weights @ np.abs(q)))
        size = np.abs(self.reward) + gamma * np.abs(term)
        value = self.say(float(denoised(np.array(self.reward + gamma * term), size)))
        pieces = lookahead(self.reward, gamma, self.say(term)).equals(value)
        return Target(weights, self.say(term), value, pieces)

    def averaging(self, most: int) -> list[Entry]:
        """The average written out, the likeliest moves first."""
        mdp, shares = self.trace.problem.mdp, self.chances * self.q
        pairs = sorted(self.options, key=lambda pair: -self.chances[pair])
        kept = len(pairs) if len(pairs) < most else most - 2
        entries = [
            Entry(
                mdp.action_name(pair),
                number(trimmed(self.chances[pair], 3), key="chance")
                * number(self.say(self.q[pair]), "value"),
                self.say(shares[pair]),
                pair,
            )
            for pair in pairs[:kept]
        ]
        if rest := pairs[kept:]:
            entries.append(Entry(f"{len(rest)} more", None, self.say(shares[rest].sum())))
        term = self.targets[0].term
        sign = total(number(entry.result) for entry in entries).sign_for(term)
        return [*entries, Entry("average", None, term, sign=sign)]

    def by_another_walker(self, seed: int) -> "Transition":
        """The same step by a random walker; or by a greedy one, if this one is near random."""
        epsilon = float(self.epsilon <= 0.5)
        chances = epsilon_greedy(self.trace.problem.mdp, self.trace.values[-1], epsilon)
        possible = [pair for pair in self.options if chances[pair]]
        unlike = [p for p in possible if self.say(self.q[p]) != self.targets[1].term]
        next_pair = int(np.random.default_rng(seed).choice(unlike or possible))
        return replace(self, epsilon=epsilon, chances=chances, next_pair=next_pair)


def telling_transition(trace: Trace, say: Format, epsilon: float, seed: int) -> Transition:
    """From seeded epsilon-greedy walks, the first step on which the targets differ the most."""
    problem, q = trace.problem, trace.q()
    chances, found = epsilon_greedy(problem.mdp, trace.values[-1], epsilon), None
    merit = (0, False)
    for attempt in range(EPISODES):
        walk = sample_episode(problem, chances, seed=seed * EPISODES + attempt, max_steps=STEPS)
        for t in range(len(walk.pairs) - 1):
            step = Transition(
                trace, say, epsilon, q, chances, walk.states[: t + 2],
                walk.pairs[t], walk.rewards[t], walk.pairs[t + 1],
            )  # fmt: skip
            mine = (len({target.value for target in step.targets}), step.walk[-2] != step.walk[-1])
            if mine > merit:
                found, merit = step, mine
            if merit == (3, True):
                return step
    if found is None:
        raise BadInput(
            f"--grid: walks on {problem.name} end after one move, so there is no next action; "
            "try a larger grid"
        )
    return found


class TargetRemarks:
    def __init__(self, step: Transition) -> None:
        self._step, self._mdp = step, step.trace.problem.mdp
        self._is_table = step.trace.problem.grid is None

    def _remark(self, template: str) -> Remark:
        step = self._step
        average, taken, best = step.targets
        facts = {
            "epsilon": trimmed(step.epsilon),
            "move": shortened(self._mdp.action_name(step.pair)),
            "next_move": shortened(self._mdp.action_name(step.next_pair)),
            "state": shortened(self._mdp.states[step.walk[-2]], 10),
            "landing": shortened(self._mdp.states[step.walk[-1]], 10),
            "reward": trimmed(step.reward),
            "average": average.value,
            "taken": taken.value,
            "best": best.value,
        }
        return Remark(template, facts)

    def wedges(self) -> Remark:
        if self._is_table:
            return self._remark(
                "Each dot is a move. Its blue number is q: what that move is worth."
            )
        return self._remark(
            "Cut each cell into its moves. A wedge holds q: what that move is worth."
        )

    def step(self) -> Remark:
        if self._is_table:
            return self._remark(
                "A step: a is “{move}”, from s = {state} to s′ = {landing}. It pays {reward}."
            )
        return self._remark(
            "One real step: in cell s, move a is “{move}”. It pays {reward} and lands in s′."
        )

    def form(self) -> Remark:
        return self._remark(
            "That move's target: the reward, plus γ times a value from s′. But which value?"
        )

    def average(self) -> Remark:
        return self._remark(
            "Average over the next move, a′. Policy π picks the best, or any with chance {epsilon}."
        )

    def expected_sarsa(self) -> Remark:
        return self._remark(
            "Policy evaluation averages like that. So does Expected SARSA: it aims at {average}."
        )

    def sarsa(self) -> Remark:
        return self._remark(
            "SARSA uses a′, the move really taken next. That was “{next_move}”: it aims at {taken}."
        )

    def q_learning(self) -> Remark:
        return self._remark(
            "Q-learning uses the best next move, whatever was taken. It aims at {best}."
        )

    def compare(self) -> Remark:
        count = len({target.value for target in self._step.targets})
        outcome = ("here all three targets agree", "here two targets agree", "three targets")
        return self._remark(f"Only the value from s′ changed. One step, and {outcome[count - 1]}.")

    def another_walker(self, other: Transition) -> Remark:
        walker = "moves at random" if other.epsilon else "never explores"
        return self._remark(f"Suppose the same step came from a walker who {walker}.")

    def off_policy(self) -> Remark:
        return self._remark(
            "The max still gives {best}. It never asks who walked: it is off-policy."
        )

    def description(self) -> str:
        problem, (average, taken, best) = self._step.trace.problem, self._step.targets
        return (
            f"One step on {problem.title or problem.name} gives the targets {average.value} for "
            f"Expected SARSA, {taken.value} for SARSA and {best.value} for Q-learning."
        )

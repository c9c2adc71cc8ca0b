"""What several modern methods would aim at, on the last few steps of one sampled episode.

A table, part way through Q-learning, stands in for their networks. Posts count those steps from 0.
"""

from dataclasses import replace

import numpy as np

from bellman_core.errors import BadInput
from bellman_core.explain.captions import Remark, counted, shortened
from bellman_core.explain.numbers import signed, trimmed
from bellman_core.explain.settled import brief_format
from bellman_core.explain.sums import Piece, Sum, lookahead, number, total
from bellman_core.problems.mdp import Floats
from bellman_core.problems.problem import Problem
from bellman_core.solvers.backup import denoised, epsilon_greedy
from bellman_core.solvers.episodes import Episode, sample_episode
from bellman_core.solvers.learning import learn

MOST_STEPS = 4
LAMBDA = 0.5
PRACTICE_EPISODES = 24
_ATTEMPTS = 200


def backups(episode: Episode, estimates: Floats, steps: int) -> Floats:
    """[steps + 1] what reaches each post when the estimate so many steps on is carried back."""
    return replace(episode, rewards=episode.rewards[:steps]).returns(float(estimates[steps]))


def lambda_weights(steps: int) -> Floats:
    """[steps] (1 - lambda) lambda^(n - 1); the longest return takes all that is left."""
    weights = (1 - LAMBDA) * LAMBDA ** np.arange(steps, dtype=float)
    weights[-1] = LAMBDA ** (steps - 1)
    return weights


def _longer_than_a_step(problem: Problem, chances: Floats, seed: int, max_steps: int) -> Episode:
    for attempt in range(_ATTEMPTS):
        episode = sample_episode(problem, chances, seed=seed + attempt, max_steps=max_steps)
        if len(episode.pairs) > 1:
            return episode
    raise BadInput(f"--grid: episodes of {problem.name} end after one step; this scene needs two")


class Targets:
    def __init__(self, problem: Problem, seed: int, digits: int | None) -> None:
        mdp, self._digits = problem.mdp, digits
        learning = learn(problem, "q-learning", episodes=PRACTICE_EPISODES, runs=1, seed=seed)
        chances = epsilon_greedy(mdp, learning.exact, learning.epsilon)
        whole = _longer_than_a_step(problem, chances, seed, learning.max_steps)
        self.steps = steps = min(MOST_STEPS, len(whole.pairs))
        self.is_whole = whole.ended and steps == len(whole.pairs)
        self.episode = episode = replace(
            whole,
            states=whole.states[-steps - 1 :],
            pairs=whole.pairs[-steps:],
            rewards=whole.rewards[-steps:],
        )
        tables = learning.trace.values[:, episode.states]
        practice = max(range(1, len(tables)), key=lambda k: self._variety(tables[k]))
        self.table = learning.trace.values[practice]
        self.estimates, self.q = tables[practice], learning.trace.q(practice)[episode.pairs[0]]
        self.carried = [backups(episode, self.estimates, n) for n in range(1, steps + 1)]
        self.returns = np.array([chain[0] for chain in self.carried])
        self.target = float(self.returns[0])
        self.weights = lambda_weights(steps)
        self.blend = float(self.weights @ self.returns)
        self.choices = [len(mdp.pairs(state)) for state in episode.states[:-1]]
        self.move = shortened(mdp.action_name(episode.pairs[0]), 12)
        self.say = brief_format(np.r_[self.estimates, self.returns], digits, figures=3)
        self.decimals = max(len(self.say(v).partition(".")[2]) for v in self.estimates)
        self.rewards = [signed(reward) for reward in episode.rewards]

    def _variety(self, estimates: Floats) -> float:
        """A half-learned table teaches most: its numbers differ, and step one is good news."""
        returns = [backups(self.episode, estimates, n + 1)[0] for n in range(self.steps)]
        numbers = np.r_[0, estimates, returns]
        return len(np.unique((numbers / (np.abs(numbers).max() or 1)).round(2))) + 1.5 * float(
            returns[0] > estimates[0]
        )

    def gap(self, estimate: float) -> float:
        """How far the one-step target lies above `estimate`."""
        size = np.array(abs(self.target) + abs(estimate))
        return float(denoised(np.array(self.target - estimate), size))

    def _minus(self, first: float, second: float) -> Sum:
        return number(self.say(first), key="target") - number(self.say(second), "value", "estimate")

    def one_step(self) -> list[Piece]:
        working = lookahead(
            self.episode.rewards[0], self.episode.gamma, self.say(self.estimates[1])
        )
        return [Piece("target = "), *working.equals(self.say(self.target))]

    def squared_error(self) -> list[Piece]:
        gap = self._minus(self.target, self.q)
        square = Sum((Piece("("), *gap.pieces, Piece(")²")), gap.typed**2)
        loss = self.gap(self.q) ** 2
        say = brief_format(np.array([loss]), self._digits, figures=3)  # a square has its own scale
        return [Piece("= "), *square.equals(say(loss))]

    def td_error(self) -> list[Piece]:
        start = self.estimates[0]
        return [Piece("= "), *self._minus(self.target, start).equals(self.say(self.gap(start)))]

    def chain(self, steps: int) -> Sum:
        """The n-step return: discounted rewards, keyed `reward-0` and on, then a sign's number."""
        gamma = self.episode.gamma
        rewards = (
            number(self.say(gamma**t * reward), "reward", f"reward-{t}")
            for t, reward in enumerate(self.episode.rewards[:steps])
        )
        sign = number(self.say(self.estimates[steps]), "value")
        return total([*rewards, number(trimmed(gamma**steps, 3), "discount") * sign])

    def blended(self) -> list[Piece]:
        terms = total(
            number(trimmed(weight)) * number(self.say(value))
            for weight, value in zip(self.weights, self.returns, strict=True)
        )
        result = self.say(self.blend)
        return [Piece(f"λ-return {terms.sign_for(result)} "), Piece(result, key="result")]

    def advantage(self) -> list[Piece]:
        start = self.estimates[0]
        gain = denoised(np.array(self.blend - start), np.array(abs(self.blend) + abs(start)))
        return [Piece("GAE = "), *self._minus(self.blend, start).equals(self.say(float(gain)))]

    def mean(self) -> list[Piece]:
        visits = [number(self.say(g), key=f"visit-{n}") for n, g in enumerate(self.returns)]
        listed = [piece for visit in visits for piece in (Piece(",  "), *visit.pieces)][1:]
        mean = Sum((Piece("mean of  "), *listed), total(visits).typed / self.steps)
        return mean.equals(self.say(self.returns.mean()), "value")

    def remark(self, template: str) -> Remark:
        facts = {
            "steps": counted(self.steps, "step"),
            "target": self.say(self.target),
            "move": self.move,
            "lambda": trimmed(LAMBDA),
            "blend": self.say(self.blend),
        }
        return Remark(template, facts)

    def opening(self) -> Remark:
        which = "One episode of {steps}." if self.is_whole else "{steps} of one episode."
        return self.remark(which + " Each sign holds a learner's rough estimate, V.")

    def verdict(self) -> tuple[str, Remark]:
        """What the actor does with its move, in a word or two and in a caption."""
        surprise = self.gap(self.estimates[0])
        if surprise == 0 or self.choices[0] == 1:
            reason = "the gap δ is 0" if surprise == 0 else "the critic learns from the gap δ"
            return "no change", self.remark(f"Actor-critic: {reason}. “{{move}}” stays as likely.")
        side, change = ("above", "more likely") if surprise > 0 else ("below", "less likely")
        template = (
            f"A critic finds the target {side} V by δ, so its actor makes “{{move}}” {change}."
        )
        return change, self.remark(template)

    def description(self) -> str:
        template, facts = self.remark(
            "On {steps} of one episode, the one-step target {target} is used as DQN and an "
            "actor-critic use it, then lengthened into n-step returns, blended into the "
            "lambda-return {blend}, and backed up a search tree."
        )
        return template.format_map(facts)

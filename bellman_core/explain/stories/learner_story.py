"""Which moments of a learner's first run to replay, and what can truly be said of them."""

from itertools import chain, groupby
from typing import NamedTuple

import numpy as np

from bellman_core.explain.captions import Remark, counted, shortened
from bellman_core.explain.display import Format
from bellman_core.explain.numbers import trimmed
from bellman_core.explain.stories.learning_methods import METHODS
from bellman_core.explain.stories.td_step import TdStep
from bellman_core.problems.mdp import Bools, Floats
from bellman_core.solvers.backup import per_state, state_values, uniform_policy
from bellman_core.solvers.learning import Learning
from bellman_core.solvers.trace import Trace, largest_changes
from bellman_core.solvers.walk import Walk

MOST_STEPS = 40  # of an episode, replayed one by one; its earlier steps are skipped
SLOW_EPISODES = 3
EARLY_EPISODES = 2  # shown before the one whose update is worked


class Replay(NamedTuple):
    """Part of an episode: in `states[i]`, the estimates are those of `steps` at row i."""

    states: tuple[int, ...]
    steps: Trace


class LearnerStory:
    """Episodes are counted from 0 here, and from 1 on screen."""

    def __init__(self, run: Learning) -> None:
        self.run, self.trace, self.problem = run, run.trace, run.trace.problem
        self.method, self.learns_q = METHODS[run.trace.algorithm], run.trace.learned_q is not None
        self.episodes = len(run.paths)
        self.noun = "state"
        self._tables = run.trace.values if run.trace.learned_q is None else run.trace.learned_q
        self.episode, self.index, self.step = self._example()

    def _remark(self, template: str, **facts: object) -> Remark:
        return Remark(template.replace("<cell>", self.noun), facts)

    def _example(self) -> tuple[int, int, TdStep]:
        """The first update whose result is its state's best value; if it can be, from a real
        step to a state that is worth something.
        """
        run, mdp = self.run, self.problem.mdp
        table, visible, changes = np.zeros(len(mdp.pair_state)), [], []
        for episode, updates in groupby(run.updates, lambda u: u.episode):
            for index, u in enumerate(updates):
                step = TdStep(
                    self.problem, u.pair, u.reward, u.next_state, u.old, u.next_term, run.alpha
                )
                table[u.pair] = u.new
                if step.error:
                    changes.append((episode, index, step))
                    if not self.learns_q or table[mdp.pairs(u.state)].max() == u.new:
                        visible.append(changes[-1])
        moving = [
            (episode, index, step)
            for episode, index, step in visible
            if step.landing != step.state and episode == visible[0][0]
        ]
        informed = [each for each in moving if each[2].next_term]
        return (informed or moving or visible or changes or [self._first_news()])[0]

    def _first_news(self) -> tuple[int, int, TdStep]:
        """While every estimate is 0, only a reward or a terminal's value can change one."""
        run, worth = self.run, self.problem.mdp.terminal_value
        steps = (
            (episode, index, TdStep(self.problem, pair, reward, s, 0, worth[s], run.alpha))
            for episode, path in enumerate(run.paths)
            for index, (pair, reward, s) in enumerate(
                zip(path.pairs, path.rewards, path.states[1:], strict=True)
            )
        )
        first = next(steps)
        return next((each for each in chain([first], steps) if each[2].error), first)

    def replay(self, episode: int, first: int = 0, last: int | None = None) -> Replay:
        """From before step `first` to before step `last`, or to the episode's end."""
        path, trace = self.run.paths[episode], self.trace
        last = len(path.pairs) if last is None else last
        first = max(first, last - MOST_STEPS)
        written = dict(enumerate(u.new for u in self.run.updates if u.episode == episode))
        if episode == self.episode:
            written.setdefault(self.index, self.step.new)
        tables = self._tables
        table, rows = tables[episode].copy(), []
        for i in range(last + 1):
            if i >= first:
                rows.append(tables[episode + 1] if i == len(path.pairs) else table.copy())
            if i in written:
                table[(path.pairs if self.learns_q else path.states)[i]] = written[i]
        values = np.array([self._worth(row) for row in rows] if self.learns_q else rows)
        steps = Trace(
            self.problem, trace.algorithm, values, largest_changes(values), False,
            learned_q=np.array(rows) if self.learns_q else None,
        )  # fmt: skip
        return Replay(path.states[first : last + 1], steps)

    def _worth(self, q: Floats) -> Floats:
        mdp = self.problem.mdp
        top = state_values(mdp, q)
        share = 0 if self.trace.algorithm == "q-learning" else self.run.epsilon
        return top + share * (state_values(mdp, q, uniform_policy(mdp)) - top)

    def arrows(self, episodes: int) -> Bools:
        """The greedy moves, in the states where the learner has come to prefer some."""
        mdp, best = self.problem.mdp, self.trace.best(episodes)
        if not self.learns_q:
            return np.zeros_like(best)
        prefers = per_state(mdp, np.add, (~best).astype(float)) > 0
        return np.asarray(best & prefers[mdp.pair_state])

    def early_episodes(self) -> range:
        return range(max(0, self.episode - EARLY_EPISODES), self.episode)

    def slow_episodes(self) -> range:
        return range(self.episode + 1, min(self.episodes, self.episode + 1 + SLOW_EPISODES))

    def world(self) -> Remark:
        what = "move" if self.learns_q else "<cell>"
        return self._remark(
            f"A learner has no map, only its walks. Each {what}'s value starts at 0."
        )

    def wander(self) -> Remark:
        if self.episode > EARLY_EPISODES and not self._tables[: self.episode + 1].std(axis=0).any():
            template = "It walks, and learns nothing until episode {episode}."
        elif not self.learns_q:
            template = "It follows its policy, step by step, and sees what happens."
        elif self.run.epsilon:
            template = (
                "It takes a move that looks best or, with chance ε = {epsilon}, a random one."
            )
        else:
            template = "It always takes a move that looks best."
        return self._remark(template, episode=self.episode + 1, epsilon=trimmed(self.run.epsilon))

    def target(self) -> Remark:
        at_end = self.problem.mdp.is_terminal[self.step.landing]
        ahead = "the terminal's value" if at_end else self.method.ahead
        return self._remark(f"A step's target: its reward plus γ times {ahead}.")

    def nudge(self, say: Format) -> Remark:
        subject = "The value of “{move}”" if self.learns_q else "The <cell>'s value"
        template = subject + " moves α = {alpha} of the way to the target, and becomes {new}."
        if not self.step.error:
            template = subject + " equals its target, so it stays."
        move = shortened(self.problem.mdp.action_name(self.step.pair), 12)
        return self._remark(
            template, move=move, alpha=trimmed(self.run.alpha), new=say(self.step.new)
        )

    def equation(self) -> Remark:
        if self.trace.algorithm == "expected-sarsa":
            return self._remark(
                "In symbols: Q is a move's value, and π the chance of each next move a′."
            )
        if self.learns_q:
            return self._remark(
                "In symbols: Q is a move's value, and a′ a move from the next <cell>, s′."
            )
        return self._remark("In symbols: r is the reward, V the value, and s′ the next <cell>.")

    def tile(self, value: str) -> Remark:
        template = "A <cell> shows the value of its best move: now {value}."
        if self.trace.algorithm != "q-learning" and self.run.epsilon:
            template = (
                "A <cell> averages its moves' values, by how often it takes each: now {value}."
            )
        return self._remark(template, value=value)

    def greedy_walk(self) -> Walk | None:
        """None where chance, more than the learner's moves, would decide how the walk ends."""
        if not self.learns_q:
            return None
        walk = self.trace.walk()
        is_luck = walk.kind == "likeliest" and walk.ending == "arrives"
        return None if is_luck or not walk.pairs else walk

    def greedy(self, walk: Walk) -> Remark:
        if walk.ending != "arrives":
            template = "Taking only the moves that look best, it never reaches a terminal."
        elif walk.kind == "certain":
            template = "Taking only the moves that look best, it reaches a terminal in {steps}."
        else:
            template = "If none slips, the moves that look best reach a terminal in {steps}."
        return self._remark(template, steps=counted(len(walk.pairs), "step"))

"""Which moments of a learner's first run to replay, and what its many runs truly show."""

from contextlib import suppress
from dataclasses import replace
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np

from bellman_core.errors import BadInput
from bellman_core.explain.captions import Remark, counted, shortened
from bellman_core.explain.display import Format
from bellman_core.explain.numbers import trimmed
from bellman_core.explain.td_step import TdStep
from bellman_core.problems.mdp import Bools, Floats
from bellman_core.problems.problem import Problem
from bellman_core.solvers.backup import per_state, state_values, uniform_policy
from bellman_core.solvers.episodes import start_chances
from bellman_core.solvers.learning import Learning
from bellman_core.solvers.options import SolveOptions
from bellman_core.solvers.trace import Trace, largest_changes
from bellman_core.solvers.walk import Walk

MOST_STEPS = 40  # of an episode, replayed one by one; its earlier steps are skipped
SLOW_EPISODES = 3
EARLY_EPISODES = 2  # shown before the one whose update is worked
SHORT_RUN = 50  # episodes
LONGER = 4  # times the usual episodes
QUICK_STEPS = 8_000  # in a run


class Method(NamedTuple):
    title: str
    ahead: str  # what stands for the future in its target
    formula: str  # the same, as Typst maths
    exact: str  # the name of the line that it is compared with
    aim: str


_WHILE_EXPLORING = "The exact best while exploring is {exact}."
METHODS = {
    "td": Method(
        "TD(0)", "the next <cell>'s value", "V(s')",
        "exact", "This policy's exact value is {exact}.",
    ),
    "sarsa": Method(
        "SARSA", "the value of the move it takes next", "Q(s', a')",
        "best ε-greedy", _WHILE_EXPLORING,
    ),
    "expected-sarsa": Method(
        "Expected SARSA", "the next moves' average value",
        "inline(sum_(a')) pi(a'|s') thin Q(s', a')", "best ε-greedy", _WHILE_EXPLORING,
    ),
    "q-learning": Method(
        "Q-learning", "the best next move's value", "scripts(max)_(a') Q(s', a')",
        "optimal", "The exact optimal value is {exact}.",
    ),
}  # fmt: skip


class Replay(NamedTuple):
    """Part of an episode: in `states[i]`, the estimates are those of `steps` at row i."""

    states: tuple[int, ...]
    steps: Trace


def learned(options: SolveOptions, problem: Problem) -> Learning:
    """Unless the user says how many episodes, a curve that is soon flat is cut short, and one
    that has far to go is given longer, if that is quick.
    """
    run = options.learning(problem)
    mean = run.start_values.mean(axis=0)
    if options.episodes is not None:
        return run
    if np.ptp(mean[SHORT_RUN // 2 :]) < 0.05 * np.ptp(mean):
        return replace(options, episodes=SHORT_RUN).learning(problem)
    if _is_under_way(run, 0.3) and sum(len(path.pairs) for path in run.paths) < QUICK_STEPS:
        with suppress(BadInput):  # past a limit, the shorter run will do
            return replace(options, episodes=LONGER * len(run.paths)).learning(problem)
    return run


def _is_under_way(run: Learning, share: float) -> bool:
    """Whether the average has over `share` of its way left, and its last third gained on that."""
    gaps = np.abs(run.start_values.mean(axis=0) - run.exact_start)
    return bool(share * gaps[0] < gaps[-1] < gaps[2 * len(gaps) // 3] - 0.04 * gaps[0])


class LearnerStory:
    """Episodes are counted from 0 here, and from 1 on screen."""

    def __init__(self, run: Learning, digits: int | None) -> None:
        self.run, self.trace, self.problem = run, run.trace, run.trace.problem
        self.method, self.learns_q = METHODS[run.trace.algorithm], run.trace.learned_q is not None
        self.runs, self.episodes = len(run.returns), len(run.paths)
        self.noun = "state"
        self._tables = run.trace.values if run.trace.learned_q is None else run.trace.learned_q
        self.episode, self.index, self.step = self._example()
        self.mean = run.start_values.mean(axis=0)
        self.say = Format.of(np.r_[self.mean[-1], run.exact_start, self.earned], digits)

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
        informed = [
            (episode, index, step)
            for episode, index, step in visible
            if step.next_term and step.landing != step.state and episode == visible[0][0]
        ]
        return (informed or visible or changes or [self._first_news()])[0]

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

    def settings(self) -> str:
        exploring = f", ε = {trimmed(self.run.epsilon)}" if self.learns_q else ""
        return f": α = {trimmed(self.run.alpha)}{exploring}"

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
            template = "It takes a move that looks best or, with chance ε = {epsilon}, any move."
        else:
            template = "It always takes a move that looks best."
        return self._remark(template, episode=self.episode + 1, epsilon=trimmed(self.run.epsilon))

    def target(self) -> Remark:
        at_end = self.problem.mdp.is_terminal[self.step.landing]
        ahead = "the terminal's value" if at_end else self.method.ahead
        return self._remark(f"A step's target: its reward plus γ times {ahead}.")

    def nudge(self, say: Format) -> Remark:
        subject = "The value of “{move}”" if self.learns_q else "The <cell>'s value"
        template = subject + " goes a share α = {alpha} of the way there, to {new}."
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

    @property
    def measure(self) -> str:
        """What the curves follow."""
        is_single = np.count_nonzero(start_chances(self.problem)) == 1
        return "value of the start" if is_single else "mean value of the starts"

    def fast_forward(self) -> Remark:
        template = f"Fast forward to episode {{last}}. The curve is the {self.measure}."
        return self._remark(template, last=self.episodes)

    def greedy_walk(self) -> Walk | None:
        """None where chance, more than the learner's moves, would decide how the walk ends."""
        if not self.learns_q:
            return None
        walk = self.trace.walk()
        is_luck = walk.kind == "likeliest" and walk.ending == "arrives"
        return None if is_luck or not walk.pairs else walk

    def greedy(self, walk: Walk) -> Remark:
        if walk.ending != "arrives":
            template = "From the start, this run's greedy moves never reach a terminal."
        elif walk.kind == "certain":
            template = "This run's greedy moves reach a terminal in {steps}."
        else:
            template = "If none slips, this run's greedy moves reach a terminal in {steps}."
        return self._remark(template, steps=counted(len(walk.pairs), "step"))

    def many_runs(self) -> Remark:
        template = "One run can mislead. So average {runs} of them, each with its own luck."
        return self._remark(template, runs=self.runs)

    def exact(self) -> Remark:
        who = "The runs average {mean}" if self.runs > 1 else "This run ends at {mean}"
        who += ", still closing in." if self.runs > 1 and _is_under_way(self.run, 0.05) else "."
        is_greedy = self.learns_q and not self.run.epsilon
        aim = METHODS["q-learning"].aim if is_greedy else self.method.aim
        return self._remark(
            f"{aim} {who}", exact=self.say(self.run.exact_start), mean=self.say(self.mean[-1])
        )

    @property
    def settled_from(self) -> int:
        """The first fifth of the episodes is left out of an average of returns."""
        return self.episodes // 5

    @property
    def earned(self) -> float:
        return float(self.run.returns[:, self.settled_from :].mean())

    @property
    def returns_are_whole(self) -> bool:
        """False where episodes were cut short while their later rewards still counted."""
        ended = all(path.ended for path in self.run.paths[self.settled_from :])
        return ended or self.problem.mdp.gamma**self.run.max_steps < 1e-3

    def earnings(self) -> Remark:
        template = "What did its own walks earn? From episode {first} on, {earned} on average."
        costly = self.trace.algorithm == "q-learning" and self.run.epsilon
        best = self.run.exact_start
        if not self.returns_are_whole:
            template = (
                "Its walks, cut at {limit} steps, earn {earned} on average from episode {first}."
            )
        elif (
            costly
            and self.earned < best - 0.2 * abs(best)
            and abs(self.mean[-1] - best) < 0.05 * abs(best)
        ):
            template = (
                "Yet it still explores: from episode {first} on, its walks average only {earned}."
            )
        return self._remark(
            template,
            first=self.settled_from + 1,
            earned=self.say(self.earned),
            limit=self.run.max_steps,
        )

    def errors(self) -> Remark:
        first, last = self.run.errors.mean(axis=0)[[0, -1]]
        verb = "falls" if last < first else "goes"
        template = (
            f"Over the <cell>s it can visit, the typical error {verb} from {{first}} to {{last}}."
        )
        return self._remark(template, first=self.say(first), last=self.say(last))

    def description(self) -> str:
        problem = self.problem
        return (
            f"{self.method.title} on {problem.title or problem.name}: after "
            f"{counted(self.episodes, 'episode')}, the start's value averages "
            f"{self.say(self.mean[-1])} over {counted(self.runs, 'run')}, against an exact "
            f"{self.say(self.run.exact_start)}."
        )


def in_view(curve: Floats, also: float, settled_from: int) -> tuple[int, Floats]:
    """Where to begin a curve whose first points would dwarf the rest, and the range to show."""
    low, high = min(curve[settled_from:].min(), also), max(curve[settled_from:].max(), also)
    room = max(high - low, abs(low), abs(high))
    outside = np.flatnonzero((curve < low - room) | (curve > high + room))
    first = int(outside[-1]) + 1 if outside.size else 0
    return first, np.r_[curve[first:], also]

"""Which moments of a learner's first run to replay, and what its many runs truly show."""

from typing import NamedTuple

import numpy as np

from bellman_core.explain.captions import Remark, counted, shortened
from bellman_core.explain.display import Format
from bellman_core.explain.numbers import trimmed
from bellman_core.explain.td_step import TdStep
from bellman_core.problems.mdp import Bools, Floats
from bellman_core.solvers.backup import per_state, state_values, uniform_policy
from bellman_core.solvers.learning import Learning
from bellman_core.solvers.trace import Trace, largest_changes
from bellman_core.solvers.walk import Walk

MOST_STEPS = 40  # of an episode, replayed one by one; its earlier steps are skipped
SLOW_EPISODES = 3


class Method(NamedTuple):
    title: str
    ahead: str  # what stands for the future in its target
    formula: str  # the same, as Typst maths
    exact: str  # the name of the line that it is compared with
    aim: str


_WHILE_EXPLORING = "The best that can be had while exploring is {exact}."
METHODS = {
    "td": Method(
        "TD(0)", "the next <cell>'s value", "V(s')",
        "exact", "With the map, this policy's exact value is {exact}.",
    ),
    "sarsa": Method(
        "SARSA", "the value of the move it takes next", "Q(s', a')",
        "exact", _WHILE_EXPLORING,
    ),
    "expected-sarsa": Method(
        "Expected SARSA", "the next moves' average value",
        "inline(sum_(a')) pi(a'|s') thin Q(s', a')", "exact", _WHILE_EXPLORING,
    ),
    "q-learning": Method(
        "Q-learning", "the best next move's value", "scripts(max)_(a') Q(s', a')",
        "optimal", "With the map, the exact optimal value is {exact}.",
    ),
}  # fmt: skip


class Replay(NamedTuple):
    """Part of an episode: in `states[i]`, the estimates are those of `steps` at row i."""

    states: tuple[int, ...]
    steps: Trace


class LearnerStory:
    """Episodes are counted from 0 here, and from 1 on screen."""

    def __init__(self, run: Learning, digits: int | None) -> None:
        self.run, self.trace, self.problem = run, run.trace, run.trace.problem
        self.method, self.learns_q = METHODS[run.trace.algorithm], run.trace.learned_q is not None
        self.runs, self.episodes = run.returns.shape
        self.noun = "state"
        self.episode, self.index, self.step = self._example()
        self.pair = run.paths[self.episode].pairs[self.index]
        self.mean = run.start_values.mean(axis=0)
        self.say = Format.of(np.array([self.mean[-1], run.exact_start]), digits)

    def _remark(self, template: str, **facts: object) -> Remark:
        return Remark(template.replace("<cell>", self.noun), facts)

    def _example(self) -> tuple[int, int, TdStep]:
        """The first update that learns from where it lands; failing that, the first that learns."""
        run, mdp = self.run, self.problem.mdp
        changes = [u for u in run.updates if u.new != u.old]
        if not changes:
            # Every estimate is still 0, so the first news is a reward or a terminal's value.
            for e, path in enumerate(run.paths):
                for i, (reward, landing) in enumerate(
                    zip(path.rewards, path.states[1:], strict=True)
                ):
                    ahead = mdp.terminal_value[landing]
                    step = TdStep(
                        self.problem, path.states[i], reward, landing, 0, ahead, run.alpha
                    )
                    if step.error:
                        return e, i, step
        u = next((u for u in changes if u.next_term), (changes or run.updates)[0])
        same_episode = [other for other in run.updates if other.episode == u.episode]
        index = next(i for i, other in enumerate(same_episode) if other is u)
        step = TdStep(self.problem, u.state, u.reward, u.next_state, u.old, u.next_term, run.alpha)
        return u.episode, index, step

    def replay(self, episode: int, first: int = 0, last: int | None = None) -> Replay:
        """From before step `first` to before step `last`, or to the episode's end."""
        path, trace = self.run.paths[episode], self.trace
        last = len(path.pairs) if last is None else last
        first = max(first, last - MOST_STEPS)
        written = dict(enumerate(u.new for u in self.run.updates if u.episode == episode))
        if episode == self.episode:
            written.setdefault(self.index, self.step.new)
        tables = trace.values if trace.learned_q is None else trace.learned_q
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

    def slow_episodes(self) -> range:
        return range(self.episode + 1, min(self.episodes, self.episode + 1 + SLOW_EPISODES))

    def settings(self) -> str:
        exploring = f", ε = {trimmed(self.run.epsilon)}" if self.learns_q else ""
        return f": α = {trimmed(self.run.alpha)}{exploring}"

    def world(self) -> Remark:
        what = "move" if self.learns_q else "<cell>"
        return self._remark(f"No map this time, only walks. Each {what}'s value starts at 0.")

    def wander(self) -> Remark:
        if self.episode and not self.trace.residuals[: self.episode].any():
            template = "It walks, and learns nothing until episode {episode}."
        elif not self.learns_q:
            template = "Episode {episode}: it follows its policy, and sees what happens."
        elif self.run.epsilon:
            template = "It takes a move that looks best or, with chance ε = {epsilon}, any move."
        else:
            template = "Episode {episode}: it always takes a move that looks best."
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
        move = shortened(self.problem.mdp.action_name(self.pair), 12)
        return self._remark(
            template, move=move, alpha=trimmed(self.run.alpha), new=say(self.step.new)
        )

    def equation(self) -> Remark:
        if self.learns_q:
            return self._remark(
                "In symbols: Q is a move's value, and a′ a move from the next <cell>, s′."
            )
        return self._remark("In symbols: r is the reward, V the value, and s′ the next <cell>.")

    def more(self, shows_q: bool) -> Remark:
        if not self.learns_q or shows_q:
            return self._remark("Every step of every walk makes one such update.")
        shown = "best" if self.trace.algorithm == "q-learning" else "expected"
        return self._remark(
            f"Every step makes one such update. A <cell> shows its {shown} move value."
        )

    def fast_forward(self) -> Remark:
        template = "Fast forward to episode {last}. The curve follows the value of the start."
        return self._remark(template, last=self.episodes)

    def greedy(self, walk: Walk) -> Remark:
        if walk.ending != "arrives":
            template = "From the start, this run's greedy moves never reach a terminal."
        elif walk.kind == "certain":
            template = "This run's greedy moves reach a terminal in {steps}."
        elif walk.kind == "intended":
            template = "If none slips, this run's greedy moves reach a terminal in {steps}."
        else:
            template = "The likeliest way that this run's greedy moves arrive takes {steps}."
        return self._remark(template, steps=counted(len(walk.pairs), "step"))

    def many_runs(self) -> Remark:
        template = (
            "One run can mislead. Here are {runs}, each with its own luck, and their average."
        )
        return self._remark(template, runs=self.runs)

    def exact(self) -> Remark:
        who = "The runs average {mean}." if self.runs > 1 else "This run ends at {mean}."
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

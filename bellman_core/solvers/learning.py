"""Runs a learner many times over, and records what a scene needs to show of it.

R runs advance together, a step at a time, each at its own point in its own E episodes.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bellman_core.errors import BadInput
from bellman_core.problems import limits
from bellman_core.problems.mdp import MDP, Bools, Floats, Ints, Transitions, build_mdp
from bellman_core.problems.problem import Problem
from bellman_core.solvers.backup import uniform_policy
from bellman_core.solvers.episodes import Episode, start_chances
from bellman_core.solvers.learners import ActionLearner, Dice, Nudge, StateLearner
from bellman_core.solvers.planning import iterate, starting_values
from bellman_core.solvers.reach import reachable, spans
from bellman_core.solvers.settling import NotSettling
from bellman_core.solvers.trace import Trace, largest_changes

DETAILED_EPISODES = 10  # run 0's updates are kept one by one for this many
MOST_STATES_BY_DEFAULT = 625  # past this, walks are so long that the usual episodes take minutes

Learner = StateLearner | ActionLearner


class Update(NamedTuple):
    episode: int  # from 0
    state: int
    pair: int
    reward: float
    next_state: int
    next_pair: int | None  # the action chosen next; None at a terminal
    old: float
    next_term: float
    target: float
    new: float


@dataclass(frozen=True, eq=False)
class Learning:
    """State values are read from action values by the max for Q-learning, and by the mean under
    the exploring policy for both kinds of SARSA, whose `exact` values include that exploring.
    """

    trace: Trace  # run 0: values[e] and q(e) follow episode e, counted from 1
    updates: tuple[Update, ...]  # run 0, for its first episodes
    paths: tuple[Episode, ...]  # run 0, [E]
    returns: Floats  # [R, E] discounted, with the terminal's value
    start_values: Floats  # [R, E + 1] the estimate at the start, before and after each episode
    errors: Floats  # [R, E + 1] root mean square against `exact`, over the states play can reach
    exact: Floats  # [S] the values that this learner is after
    exact_start: float
    alpha: float
    epsilon: float  # 0 for td, which follows its policy
    max_steps: int  # an episode is cut short here


def learn(
    problem: Problem,
    algorithm: str,
    *,
    policy: Floats | None = None,
    alpha: float | None = None,
    epsilon: float | None = None,
    episodes: int | None = None,
    runs: int | None = None,
    seed: int | None = None,
    start_values: ArrayLike | None = None,
) -> Learning:
    """A run depends on `seed` and on its own number, not on how many others there are."""
    mdp, is_td = problem.mdp, algorithm == "td"
    alpha = alpha or (0.5 if mdp.deterministic and not is_td else 0.1)
    epsilon = 0.0 if is_td else 0.1 if epsilon is None else epsilon
    if episodes is None and len(mdp.states) > MOST_STATES_BY_DEFAULT:
        raise BadInput(
            f"--grid: {len(mdp.states):,} states are slow to learn from walks; try at most "
            f"{MOST_STATES_BY_DEFAULT}, or set a short run, such as --episodes 20"
        )
    episodes, runs = episodes or (100 if is_td else 500), runs or 30
    policy = (uniform_policy(mdp) if policy is None else policy) if is_td else None
    starts = start_chances(problem)
    max_steps = int(np.clip(10 * len(starts), 100, 2_000))
    limits.check(episodes, limits.LEARNING_STEPS // max_steps, "episodes", "--episodes")
    table_size = len(starts) * (int(np.diff(mdp.pair_start).max()) + 1)
    held = 2 * (episodes + runs) * table_size + 3 * runs * episodes
    limits.check(held, limits.RECORDED_NUMBERS, "recorded numbers", "--episodes and --runs")

    exact = _exact(problem, policy, 0.0 if algorithm == "q-learning" else epsilon)
    guess = np.where(mdp.is_terminal, mdp.terminal_value, starting_values(problem, start_values))
    guess = np.tile(guess, (runs, 1))
    learner: Learner = (
        ActionLearner(mdp, algorithm, alpha, epsilon, guess)
        if policy is None
        else StateLearner(mdp, policy, alpha, guess)
    )
    visited = reachable(mdp, starts > 0, None if policy is None else policy > 0) & ~mdp.is_terminal
    record = _Record(learner, runs, episodes, exact, starts, visited)
    _play(learner, record, max_steps, _luck(seed or 0, runs))

    values = np.array(record.values)
    learned_q = None if is_td else np.array(record.tables)
    changes = largest_changes(values)
    return Learning(
        trace=Trace(problem, algorithm, values, changes, False, policy, learned_q=learned_q),
        updates=tuple(record.updates),
        paths=tuple(record.paths),
        returns=record.returns,
        start_values=record.start_values,
        errors=record.errors,
        exact=exact,
        exact_start=float(exact @ starts),
        alpha=alpha,
        epsilon=epsilon,
        max_steps=max_steps,
    )


def _exact(problem: Problem, policy: Floats | None, epsilon: float) -> Floats:
    """The values of `policy`, or the best that can be had while exploring with chance `epsilon`."""
    if epsilon:
        problem = replace(problem, mdp=_exploring(problem.mdp, epsilon))
    try:
        return np.array(iterate(problem, policy=policy, tol=1e-12).values[-1])
    except NotSettling as error:
        raise NotSettling(error.reason, "use a lower --gamma") from None


def _exploring(mdp: MDP, epsilon: float) -> MDP:
    """The MDP in which, with chance `epsilon`, the world swaps the chosen action for any other."""
    first, last = (mdp.outcome_start[mdp.pair_start[mdp.pair_state + i]] for i in (0, 1))
    limits.check(int((last - first).sum()), limits.OUTCOMES, "outcomes", "exploring with --epsilon")
    pair, outcome = np.repeat(np.arange(len(first)), last - first), spans(first, last)
    taken = mdp.outcome_pair[outcome]
    chance = (1 - epsilon) * (taken == pair) + epsilon * uniform_policy(mdp)[taken]
    table = Transitions(
        mdp.pair_state[pair],
        mdp.pair_action[pair],
        mdp.next_state[outcome],
        chance * mdp.probability[outcome],
        mdp.reward[outcome],
    )
    return build_mdp(
        mdp.states, mdp.actions, mdp.gamma, table, where="", terminal_value=mdp.terminal_value
    )


class _Record:
    def __init__(
        self, learner: Learner, runs: int, episodes: int, exact: Floats, starts: Floats, seen: Bools
    ) -> None:
        self.learner, self.exact, self.starts, self.seen = learner, exact, starts, seen
        self.finished = np.zeros(runs, dtype=np.int64)  # episodes, by run
        self.returns = np.zeros((runs, episodes))
        self.start_values, self.errors = np.zeros((2, runs, episodes + 1))
        self.values: list[Floats] = []
        self.tables: list[Floats] = []
        self.updates: list[Update] = []
        self.paths: list[Episode] = []
        self._steps: list[tuple[int, float, int]] = []  # of run 0's present episode
        self._measure(np.arange(runs))

    def first_run_stepped(self, pair: int, reward: float, reached: int, nudge: Nudge) -> None:
        mdp = self.learner.mdp
        self._steps.append((pair, reward, reached))
        if len(self.paths) < DETAILED_EPISODES:
            next_pair = None if mdp.is_terminal[reached] else int(nudge.next_pair[0])
            step = len(self.paths), int(mdp.pair_state[pair]), pair, reward, reached, next_pair
            self.updates.append(Update._make([*step, *(float(x[0]) for x in nudge[1:])]))

    def episodes_ended(self, runs: Ints, returns: Floats) -> None:
        self.returns[runs, self.finished[runs]] = returns
        self.finished[runs] += 1
        self._measure(runs)
        if runs[0] == 0:
            mdp = self.learner.mdp
            pairs, rewards, reached = zip(*self._steps, strict=True)
            states, last = (int(mdp.pair_state[pairs[0]]), *reached), reached[-1]
            ended, final_value = bool(mdp.is_terminal[last]), float(mdp.terminal_value[last])
            self.paths.append(Episode(states, pairs, rewards, ended, mdp.gamma, final_value))
            self._steps = []

    def _measure(self, runs: Ints) -> None:
        values, at = self.learner.values(runs), (runs, self.finished[runs])
        self.start_values[at] = (values * self.starts).sum(axis=1)
        self.errors[at] = np.sqrt(np.square(values - self.exact)[:, self.seen].mean(axis=1))
        if runs[0] == 0:
            self.values.append(values[0].copy())
            if isinstance(self.learner, ActionLearner):
                self.tables.append(self.learner.q(0))


def _luck(seed: int, runs: int) -> Iterator[Floats]:
    """For each step, three uniform numbers [3, R] from each run's own stream."""
    streams = np.random.default_rng(seed).spawn(runs)
    while True:
        yield from np.stack([stream.random((256, 3)) for stream in streams], axis=2)


def _play(learner: Learner, record: _Record, max_steps: int, luck: Iterator[Floats]) -> None:
    mdp, (count, episodes) = learner.mdp, record.returns.shape
    world = Dice(mdp.probability, mdp.outcome_start)
    beginning = Dice(record.starts, np.array([0, len(record.starts)]))

    def first_pairs(runs: Ints, for_state: Floats, for_action: Floats) -> Ints:
        return learner.act(runs, beginning.roll(np.zeros_like(runs), for_state), for_action)

    runs = np.arange(count)  # those with episodes left; the arrays below follow it
    pairs = first_pairs(runs, *next(luck)[:2])
    steps, gained = np.zeros(count), np.zeros(count)
    for draws in luck:
        for_world, for_action, for_start = draws[:, runs]
        outcome = world.roll(pairs, for_world)
        reward, reached = mdp.reward[outcome], mdp.next_state[outcome]
        nudge = learner.update(runs, pairs, reward, reached, for_action)
        if runs[0] == 0:
            record.first_run_stepped(int(pairs[0]), float(reward[0]), int(reached[0]), nudge)
        gained += mdp.gamma**steps * (reward + mdp.gamma * mdp.terminal_value[reached])
        steps += 1
        pairs = nudge.next_pair
        over = mdp.is_terminal[reached] | (steps == max_steps)
        if over.any():
            record.episodes_ended(runs[over], gained[over])
            pairs[over] = first_pairs(runs[over], for_start[over], for_action[over])
            steps[over] = gained[over] = 0
            left = record.finished[runs] < episodes
            if not left.any():
                return
            runs, pairs, steps, gained = runs[left], pairs[left], steps[left], gained[left]

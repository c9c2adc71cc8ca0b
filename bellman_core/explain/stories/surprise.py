"""The Bellman error along a walk, under a guess and under the true values, and its average."""

from dataclasses import dataclass, replace

import numpy as np

from bellman_core.explain.captions import Remark, counted, shortened
from bellman_core.explain.display import Format, occupied
from bellman_core.explain.numbers import trimmed
from bellman_core.explain.stories.td_step import TdStep, with_sign
from bellman_core.explain.sums import lookahead, number
from bellman_core.explain.worked import Entry, landing_name
from bellman_core.problems.mdp import Floats
from bellman_core.problems.problem import Problem
from bellman_core.solvers.backup import best_pairs, greedy_policy
from bellman_core.solvers.episodes import Episode, sample_episode
from bellman_core.solvers.planning import NotSettling, iterate
from bellman_core.solvers.trace import Trace, largest_changes
from bellman_core.solvers.walk import Walk

MOST_STEPS = 5
MOST_WEIGHTS = 3
DEFAULT_ALPHA = 0.5
ADDED_SLIP = 0.2
TOL = 1e-13  # tight enough that an error which should be 0 can be told from one that is not


class Surprises:
    """The first steps of a walk by best moves, with TD(0) nudging a seeded guess along it."""

    def __init__(self, problem: Problem, alpha: float | None, seed: int, start: int | None) -> None:
        mdp, solved = problem.mdp, _solved(problem)
        self.problem, self.truth = problem, solved.values[-1]
        self.alpha = alpha or DEFAULT_ALPHA
        moves = _moves(solved, seed, start)
        rows, self.guessed = [_guess(problem, self.truth, seed)], []
        for pair, reward, landing in moves:
            state = mdp.pair_state[pair]
            old, ahead = rows[-1][[state, landing]]
            self.guessed.append(TdStep(problem, pair, reward, landing, old, ahead, self.alpha))
            rows.append(
                np.where(np.arange(len(mdp.states)) == state, self.guessed[-1].new, rows[-1])
            )
        self.checked = [
            replace(step, old=self.truth[step.state], next_term=self.truth[step.landing])
            for step in self.guessed
        ]
        self.nudged = Trace(problem, "td", np.array(rows), largest_changes(np.array(rows)), False)

    def step_remark(self, say: Format) -> Remark:
        step = self.guessed[0]
        template = "The estimate here is {old}. Looking one step ahead gives a target of {target}."
        return Remark(template, {"old": say(step.old), "target": say(step.target)})

    def error_remark(self, say: Format) -> Remark:
        error = self.guessed[0].error
        verdict = ("no surprise here", "better than expected", "worse than expected")
        template = "The gap is the Bellman error δ: {error}, " + verdict[int(np.sign(error))] + "."
        return Remark(template, {"error": with_sign(say, error)})

    def nudge_remark(self, say: Format) -> Remark:
        step = self.guessed[0]
        template = (
            "Temporal-difference (TD) learning closes a share α = {alpha} of the gap: now {new}."
        )
        if not step.error:
            template = "A TD step closes a share α = {alpha} of the gap. With none, it stays."
        return Remark(template, {"alpha": trimmed(self.alpha), "new": say(step.new)})

    def check_remark(self) -> str:
        if any(step.error for step in self.checked):
            return "The same steps again. Even with true values, δ is not always 0."
        if self.problem.mdp.deterministic:
            return "All along the walk, every δ is 0. That is the Bellman equation."
        return "The same steps again: this time every δ is 0."

    def description(self, balance: "Balance | None") -> str:
        problem = self.problem
        words = (
            f"The Bellman error on {counted(len(self.guessed), 'step')} of a walk in "
            f"{problem.title or problem.name}, under guessed values and then under the true ones."
        )
        if balance is None:
            return words
        errors = ", ".join(with_sign(Format(3), error) for error in balance.errors)
        return f"{words} Weighted by their chances, one move's errors ({errors}) balance at 0."


def _solved(problem: Problem) -> Trace:
    try:
        return iterate(problem, tol=TOL)
    except NotSettling as error:
        raise NotSettling(error.reason, "use a lower --gamma") from None


def _moves(solved: Trace, seed: int, start: int | None) -> list[tuple[int, float, int]]:
    """The pair, reward and landing of each step."""
    problem = solved.problem
    path: Walk | Episode = solved.walk()
    if not (path.pairs and problem.mdp.deterministic and start is None):
        policy = greedy_policy(problem.mdp, solved.values[-1])
        path = sample_episode(problem, policy, seed=seed, start=start, max_steps=MOST_STEPS)
    return list(zip(path.pairs, path.rewards, path.states[1:], strict=True))[:MOST_STEPS]


def _guess(problem: Problem, truth: Floats, seed: int) -> Floats:
    """Round numbers in the range of the true values, none of them right."""
    live = ~problem.mdp.is_terminal
    low, high = min(0, truth[live].min()), max(0, truth[live].max())
    high += (low == high) * (problem.mdp.reward_size or 1)
    unit = 10.0 ** np.floor(np.log10((high - low) / 2))
    guess = np.round(np.random.default_rng(seed).uniform(low, high, len(truth)) / unit) * unit
    return np.where(live, guess + unit * (np.abs(guess - truth) < 1e-6 * unit), truth)


@dataclass(frozen=True, eq=False)
class Balance:
    """The errors of one best move under the true values. Past three, the rarest are pooled."""

    problem: Problem
    values: Floats
    steps: tuple[TdStep, ...]  # of the outcomes that are not pooled
    chances: Floats
    errors: Floats

    @property
    def state(self) -> int:
        return self.steps[0].state

    @property
    def move(self) -> str:
        return shortened(self.problem.mdp.action_name(self.steps[0].pair))

    def sums(self, say: Format, *, brief: bool = False) -> list[Entry]:
        """When `brief`, each target is given already worked out."""
        entries = []
        for step in self.steps:
            ahead = say.operand(self.problem, step.landing, step.next_term)
            target = lookahead(step.reward, self.problem.mdp.gamma, ahead)
            target = number(say(step.target)) if brief else target
            error = target - number(say(step.old), "value", "old")
            name = landing_name(self.problem, self.state, step.landing)
            entries.append(Entry(name, error, with_sign(say, step.error), step.landing))
        pooled = self.errors[len(self.steps) :]
        return entries + [Entry("the rest", None, with_sign(say, e)) for e in pooled]

    def shares(self, say: Format) -> list[Entry]:
        return [
            Entry(
                "",
                number(trimmed(chance, 3), "chance") * number(say(error), key="error"),
                with_sign(say, chance * error),
            )
            for chance, error in zip(self.chances, self.errors, strict=True)
        ]


def balance_of(surprises: Surprises, state: int | None) -> Balance | None:
    """In the problem itself; or, if that is a grid with no chance in it, once it has some slip."""
    problem = surprises.problem
    if problem.grid is None or not problem.mdp.deterministic:
        return _widest(problem, surprises.truth, state)
    slippery = problem.changed(slip=ADDED_SLIP)
    try:
        return _widest(slippery, _solved(slippery).values[-1], state)
    except NotSettling:
        return None


def _widest(problem: Problem, values: Floats, state: int | None) -> Balance | None:
    """Of the best moves with most outcomes, that whose errors vary most; None if none do."""
    mdp = problem.mdp
    own = values[mdp.pair_state[mdp.outcome_pair]]
    variance = mdp.expect((mdp.reward + mdp.gamma * values[mdp.next_state] - own) ** 2)
    allowed = occupied(problem)[mdp.pair_state] if state is None else mdp.pair_state == state
    candidates = np.flatnonzero(best_pairs(mdp, values) & allowed)
    ways = np.minimum(np.diff(mdp.outcome_start), MOST_WEIGHTS)[candidates]
    variance *= variance > 1e-18 * np.abs(values).max() ** 2
    if variance[candidates[ways == ways.max()]].any():
        candidates = candidates[ways == ways.max()]
    pair = int(candidates[np.argmax(variance[candidates])])
    state = int(mdp.pair_state[pair])
    outcomes = sorted(mdp.outcomes(pair), key=lambda outcome: -round(outcome.probability, 9))
    steps = [TdStep(problem, pair, r, s, values[state], values[s], 0) for _, s, r in outcomes]
    chances, errors = (
        np.array([o.probability for o in outcomes]),
        np.array([s.error for s in steps]),
    )
    if len(steps) > MOST_WEIGHTS:
        kept = MOST_WEIGHTS - 1
        steps = steps[:kept]
        errors = np.r_[errors[:kept], np.average(errors[kept:], weights=chances[kept:])]
        chances = np.r_[chances[:kept], chances[kept:].sum()]
    if not errors.min() < 0 < errors.max():
        return None
    return Balance(problem, values, tuple(steps), chances, errors)

"""The options that say which problem to solve and how, the same for commands and for Python."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from bellman_core.errors import BadInput
from bellman_core.problems import limits, settings
from bellman_core.problems.loading import load
from bellman_core.problems.mdp import Floats
from bellman_core.problems.policy_file import load_policy, policy_from_names
from bellman_core.problems.problem import Problem
from bellman_core.solvers.backup import uniform_policy
from bellman_core.solvers.learning import Learning, learn
from bellman_core.solvers.planning import DEFAULT_TOL, checked_policy, iterate
from bellman_core.solvers.policy_iteration import PolicyIteration, iterate_policies
from bellman_core.solvers.trace import SWEEPING, Trace

LEARNERS = ("td", "sarsa", "expected-sarsa", "q-learning")
ALGORITHMS = (*SWEEPING, "policy-iteration", *LEARNERS)

_CHECKS: Mapping[str, Callable[..., object]] = {
    "gamma": settings.proportion,
    "slip": settings.proportion,
    "step_reward": settings.number,
    "terminal": partial(settings.choice, known=settings.TERMINALS),
    "sweeps": partial(settings.whole, least=0, most=limits.SWEEPS),
    "tol": settings.positive,
    "algorithm": partial(settings.choice, known=ALGORITHMS),
    "seed": partial(settings.whole, least=0, most=2**64 - 1),
    "alpha": lambda value, where: settings.proportion(settings.positive(value, where), where),
    "epsilon": settings.proportion,
    "episodes": partial(settings.whole, least=1, most=limits.EPISODES),
    "runs": partial(settings.whole, least=1, most=limits.RUNS),
}
_USED_BY = {
    "policy": ("policy-evaluation", "policy-iteration", "td"),
    "in_place": SWEEPING,
    "sweeps": SWEEPING,
    "tol": SWEEPING,
    "alpha": LEARNERS,
    "epsilon": LEARNERS[1:],
    "episodes": LEARNERS,
    "runs": LEARNERS,
}


@dataclass(frozen=True)
class SolveOptions:
    """Every default means "not given": the problem's or the algorithm's own setting holds."""

    grid: str | Path | Problem | None = None
    gamma: float | None = None
    slip: float | None = None
    step_reward: float | None = None
    terminal: str | None = None
    policy: str | Path | Mapping[str, Any] | Floats | None = None
    in_place: bool = False
    sweeps: int | None = None
    tol: float | None = None
    algorithm: str | None = None
    seed: int | None = None
    alpha: float | None = None
    epsilon: float | None = None
    episodes: int | None = None
    runs: int | None = None

    def __post_init__(self) -> None:
        for field, check in _CHECKS.items():
            if (value := getattr(self, field)) is not None:
                object.__setattr__(self, field, check(value, where=settings.flag(field)))
        if not isinstance(self.in_place, bool):
            raise BadInput(f"--in-place: must be true or false, not {self.in_place!r}")
        if isinstance(self.policy, str) and self.grid == self.policy == "-":
            raise BadInput("--grid and --policy cannot both come from standard input")

    @property
    def chosen_algorithm(self) -> str:
        return self.algorithm or ("value-iteration" if self.policy is None else "policy-evaluation")

    def refuse_unused(self) -> None:
        """For callers that only solve; a scene may have its own use for `--alpha` and the like."""
        for field, algorithms in _USED_BY.items():
            value = getattr(self, field)
            if value is not None and value is not False and self.chosen_algorithm not in algorithms:
                raise BadInput(
                    f"{settings.flag(field)} does not apply to {self.chosen_algorithm}; "
                    f"it goes with --algorithm {', '.join(algorithms)}"
                )

    def problem(self, default_grid: str | Path | Problem = "3x3") -> Problem:
        return load(
            default_grid if self.grid is None else self.grid,
            gamma=self.gamma,
            slip=self.slip,
            step_reward=self.step_reward,
            terminal=self.terminal,
        )

    def chances(self, problem: Problem) -> Floats | None:
        """[P] the `--policy`, if one was given."""
        if self.policy is None:
            return None
        if isinstance(self.policy, Mapping):
            named = {str(state): choice for state, choice in self.policy.items()}
            return policy_from_names(named, problem.mdp, "policy")
        if not isinstance(self.policy, str | Path):
            return checked_policy(problem.mdp, self.policy)
        if self.policy == "uniform":
            return uniform_policy(problem.mdp)
        return load_policy(self.policy, problem)

    def trace(self, problem: Problem) -> Trace:
        algorithm = self.chosen_algorithm
        if algorithm == "policy-iteration":
            return self.policy_iteration(problem).trace
        if algorithm in LEARNERS:
            return self.learning(problem).trace
        chances = None if algorithm == "value-iteration" else self.chances(problem)
        if chances is None and algorithm == "policy-evaluation":
            chances = uniform_policy(problem.mdp)
        return iterate(
            problem,
            policy=chances,
            in_place=self.in_place,
            sweeps=self.sweeps,
            tol=self.tol or DEFAULT_TOL,
        )

    def policy_iteration(self, problem: Problem) -> PolicyIteration:
        return iterate_policies(problem, self.chances(problem))

    def learning(self, problem: Problem, default_algorithm: str = "q-learning") -> Learning:
        return learn(
            problem,
            settings.choice(self.algorithm or default_algorithm, LEARNERS, "--algorithm"),
            policy=self.chances(problem),
            alpha=self.alpha,
            epsilon=self.epsilon,
            episodes=self.episodes,
            runs=self.runs,
            seed=self.seed,
        )

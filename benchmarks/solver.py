"""Times a recorded sweep beside QuantEcon's unrecorded one, and the building of a grid.

Run it on an idle machine: python benchmarks/solver.py
"""

from functools import partial
from timeit import repeat

import numpy as np
from quantecon.markov import DiscreteDP
from scipy.sparse import csr_matrix, eye, vstack

from bellman_core import Problem, parse
from bellman_core.solvers.planning import iterate

SWEEPS = 300


def grid_file(side: int, slip: float) -> str:
    cells = np.where(np.random.default_rng(0).random((side, side)) < 0.02, "#", ".")
    cells[0, -1], cells[-1, 0] = "1", "S"
    return f"slip = {slip}\ngrid = {[' '.join(row) for row in cells]}"


def as_quantecon(problem: Problem) -> DiscreteDP:
    """The same MDP, with each terminal as a state that loops on itself at its own value."""
    mdp = problem.mdp
    count, ends = len(mdp.states), np.flatnonzero(mdp.is_terminal)
    moves = csr_matrix(
        (mdp.probability, mdp.next_state, mdp.outcome_start), shape=(len(mdp.pair_state), count)
    )
    return DiscreteDP(
        np.concatenate([mdp.expect(mdp.reward), (1 - mdp.gamma) * mdp.terminal_value[ends]]),
        vstack([moves, eye(count, format="csr")[ends]], format="csr"),
        mdp.gamma,
        np.concatenate([mdp.pair_state, ends]),
        np.concatenate([mdp.pair_action, np.zeros_like(ends)]),
    )


def their_sweeps(model: DiscreteDP, problem: Problem) -> None:
    v = problem.initial_values
    # Any tolerance makes it measure the change in each sweep, as its value iteration does.
    model.operator_iteration(model.bellman_operator, v, SWEEPS, tol=-1, Tv=np.empty_like(v))


def main() -> None:
    print(f"| Grid | Slip | Parse and build | {SWEEPS} sweeps | QuantEcon | Ratio |")
    print("|---|---|---|---|---|---|")
    for side in (102, 300):  # from 10,000 states up
        for slip in (0, 0.2):
            text = grid_file(side, slip)
            problem = parse(text)
            jobs = (
                partial(parse, text),
                partial(iterate, problem, sweeps=SWEEPS),
                partial(their_sweeps, as_quantecon(problem), problem),
            )
            build, ours, theirs = (min(repeat(job, number=1, repeat=3)) for job in jobs)
            times = f"{build:.2f} s | {ours:.3f} s | {theirs:.3f} s | {ours / theirs:.2f}"
            print(f"| {side}x{side} | {slip} | {times} |")


if __name__ == "__main__":
    main()

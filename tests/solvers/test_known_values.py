"""The textbooks' figures, digit for digit. In the data, null is a wall or a cell not given."""

import json
from pathlib import Path

import numpy as np
import pytest

from bellman_core import load, solve

CASES = json.loads(Path(__file__).with_name("known_values.json").read_text())


def check(case, trace):
    problem, v = trace.problem, trace.values[-1]
    if "start" in case:
        found, wanted = v @ problem.mdp.start_distribution, case["start"]
    elif problem.grid is None:
        found = [v[problem.mdp.index(state)] for state in case["values"]]
        wanted = list(case["values"].values())
    else:
        board = np.array(case["values"], dtype=float)
        found, wanted = v[problem.grid.state_at][~np.isnan(board)], board[~np.isnan(board)]
    np.testing.assert_allclose(found, wanted, rtol=0, atol=case["within"])


@pytest.mark.parametrize("case", CASES, ids=lambda c: "-".join(map(str, c["options"].values())))
def test_figures(case):
    options = case["options"]
    check(case, solve(**options, tol=1e-14))
    if "sweeps" not in options:
        check(case, solve(**options, tol=1e-14, in_place=True))
    if "sweeps" not in options and "policy" not in options:
        check(case, solve(**options, algorithm="policy-iteration"))


@pytest.mark.parametrize("algorithm", ["value-iteration", "policy-iteration"])
def test_gambler(algorithm):
    trace = solve("gambler", algorithm=algorithm)
    assert trace.problem.mdp.states == tuple(map(str, range(101)))
    assert trace.values[-1][[25, 50, 75]] == pytest.approx([0.16, 0.4, 0.64])


def test_a_second_goal_draws_the_walk():
    problem = load("3x3")
    mdp = problem.mdp
    trace = solve(problem.with_terminal(mdp.index("2,2"), 1))
    assert trace.values[-1] == pytest.approx([0.81, 0.9, 1, 0.81, -1, 0.81, 0.9, 1])
    assert [mdp.states[s] for s in trace.walk().states] == ["2,0", "2,1", "2,2"]
    assert trace.best()[mdp.pairs(mdp.index("1,1"))].tolist() == [True, False, True, False]


def test_the_slides_misprinted_action_value():
    trace = solve("student")
    mdp = trace.problem.mdp
    q = {mdp.action_name(p): trace.q()[p] for p in mdp.pairs(mdp.index("C3"))}
    assert q == pytest.approx({"study": 10, "pub": 9.4})

import pytest

from bellman_core import BadInput, load, parse


def outcomes(problem, state, action):
    mdp = problem.mdp
    (pair,) = (p for p in mdp.pairs(mdp.index(state)) if mdp.action_name(p) == action)
    return [(round(p, 9), mdp.states[t], r) for p, t, r in mdp.outcomes(pair)]


def test_a_slip_goes_to_each_side_and_equal_outcomes_merge():
    problem = load("3x3", slip=0.2)
    assert outcomes(problem, "1,1", "up") == [(0.8, "0,1", 0), (0.1, "1,1", 0), (0.1, "1,2", 0)]
    assert outcomes(problem, "2,0", "right") == [(0.8, "2,1", 0), (0.2, "2,0", 0)]
    assert outcomes(problem.changed(slip=1), "2,0", "right") == [(1, "2,0", 0)]


def test_one_action_can_reach_one_state_with_two_rewards():
    found = outcomes(load("cliff", slip=0.2), "3,0", "up")
    assert found == [(0.8, "2,0", -1), (0.1, "3,0", -1), (0.1, "3,0", -100)]


def test_jumps_and_bumps():
    problem = load("sutton-5x5")
    assert outcomes(problem, "0,1", "up") == [(1, "4,1", 10)]
    assert outcomes(problem, "0,0", "up") == [(1, "0,0", -1)]
    assert problem.grid.jumps[1] == ("leave", 10, 21)
    assert problem.grid.blocked[:8].tolist() == [True, False, False, True, *[False] * 4]
    assert problem.grid.aimed[:8].tolist() == [0, 1, 5, 0, *[21] * 4]


def test_wind_is_that_of_the_column_left_and_stops_at_walls():
    problem = parse('wind = [2, 0]\ngrid = [". #", ". .", ". .", "S ."]')
    assert outcomes(problem, "3,0", "right") == [(1, "1,1", 0)]
    assert outcomes(problem, "2,0", "right") == [(1, "1,1", 0)]
    assert outcomes(problem, "3,1", "left") == [(1, "3,0", 0)]
    assert outcomes(problem, "3,0", "down") == [(1, "2,0", 0)]


def test_diagonals_slip_at_right_angles_and_staying_never_slips():
    problem = parse(
        'slip = "1/2"\nmoves = ["up-right", "stay"]\ngrid = [". . .", ". S .", ". . ."]'
    )
    assert [t for _, t, _ in outcomes(problem, "1,1", "up-right")] == ["0,2", "0,0", "2,2"]
    assert outcomes(problem, "1,1", "stay") == [(1, "1,1", 0)]


def test_a_table():
    problem = load("race-car")
    assert problem.mdp.states == ("cool", "warm", "overheated")
    assert problem.mdp.is_terminal.tolist() == [False, False, True]
    assert (problem.start, problem.positions[1]) == (0, (1, 0))
    with pytest.raises(BadInput, match="--slip needs a grid"):
        problem.changed(slip=0.1)
    with pytest.raises(BadInput, match="did you mean 'warm'"):
        problem.mdp.index("worm")
    with pytest.raises(ValueError, match="read-only"):
        problem.mdp.reward[0] = 5


GRID = 'grid = "S C 1"\n'
TABLE = 'transitions = [["cool", "go", "end", 1, 0]]\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('gama = 1\ngrid = "S 1"', "unknown key 'gama'; did you mean 'gamma'"),
        ('gamma = 1.5\ngrid = "S 1"', "gamma: must be from 0 to 1"),
        ('gamma = nan\ngrid = "S 1"', "gamma: nan is not a finite"),
        ('gamma = true\ngrid = "S 1"', "gamma: True is not a finite"),
        ('gamma = 0,9\ngrid = "S 1"', "line 1.*decimal comma"),
        ('slip = 2/3\ngrid = "S 1"', "line 1.*fraction in quotes"),
        ("grid = “S 1”", "line 1.*straight quotes"),
        ("gamma = 1\nS . 1\n", 'line 2.*between grid = """'),
        ("gamma = 1", "either `grid` or `transitions`"),
        ("grid = " + "[" * 5000, "nested too deeply"),
        ('grid = "S 1"\nwind = [1]', "wind: 1 pushes for a grid of 2 columns"),
        ('grid = "S 1"\nwind = [1, -1]', "wind, column 2: must be from 0"),
        ('grid = "S 1"\nmoves = ["rigth"]', "moves: .*did you mean 'right'"),
        ('grid = "S 1"\nterminal = "exits"', "terminal: .*did you mean 'exit'"),
        (GRID + '[cells.C]\nto = "Z"', "cells.C: it jumps to 'Z', which is not a letter in"),
        (GRID + "[cells.C]\nreward = 1", "cells.C: a jump needs `to`"),
        (GRID + '[cells.C]\nto = "S"\nrewrad = 1', "cells.C: unknown key.*'reward'"),
        (GRID + '[cells.D]\nto = "C"', "cells.D: the grid has no cell D"),
        ('grid = "a C a"\n[cells.C]\nto = "a"', "cells.C: .*marks 2 cells"),
        ('grid = ". C"\n[cells.C]\nto = "S"', "cells.C: it jumps to 'S'"),
        (TABLE + "slip = 0.1", "`slip` does not go with `transitions`"),
        (TABLE + 'start = "col"', "start: .*did you mean 'cool'"),
        (TABLE + "[positions]\ncool = [0]", r"positions, 'cool': expected \[x, y\]"),
        (TABLE.replace("1", "0.9"), "state 'cool', action 'go' sum to 0.9, not 1"),
        (TABLE.replace("1", "-1"), r"row 1, column 4 \(probability\)"),
        (TABLE.replace(", 0]", "]"), "row 1: expected five entries"),
        (TABLE.replace("end", "Cool"), "row 1, column 3: .*did you mean 'cool'"),
    ],
    ids=lambda text: text[:30],
)
def test_errors_name_the_place(text, message):
    with pytest.raises(BadInput, match=f"^hw.toml.*{message}"):
        parse(text, "hw", "hw.toml")

import sys

import gymnasium
import numpy as np
import pytest

from bellman_core import BadInput, BellmanError, load, solve

BOARDS = [
    "FrozenLake-v1",
    "FrozenLake-v1,map_name=8x8,is_slippery=false",
    "FrozenLake-v1,success_rate=3/4,reward_schedule=5:-2:-0.1,desc=FHG/FSF",
    "CliffWalking-v1",
    "CliffWalkingSlippery-v1",
]


@pytest.mark.parametrize("name", ["FrozenLake-v1", "CliffWalkingSlippery-v1", "Taxi-v4"])
def test_every_value_solves_gymnasiums_own_table(name):
    table = gymnasium.make(name).unwrapped.P
    trace = solve(f"gym:{name}", tol=1e-13)
    mdp, v = trace.problem.mdp, trace.values[-1]
    for s in np.flatnonzero(~mdp.is_terminal):
        q = [sum(p * (r + 0.9 * v[t] * (not end)) for p, t, r, end in a) for a in table[s].values()]
        assert (mdp.states[s], v[s]) == (str(s), pytest.approx(max(q)))


@pytest.mark.parametrize("name", BOARDS)
def test_the_board_drawn_is_the_environment_solved(name):
    problem = load(f"gym:{name}")
    mdp, from_board = problem.mdp, problem.changed(slip=problem.slip)
    assert mdp.actions == from_board.mdp.actions == ("up", "right", "down", "left")
    assert mdp.states == from_board.mdp.states
    assert solve(problem).q() == pytest.approx(solve(from_board).q())
    assert mdp.next_state[mdp.outcome_start[:-1]].tolist() == problem.grid.aimed.tolist()


def test_a_name_imports_no_module(tmp_path, monkeypatch):
    (tmp_path / "planted_env.py").write_text("")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(BadInput, match="is not known"):
        load("gym:planted_env:FrozenLake-v1")
    assert "planted_env" not in sys.modules


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("FrozenLake-v0", "did you mean 'FrozenLake-v1'"),
        ("CartPole-v1", "is not known"),
        ("Blackjack-v1", "no table"),
        ("FrozenLake-v1,slippery=true", "unexpected keyword argument 'slippery'"),
        ("FrozenLake-v1,is_slippery=no", "true or false"),
        ("FrozenLake-v1,success_rate=2", "negative probability"),
        ("FrozenLake-v1,desc=SF/G", "equal rows"),
        ("FrozenLake-v1,render_mode=human", "not a setting"),
        ("Taxi-v4,fickle_passenger=true", "outside the environment's table"),
    ],
)
def test_refusals(name, message):
    with pytest.raises(BadInput, match=message):
        load(f"gym:{name}")


def test_without_the_extra_the_install_command_is_given(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    with pytest.raises(BellmanError, match=r"pip install .*\[gym\]"):
        load("gym:Taxi-v4")

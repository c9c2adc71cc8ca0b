import numpy as np
import pytest
from random_problems import random_arrays
from scipy.sparse import csr_array

from bellman_core import BadInput, from_mdptoolbox, from_quantecon, solve

# The forest of pymdptoolbox's documentation: wait or cut, with a fire one year in ten.
P = np.array([[[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]], [[1, 0, 0]] * 3])
R = np.array([[0, 0], [0, 1], [4, 2]])
BY_OUTCOME = np.repeat(R.T[:, :, None], 3, axis=2)


@pytest.mark.parametrize(
    ("transitions", "rewards"),
    [
        (P, R),
        (P.tolist(), R.tolist()),
        (P.astype(np.float32), BY_OUTCOME),
        ([*map(csr_array, P)], [*map(csr_array, BY_OUTCOME)]),
    ],
)
def test_the_layouts_of_mdptoolbox(transitions, rewards):
    trace = solve(from_mdptoolbox(transitions, rewards, 0.9))
    assert trace.values[-1] == pytest.approx([26.244, 29.484, 33.484])


def test_the_two_layouts_of_quantecon_agree():
    rewards, chances = random_arrays(0)
    s, a = np.nonzero(rewards > -np.inf)
    by_pair = from_quantecon(rewards[s, a], csr_array(chances[s, a]), 0.9, s, a)
    assert solve(by_pair).q() == pytest.approx(solve(from_quantecon(rewards, chances, 0.9)).q())


def test_a_state_that_stays_put_unpaid_is_a_terminal():
    problem = from_mdptoolbox([[[0, 1], [0, 1]]], [3, 0], 1, states=["in", "out"], start="in")
    assert problem.mdp.is_terminal.tolist() == [False, True]
    assert solve(problem).walk().rewards == (3,)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: from_mdptoolbox(P * 0.9, R, 0.9), "state '0', action '0' sum to 0.9"),
        (lambda: from_mdptoolbox(P * [[[1]], [[0]]], R, 0.9), "action '1' sum to 0"),
        (lambda: from_mdptoolbox(-P, R, 0.9), r"transitions\[0\]\[0, 0\]: -0.1 is not a prob"),
        (lambda: from_mdptoolbox(P.swapaxes(0, 1), R, 0.9), r"expected shape \(A, S, S\)"),
        (lambda: from_mdptoolbox(P, R.T, 0.9), "rewards: expected a shape"),
        (lambda: from_mdptoolbox(P, R * np.nan, 0.9), r"rewards\[0, 0\]: not a finite"),
        (lambda: from_mdptoolbox(P, R, 2), "gamma: must be from 0 to 1"),
        (lambda: from_mdptoolbox(P, R, 0.9, states="aab"), "3 different names"),
        (lambda: from_quantecon(R, P, 0.9), r"Q of \(S, A, S\)"),
        (lambda: from_quantecon([1, 2], P[0], 0.9, [0, 1], [0, 0]), "a row for every pair"),
    ],
)
def test_refusals(build, message):
    with pytest.raises(BadInput, match=message):
        build()

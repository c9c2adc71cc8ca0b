from itertools import pairwise

import pytest
from random_problems import random_grid

from bellman_core import NotSettling, load, parse, solve
from bellman_core.solvers.backup import best_pairs, uniform_policy
from bellman_core.solvers.policy_iteration import iterate_policies


@pytest.mark.parametrize("seed", range(60))
def test_it_agrees_with_value_iteration_even_on_whether_there_is_an_answer(seed):
    problem = random_grid(seed)
    start = uniform_policy(problem.mdp) if seed % 2 else None
    try:
        expected = solve(problem).values[-1]
    except NotSettling:
        with pytest.raises(NotSettling):
            iterate_policies(problem, start)
    else:
        assert iterate_policies(problem, start).rounds[-1].values == pytest.approx(
            expected, abs=1e-5
        )


def test_each_round_improves_and_only_outdone_actions_flip():
    problem = load("discount")
    mdp, rounds = problem.mdp, iterate_policies(problem).rounds
    assert len(rounds) > 2 and not rounds[-1].flipped.any()
    for this, following in pairwise(rounds):
        assert (following.policy == this.improved).all()
        assert (following.values >= this.values - 1e-12).all()
        outdone = mdp.pair_state[(this.policy > 0) & ~best_pairs(mdp, this.values)]
        assert outdone.tolist() == this.flipped.nonzero()[0].tolist()


def test_the_uniform_policy_of_the_4x4_is_one_round_from_optimal():
    problem = load("sutton-4x4")
    first, last = iterate_policies(problem, uniform_policy(problem.mdp)).rounds
    assert first.values[:4] == pytest.approx([0, -14, -20, -22])
    assert last.values[:4] == pytest.approx([0, -1, -2, -3])


def test_a_first_policy_that_never_ends_is_redirected_and_says_where():
    result = iterate_policies(
        load("sutton-4x4")
    )  # "up" ends only from the first and no other column
    assert result.redirected.reshape(4, 4)[:, 0].tolist() == [False] * 4
    assert result.redirected.sum() == 11


def test_never_ending_unpaid_beats_a_loss():
    trace = solve(parse("S -1"), gamma=1, algorithm="policy-iteration", policy={"0,0": "right"})
    assert trace.values[1:, 0].tolist() == [-1, 0]


def test_tiny_values_keep_their_digits():
    trace = solve("30x30", gamma=0.5, algorithm="policy-iteration")
    assert trace.values[-1, trace.problem.start] == pytest.approx(0.5**58, abs=0)

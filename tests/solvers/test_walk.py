from itertools import pairwise

import pytest
from random_problems import random_grid

from bellman_core import parse, solve


def walked(grid, **options):
    trace = solve(grid, **options)
    walk = trace.walk()
    return " ".join(trace.problem.mdp.states[s] for s in walk.states), walk.kind, walk.ending


@pytest.mark.parametrize(("slip", "kind"), [(0, "certain"), (0.2, "intended"), (0.4, "likeliest")])
def test_the_3x3_walk_arrives_and_says_what_kind_it_is(slip, kind):
    assert walked("3x3", slip=slip) == ("2,0 2,1 1,1 0,1 0,2", kind, "arrives")


def test_standing_still_ties_but_the_walk_arrives():
    assert walked(parse("S . +1"), gamma=1) == ("0,0 0,1 0,2", "certain", "arrives")


def test_when_all_moves_tie_the_walk_prefers_the_better_terminal():
    assert walked(parse("-1 S . . +1"), gamma=0)[0] == "0,1 0,2 0,3 0,4"


def test_walks_that_do_not_arrive_say_why():
    assert walked("3x3", step_reward=0.2) == ("2,0 2,0", "certain", "endless")
    assert walked(parse("S # +1")) == ("0,0 0,0", "certain", "unreachable")
    assert walked("race-car") == ("cool cool", "likeliest", "endless")
    assert walked(parse(". +1")) == ("", "certain", "no-start")


def test_the_walk_is_paid_what_its_start_is_worth():
    trace = solve("windy")
    assert sum(trace.walk().rewards) == trace.values[-1, trace.problem.start] == -15


@pytest.mark.parametrize("seed", range(40))
def test_a_walk_is_made_of_best_actions_and_real_outcomes(seed):
    trace = solve(random_grid(seed), sweeps=30)
    mdp, walk = trace.problem.mdp, trace.walk()
    for (s, t), pair, reward in zip(pairwise(walk.states), walk.pairs, walk.rewards, strict=True):
        assert trace.best()[pair] and mdp.pair_state[pair] == s
        assert (t, reward) in [outcome[1:] for outcome in mdp.outcomes(pair)]
    assert mdp.is_terminal[walk.states[-1]] == (walk.ending == "arrives")
    assert len(set(walk.states)) == len(walk.states) - (walk.ending != "arrives")

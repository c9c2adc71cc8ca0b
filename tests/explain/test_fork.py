import numpy as np
import pytest

from bellman_core.explain.display import Format
from bellman_core.explain.numbers import parsed
from bellman_core.explain.stories.fork import Fork, telling_state
from bellman_core.problems.loading import load, parse


@pytest.mark.parametrize("seed", range(5))
def test_a_pruned_tree_still_adds_up(seed):
    rng = np.random.default_rng(seed)
    world, rewards = rng.dirichlet(np.ones(7), size=9), rng.normal(size=(9, 7)).round(2)
    rows = [
        ["s0", f"a{a}", f"s{s}", float(world[a, s]), float(rewards[a, s])]
        for a, s in np.ndindex(9, 7)
    ]
    problem = parse(f"gamma = 0.8\ntransitions = {rows}")
    values, policy = rng.normal(size=7), rng.dirichlet(np.ones(9))
    fork = Fork(problem, values, 0, Format(9), policy, most_branches=6, most_leaves=12)

    assert len(fork.branches) <= 6
    assert len(fork.leaves) <= 12
    expected = policy @ (world * (rewards + 0.8 * values)).sum(axis=1)
    assert sum(b.chance * float(parsed(b.score)) for b in fork.branches) == pytest.approx(expected)
    for branch in fork.branches[:-1]:
        rows = [
            leaf.chance
            * (leaf.value if leaf.is_merged else float(parsed(leaf.reward)) + 0.8 * leaf.value)
            for leaf in branch.leaves
        ]
        assert sum(rows) == pytest.approx(float(parsed(branch.score)))


@pytest.mark.parametrize("name", ["2,1", "2, 1", "(2, 1)"])
def test_a_cell_is_named_as_people_write_it(name):
    problem = load("3x3")
    assert problem.mdp.states[telling_state(problem, problem.initial_values, name)] == "2,1"

import numpy as np
import pytest
from layout_check import play

from bellman_core.errors import BadInput
from bellman_core.explain.stories.guesses import Guesses
from bellman_core.problems.loading import load
from bellman_core.solvers.options import SolveOptions


@pytest.mark.parametrize(
    "options",
    [{"slip": 0.2, "seed": 3}, {"gamma": 0}, {"grid": "corridor"}, {"grid": "cliff", "gamma": 0.8}],
)
def test_layout(options):
    played = play("contraction", **options)
    assert not played.faults
    assert 20 <= played.seconds <= 90


def test_different_guesses_meet_at_the_known_values_though_one_cell_first_gets_worse():
    played = play("contraction")
    assert not played.faults
    first, second = played.beats["guesses"].numbers
    assert all(first[state] != second[state] for state in first)
    assert "worse" in played.beats
    first, second = played.beats["meet"].numbers
    assert first == second
    assert set(first.values()) == {"0.900", "0.810", "0.729", "0.656"}


def test_a_run_cut_short_does_not_claim_that_they_meet():
    assert "not settled" in play("contraction", sweeps=2).beats["meet"].caption


def test_the_gap_stays_under_its_bound_whatever_the_seed():
    runs = [Guesses(load("4x3", gamma=0.8), SolveOptions(seed=seed)) for seed in range(4)]
    assert len({run.traces[0].values[0].tobytes() for run in runs}) == 4
    assert all(np.all(run.gaps <= run.bound * (1 + 1e-6)) for run in runs)


def test_gamma_1_is_refused():
    with pytest.raises(BadInput, match="--gamma"):
        play("contraction", gamma=1)

import numpy as np
import pytest
from layout_check import play

from bellman_core.errors import BadInput
from bellman_core.explain.stories.surprise import Surprises, balance_of
from bellman_core.problems.loading import load


def test_true_values_have_no_error_until_moves_slip_and_then_none_on_average():
    played = play("bellman-error")
    beats = played.beats
    assert played.faults == []
    assert 20 <= played.seconds <= 90
    assert "every δ is 0" in beats["check"].caption
    assert {"+0.191", "−0.057", "−1.472", "0.8", "0.1"} <= set(beats["balance"].texts)
    assert {"+0.153", "−0.006", "−0.147"} <= set(beats["average"].texts)


def test_the_nudge_moves_one_value_a_share_alpha_towards_its_target():
    beats = play("bellman-error", alpha=0.25, seed=3).beats
    before, after = beats["guess"].numbers[0], beats["nudge"].numbers[0]
    start, right = 5, 6
    old, target = float(before[start]), 0.9 * float(before[right])
    assert float(after[start]) == pytest.approx(old + 0.25 * (target - old), abs=6e-4)
    assert [state for state in before if before[state] != after[state]] == [start]
    assert before != play("bellman-error", seed=4).beats["guess"].numbers[0]


@pytest.mark.parametrize(
    "options",
    [
        {"grid": "cliff"},
        {"grid": "frozen-lake", "theme": "light"},
        {"grid": "race-car"},
        {"grid": "gambler"},
        {"gamma": 0},
        {"step_reward": 0.2},
        {"state": "2,2", "terminal": "entry"},
    ],
    ids=str,
)
def test_it_suits_other_problems(options):
    played = play("bellman-error", **options)
    assert played.faults == []
    assert 20 <= played.seconds <= 90


def test_a_slippery_problem_keeps_its_own_chances_and_a_certain_table_has_no_beam():
    slippery = play("bellman-error", slip=0.4).beats
    assert "slip" not in slippery
    assert "not always 0" in slippery["check"].caption
    assert "0.6" in slippery["balance"].texts
    assert "beam" not in play("bellman-error", grid="corridor").beats


def test_the_beam_balances_when_rare_outcomes_are_pooled(tmp_path):
    path = tmp_path / "die.toml"
    rows = ", ".join(f'["a", "roll", "end", "1/6", {face}]' for face in range(1, 7))
    path.write_text(f"transitions = [{rows}]")
    balance = balance_of(Surprises(load(path), None, 0, None), None)
    assert np.allclose(balance.errors, [1 - 3.5, 2 - 3.5, 4.5 - 3.5])
    assert np.allclose(balance.chances, [1 / 6, 1 / 6, 4 / 6])
    assert play("bellman-error", grid=path).faults == []


@pytest.mark.parametrize("state", ["0,2", "9,9"])
def test_a_state_with_no_move_is_refused(state):
    with pytest.raises(BadInput, match="--state"):
        play("bellman-error", state=state)

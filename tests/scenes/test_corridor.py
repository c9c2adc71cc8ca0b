import pytest
from layout_check import play
from random_tables import table_file

from bellman_core.errors import BadInput

TWO_EXITS = [
    ["a", "back", "pit", 1, -5], ["a", "on", "b", 1, 0], ["b", "back", "a", 1, 0],
    ["b", "on", "c", 1, -1], ["c", "back", "b", 1, 0], ["c", "on", "d", 1, 3],
    ["c", "rest", "c", 1, 0.5], ["d", "back", "c", 1, 0], ["d", "on", "goal", 1, 20],
]  # fmt: skip
NO_EXIT = [
    ["東京の中央駅", "take the slow train", "a very long name indeed", 1, 1.25],
    ["a very long name indeed", "stay where you are", "a very long name indeed", 1, -200],
]


@pytest.fixture(scope="module")
def corridor():
    return play("corridor")


def values(held):
    return list(held.numbers[0].values())


def test_it_is_readable_and_of_a_fit_length(corridor):
    assert corridor.faults == []
    assert 20 <= corridor.seconds <= 90


def test_the_sweeps(corridor):
    assert [values(corridor.beats[f"sweep-{k}"]) for k in (1, 2, 3, 4)] == [
        ["1", "2", "10"], ["2.8", "11", "10"], ["10.9", "11", "10"], ["10.9", "11", "10"],
    ]  # fmt: skip
    assert "changes nothing" in corridor.beats["sweep-4"].caption
    assert "loop" in corridor.beats["move-2"].caption


def test_a_backup_shows_both_sums_and_leaves_the_old_values_standing(corridor):
    held = corridor.beats["max"]
    assert {"1 + 0.9 × 0", "−1 + 0.9 × 0", "max(1, −1)"} <= set(held.texts)
    assert values(held) == ["0", "0", "0"]


def test_the_check_runs_backward(corridor):
    contests = ["State 2: 10 against 8.", "State 1: 11 against 9.9.", "State 0: 10.9 against 8.81."]
    for nth, contest in enumerate(contests, 1):
        assert contest in corridor.beats[f"check-{nth}"].caption
    assert "−1 + 0.9 × 10.9" in corridor.beats["check-3"].texts
    assert "State 1 is worth more than state 2: it collects +2" in corridor.beats["bonus"].caption


@pytest.mark.parametrize(("gamma", "beats"), [(0, False), (0.8, False), (0.81, True), (1, True)])
def test_state_1_beats_state_2_only_above_gamma_four_fifths(gamma, beats):
    played = play("corridor", gamma=gamma)
    assert played.faults == []
    assert ("bonus" in played.beats) == beats


def test_values_that_have_not_settled_fail_the_check():
    played = play("corridor", sweeps=2, digits=2)
    assert played.faults == []
    assert "But its value is 2.80" in played.beats["check-3"].caption
    assert "Not yet" in played.beats["equation"].caption
    assert "bonus" not in played.beats


@pytest.mark.parametrize("rows", [TWO_EXITS, NO_EXIT])
def test_other_chains(tmp_path, rows):
    played = play("corridor", grid=table_file(tmp_path, rows))
    assert played.faults == []
    assert 20 <= played.seconds <= 90
    assert "equals its best score" in played.beats["equation"].caption


@pytest.mark.parametrize(("grid", "why"), [("3x3", "is a grid"), ("race-car", "chancy moves")])
def test_what_is_no_chain_is_refused(grid, why):
    with pytest.raises(BadInput, match=why):
        play("corridor", grid=grid)

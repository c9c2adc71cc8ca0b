import pytest
from layout_check import play

from bellman_core.errors import BadInput
from bellman_core.explain.numbers import parsed


def test_the_four_pieces_come_one_at_a_time_and_give_the_cells_own_value():
    played = play("backup")
    assert not played.faults
    assert 20 <= played.seconds <= 90
    arrivals = {"policy": "0.55", "chances": "0.8 × (", "reward": "0 + ", "future": "0.9 × "}
    names = list(played.beats)
    for beat, words in arrivals.items():
        assert words in played.beats[beat].texts
        assert words not in played.beats[names[names.index(beat) - 1]].texts
    result = played.beats["result"]
    assert result.numbers[0][played.scene.fork.state] == played.scene.tree.number.wording
    assert "already holds" in result.caption


@pytest.mark.parametrize(
    "options",
    [
        {"grid": "gambler"},
        {"grid": "3x3", "step_reward": 0.2, "state": "0,0"},  # the best move stays put
        {"gamma": 0.999, "slip": 1 / 3, "step_reward": -0.04},
        {"grid": "student", "policy": "uniform"},
        {"grid": "4x3", "terminal": "entry", "state": "2,3"},
    ],
)
def test_the_numbers_on_the_tree_give_its_root(options):
    played = play("backup", **options)
    assert not played.faults
    tree = played.scene.tree
    weighed = sum(parsed(x.chance.wording) * parsed(x.score.wording) for x in tree.limbs)
    assert float(weighed) == pytest.approx(float(parsed(tree.number.wording)), abs=0.01)


def test_the_captions_follow_a_sure_world_and_unsettled_values():
    played = play("backup", slip=0, sweeps=1, policy="uniform", state="0,1")
    assert not played.faults
    assert "every move is sure" in played.beats["chances"].caption
    assert "now holds 0.225" in played.beats["result"].caption  # a quarter of 0.9 x 1
    assert played.beats["both-sides"].caption.startswith("Once")


@pytest.mark.parametrize("options", [{"state": "0,2"}, {"state": "1,0"}, {"sweeps": 0}])
def test_what_has_no_backup_is_refused(options):
    with pytest.raises(BadInput, match=f"--{next(iter(options))}"):
        play("backup", **options)


def test_each_score_is_weighed_on_screen_and_rounding_is_owned_up_to():
    combine = play("backup").beats["combine"]
    # By hand: 0.199 - 0.100 - 0.011 + 0.020 = 0.108, and the root holds 0.107.
    assert " × 0.55 = 0.199" in combine.texts
    assert "about 0.107" in combine.caption

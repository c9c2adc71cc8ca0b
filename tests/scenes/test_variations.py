import pytest
from layout_check import play

from bellman_core.errors import BadInput, BellmanError
from bellman_core.explain.direction import Variation
from bellman_core.problems.loading import parse


@pytest.fixture(scope="module")
def beats():
    played = play("variations")
    assert not played.faults
    assert 20 <= played.seconds <= 90
    return played.beats


def test_half_the_discount_halves_each_ring(beats):
    assert "0.500, 0.250, 0.125, 0.063" in beats["values-1"].caption
    assert [board[5] for board in beats["values-1"].numbers] == ["0.656", "0.063"]


def test_slip_hurts_bottom_right_and_slows_settling(beats):
    assert beats["values-2"].caption == "Bottom right falls from 0.656 to 0.276."
    assert "29 sweeps instead of 5" in beats["sweeps-2"].caption


def test_a_step_cost_sinks_tiles_first_and_keeps_the_walk(beats):
    assert beats["dip-3"].numbers[1][5] == "−0.190"
    changed = beats["values-3"].numbers[1]
    assert changed[5] == changed[7] == "0.312"
    assert "same walk: 4 steps" in beats["walk-3"].caption


def test_a_nearer_terminal_turns_the_walk(beats):
    assert "turns to the new terminal: 2 steps instead of 4" in beats["walk-4"].caption
    assert "the centre, up and down now tie" in beats["moves-4"].caption


def test_a_round_never_repeats_the_users_own_setting():
    played = play("variations", gamma=0.5, slip=0.2, step_reward=-0.1)
    assert not played.faults
    for nth, setting in enumerate(["γ = 0.9", "slip = 0", "𝑟 = −0.4"], 1):
        assert setting in played.beats[f"change-{nth}"].texts
    assert "rises" in played.beats["values-2"].caption


@pytest.mark.parametrize(
    ("options", "panels"),
    [
        ({"vary": Variation("gamma", (0.5,))}, 2),
        ({"vary": Variation("slip", (0, 0.2, 0.4, 0.6)), "theme": "light"}, 4),
        ({"vary": Variation("grid", ("3x3", "4x3", "corridor"))}, 3),
        ({"grid": "corridor"}, 2),
    ],
)
def test_other_panels(options, panels):
    played = play("variations", **options)
    assert not played.faults
    assert 20 <= played.seconds <= 90
    assert len(played.beats["values-1"].numbers) == panels


def test_a_change_that_never_settles_is_left_out_unless_asked_for():
    walled = {"grid": parse("S # +1"), "gamma": 1}
    captions = [held.caption for held in play("variations", **walled).beats.values()]
    assert not any("step costs" in caption for caption in captions)
    with pytest.raises(BellmanError, match="−1"):
        play("variations", vary=Variation("step_reward", (0, -1)), **walled)


@pytest.mark.parametrize(
    "options",
    [
        {"vary": Variation("gamma", (0.1, 0.2, 0.3, 0.4, 0.5))},
        {"vary": Variation("gamma", (0.5, 2))},
        {"vary": Variation("gamma", (0, 1), is_range=True)},
        {"vary": Variation("gamma", (0.5, 0.9)), "gamma": 0.7},
        {"vary": Variation("slip", (0, 0.2)), "grid": "corridor"},
    ],
)
def test_refusals_name_the_option(options):
    with pytest.raises(BadInput, match="--vary"):
        play("variations", **options)

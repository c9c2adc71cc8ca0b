import pytest
from layout_check import play

from bellman_core.errors import BadInput, BellmanError
from bellman_core.explain.direction import Variation


def played(**options):
    film = play("dial", **options)
    assert not film.faults
    assert 20 <= film.seconds <= 90
    return film.beats


def test_bottom_right_turns_down_between_slips_of_two_and_three_tenths():
    beats = played()
    flip = beats["flip-1"]
    assert flip.caption == "By slip 0.229, bottom right has turned from “left” to “down”."
    assert "0.229" in flip.texts
    assert "“left” can land on the −1" in beats["why"].caption


def test_a_range_may_run_downward():
    beats = played(grid="4x3", vary=Variation("step_reward", (-0.01, -2), is_range=True))
    assert "−2.000" in beats["ending"].texts
    assert "flip-2" in beats
    assert "why" not in beats


def test_a_table_turns_gamma_and_claims_no_flip_where_there_is_none():
    beats = played(grid="corridor")
    assert "γ" in beats["world"].caption
    assert beats["ending"].caption.startswith("No flips")


def test_a_setting_that_the_user_fixed_is_not_the_one_turned():
    assert "slip = 0.2" in " ".join(played(slip=0.2)["world"].texts)


@pytest.mark.parametrize(
    "vary",
    [
        Variation("slip", (0, 0.2)),
        Variation("slip", (0.2, 0.2), is_range=True),
        Variation("slip", (0, 1.5), is_range=True),
    ],
)
def test_refusals_name_the_option(vary):
    with pytest.raises(BadInput, match="--vary"):
        play("dial", vary=vary)


def test_a_range_with_no_values_says_where():
    with pytest.raises(BellmanError, match=r"at step reward 0\.1"):
        play("dial", gamma=1, vary=Variation("step_reward", (0.1, -1), is_range=True))

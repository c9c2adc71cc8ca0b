import pytest
from layout_check import play

from bellman_core.errors import BadInput


@pytest.fixture(scope="module")
def default():
    return play("signposts")


def test_answers_chain_backward_and_then_shrink(default):
    beats = default.beats
    assert {"B = 1 + 0 = 1", "A = 3 + 1 = 4", "you = 2 + 4 = 6"} <= {*beats["sign-3"].texts}
    assert beats["sign-1"].texts.count("?") == 2
    assert "2 + 3 + 1 = 6" in beats["check"].texts
    assert {"1", "3.9", "5.51", "you = 2 + 0.9 × 3.9 = 5.51"} <= {*beats["discounted-3"].texts}
    assert "3.9 shrinks to 3.51" in beats["discounted-3"].caption
    assert "shrinks" not in beats["discounted-1"].caption
    assert not default.faults
    assert 20 <= default.seconds <= 90


def test_kilometres_turn_into_reward(default):
    texts = default.beats["reward"].texts
    assert {"reward 2", "reward 3", "reward 1"} <= {*texts}
    assert not any(words.endswith(" km") for words in texts)


def test_at_gamma_one_there_is_no_second_pass():
    played = play("signposts", gamma=1, legs=(5,))
    assert "no sign changes" in played.beats["discount"].caption
    assert "discounted-1" not in played.beats
    assert "you = 5 + 1 × 0 = 5" in played.beats["equation"].texts
    assert not played.faults


def test_the_longest_trail():
    played = play("signposts", legs=(8, 4, 16, 8, 4, 8), gamma=0.5, theme="light")
    assert "you = 8 + 40 = 48" in played.beats["sign-6"].texts
    assert "you = 8 + 0.5 × 15 = 15.5" in played.beats["discounted-6"].texts
    assert not played.faults
    assert played.seconds <= 90


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"legs": (1,) * 7}, "1 to 6 lengths"),
        ({"legs": (1, -2)}, "none below 0"),
        ({"legs": (1, 2), "grid": "trail"}, "only one"),
        ({"grid": "3x3"}, "more than one way on"),
        ({"sweeps": 1}, "settled"),
    ],
)
def test_refusals(options, reason):
    with pytest.raises(BadInput, match=reason):
        play("signposts", **options)

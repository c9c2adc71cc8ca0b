import pytest
from layout_check import play

from bellman_core.errors import BadInput


def test_the_long_sum_folds_into_one_step():
    played = play("returns")
    beats = played.beats
    assert "𝐺 = −1 − 0.9 − 0.81 + 3.645 = 0.935" in beats["sum"].texts
    assert "𝐺 = −1 + 0.9 × (−1 − 0.9 + 4.05)" in beats["tail"].texts
    assert "𝐺 = −1 + 0.9 × 2.15 = 0.935" in beats["fold"].texts
    assert beats["equation"].numbers == [{}]
    assert {"0.935", "2.150"} <= {*beats["value"].numbers[0].values()}
    assert not played.faults
    assert 20 <= played.seconds <= 90


@pytest.mark.parametrize(
    ("options", "beat", "words"),
    [
        ({"grid": "3x3"}, "walk", "the terminal's number"),
        ({"grid": "corridor"}, "sum", "G: 10.9"),
        ({"grid": "cliff"}, "shrink", "nothing shrinks"),
        ({"grid": "2x1", "gamma": 0}, "sum", "G: 0"),
        ({"step_reward": 2, "theme": "light"}, "walk", "stands for the rest"),
        ({"slip": 0.3, "seed": 3}, "value", "average over all such walks"),
    ],
)
def test_captions_follow_the_problem(options, beat, words):
    played = play("returns", **options)
    assert words in played.beats[beat].caption
    assert not played.faults


def test_a_problem_with_no_move_is_refused():
    with pytest.raises(BadInput, match="no move"):
        play("returns", grid="1x1")

import pytest
from layout_check import play


@pytest.mark.parametrize("options", [{}, {"slip": 0.2}, {"grid": "corridor"}, {"grid": "4x3"}])
def test_layout_and_the_promise_to_settle(options):
    played = play("recap", **options)
    assert not played.faults
    assert 30 <= played.seconds <= 50
    assert not any("…" in words for words in played.beats["close"].texts)
    discounted = played.scene.trace.problem.mdp.gamma < 1
    assert ("must settle" in played.beats["repeat"].caption) == discounted


def test_the_step_is_worked_in_figures_only_when_one_short_sum_is_true():
    assert {"0 + 0.9 × 0.810", "= 0.729"} <= set(play("recap").beats["step"].texts)
    assert not any("×" in words for words in play("recap", sweeps=2).beats["step"].texts)


def test_a_wrong_turn_is_owned_only_when_the_walk_takes_one():
    assert "wrong turn" in play("recap").beats["sample"].caption
    assert "wrong turn" not in play("recap", grid="trail").beats["sample"].caption

import pytest
from layout_check import play

from bellman_core.errors import BadInput


def test_two_improvements_turn_always_up_into_the_optimal_policy():
    played = play("policy-iteration")
    beats = played.beats
    assert played.faults == []
    assert 20 <= played.seconds <= 90
    assert "“right” beats “up”" in beats["compare"].caption
    assert "keep the old one: “up”" in beats["tie"].caption
    assert (beats["policy"].arrows[0] != beats["improve-1"].arrows[0]).sum() == 2 * 2
    assert set(beats["stable"].numbers[0].values()) == {"0.900", "0.810", "0.729", "0.656"}
    assert "round 3" in beats["stable"].caption
    assert "right, up, up, right" in beats["walk"].caption


def test_a_given_policy_is_evaluated_first():
    beats = play("policy-iteration", grid="sutton-4x4", policy="uniform").beats
    assert set(beats["evaluate-1"].numbers[0].values()) == {"−14", "−18", "−20", "−22"}
    assert "redirect" not in beats


def test_a_first_policy_that_never_ends_is_turned_only_where_it_has_no_value():
    assert "redirect" in play("policy-iteration", grid="sutton-4x4").beats
    assert "redirect" not in play("policy-iteration", gamma=1).beats


def test_a_default_policy_that_is_already_optimal_gives_way_to_a_worse_one():
    beats = play("policy-iteration", grid="cliff").beats
    first, last = (beats[name].numbers[0] for name in ("evaluate-1", "stable"))
    assert first != last
    assert "13 steps" in beats["walk"].caption


def test_an_average_says_when_some_of_its_moves_are_not_shown():
    beats = play("policy-iteration", grid="cliff", policy="uniform").beats
    assert "average, all 4" in beats["evaluate-1"].texts


def test_a_long_run_is_fast_forwarded():
    played = play("policy-iteration", grid="20x20")
    assert played.faults == []
    assert "fast-forward" in played.beats
    assert played.seconds <= 90


@pytest.mark.parametrize(
    "options",
    [
        {"grid": "cliff"},
        {"grid": "frozen-lake", "theme": "light"},
        {"grid": "corridor"},
        {"grid": "gambler"},
        {"gamma": 0},
        {"step_reward": 0.2},
    ],
    ids=str,
)
def test_it_suits_other_problems(options):
    played = play("policy-iteration", **options)
    assert played.faults == []
    assert 20 <= played.seconds <= 90


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"grid": "trail"}, "choice of moves"), ({"algorithm": "td"}, "--algorithm")],
)
def test_what_does_not_suit_is_refused(options, cause):
    with pytest.raises(BadInput, match=cause):
        play("policy-iteration", **options)

import pytest
from layout_check import play

from bellman_core.errors import BadInput
from bellman_core.explain.numbers import parsed


def test_one_step_into_the_centre_gives_three_targets():
    played = play("family")
    assert not played.faults
    assert 20 <= played.seconds <= 90
    # By hand: the centre's moves are worth 0.81, -0.9, 0.656 and 0.729, and the walker went down.
    average, taken, best = "0 + 0.9 × 0.71 = 0.64", "0 + 0.9 × 0.66 = 0.59", "0 + 0.9 × 0.81 = 0.73"
    assert {average, taken, best} <= set(played.beats["compare"].texts)
    assert {average, taken, best} & set(played.beats["off-policy"].texts) == {best}


@pytest.mark.parametrize("options", [{"grid": "windy"}, {"grid": "4x3", "seed": 3, "epsilon": 0.9}])
def test_the_step_is_one_that_the_world_allows(options):
    played = play("family", **options)
    assert not played.faults
    step = played.scene.step
    outcomes = step.trace.problem.mdp.outcomes(step.pair)
    assert (step.walk[-1], step.reward) in [(o.next_state, o.reward) for o in outcomes]
    assert "and three targets" in played.beats["compare"].caption


def test_a_walker_who_never_explores_makes_the_targets_agree():
    played = play("family", epsilon=0)
    assert not played.faults
    assert "all three targets agree" in played.beats["compare"].caption


@pytest.mark.parametrize("grid", ["student", "corridor", "race-car"])
def test_a_table_is_a_graph_whose_action_values_the_cards_quote(grid):
    played = play("family", grid=grid)
    assert not played.faults
    graph, card = played.scene.board, played.scene.cards[0]
    for pair, label in card.numbers.items():
        assert parsed(label.wording) == parsed(graph.q_numbers[pair].wording)


def test_a_table_too_large_for_a_graph_is_refused():
    with pytest.raises(BadInput, match="too many states"):
        play("family", grid="gambler")

import pytest
from layout_check import play

from bellman_core.errors import BadInput
from bellman_core.problems.loading import parse


def test_a_better_ending_makes_a_better_trip():
    played = play("optimality")
    assert "Denver" in played.beats["cut"].caption
    assert {"−15 + (−36) = −51", "−15 + (−26) = −41"} <= {*played.beats["swap"].texts}
    assert "improves, from −51 to −41" in played.beats["swap"].caption
    assert {"via Seattle", "−17 + 1 × (−42) = −59"} <= {*played.beats["choice"].texts}
    assert "?" in played.beats["choice"].texts
    assert "?" not in played.beats["equation"].texts
    assert not played.faults
    assert 20 <= played.seconds <= 90


def test_the_best_ending_follows_gamma():
    # From Denver: 14 + 12/4 = 17 by Chicago, but 12 + 11/4 + 13/16 = 15.56 by Dallas.
    played = play("optimality", gamma=0.25, theme="light")
    assert "−15.6, not −17" in played.beats["better"].caption
    assert not played.faults


def test_at_gamma_zero_the_swap_gains_nothing():
    played = play("optimality", gamma=0)
    assert "still −15" in played.beats["swap"].caption
    assert not any("improves" in held.caption for held in played.beats.values())
    assert not played.faults


def test_a_table_with_no_positions():
    table = """
    gamma = 0.5
    start = "home"
    transitions = [
      ["home", "bus", "park", 1, 1], ["park", "walk", "shop", 1, 2],
      ["shop", "walk", "школа", 1, 4], ["park", "bus", "школа", 1, 8],
      ["школа", "enter", "class", 1, 0], ["shop", "back", "park", 1, -5],
    ]
    """
    played = play("optimality", grid=parse(table))
    assert {"1 + 0.5 × 4 = 3", "1 + 0.5 × 8 = 5"} <= {*played.beats["swap"].texts}
    assert "pays" in played.beats["map"].caption
    assert not played.faults


@pytest.mark.parametrize(
    ("grid", "reason"),
    [("3x3", "table"), ("student", "no chance"), ("trail", "worse way")],
)
def test_refusals(grid, reason):
    with pytest.raises(BadInput, match=reason):
        play("optimality", grid=grid)

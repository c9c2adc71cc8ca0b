import pytest
from layout_check import play


def test_one_tree_gives_the_policys_value_by_averaging_and_more_by_the_max():
    played = play("two-equations")
    assert not played.faults
    assert 20 <= played.seconds <= 90
    left, right = played.scene.trees
    assert [x.score.wording for x in left.limbs] == [x.score.wording for x in right.limbs]
    assert left.number.wording == played.beats["policy"].numbers[0][left.fork.state]
    assert right.number.wording == "0.900"
    assert "0.656 at best" in played.beats["compare"].caption


def test_the_boards_settle_on_sutton_and_bartos_figures():
    played = play("two-equations", grid="sutton-4x4")
    assert not played.faults
    random, best = played.beats["compare"].numbers
    assert [float(random[s].replace("−", "-")) for s in (1, 2, 3)] == [-14, -20, -22]
    assert [float(best[s].replace("−", "-")) for s in (1, 2, 3)] == [-1, -2, -3]


@pytest.mark.parametrize(
    ("options", "beat", "claim"),
    [
        ({"gamma": 0}, "compare", "already a best one"),
        ({"grid": "race-car", "sweeps": 3}, "compare", "not all values have settled"),
        ({"slip": 0.2, "terminal": "exit"}, "max", "more than the policy gets"),
    ],
)
def test_the_claims_follow_the_problem(options, beat, claim):
    played = play("two-equations", **options)
    assert not played.faults
    assert claim in played.beats[beat].caption

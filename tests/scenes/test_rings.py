import numpy as np
import pytest
from layout_check import play

from bellman_core import from_values, load, solve
from bellman_core.catalogue import grids
from bellman_core.errors import BadInput


def board(held):
    return list(held.numbers[0].values())


def grid_file(tmp_path, text):
    path = tmp_path / "world.txt"
    path.write_text(text)
    return path


def moves(played, beat, state):
    mdp = played.scene.trace.problem.mdp
    shown = played.beats[beat].arrows[0]
    return {mdp.action_name(p) for p in mdp.pairs(mdp.index(state)) if shown[p]}


def test_the_3x3_ring_by_ring():
    played = play("rings")
    assert played.faults == []
    assert board(played.beats["world"]) == ["0"] * 6
    assert board(played.beats["sweep-1"]) == ["0", "0.900", "0", "0", "0", "0"]
    assert board(played.beats["sweep-2"]) == ["0.810", "0.900", "0.810", "0", "0", "0"]
    assert board(played.beats["sweep-4"]) == ["0.810", "0.900", "0.810", "0.656", "0.729", "0.656"]
    assert "changes nothing" not in played.beats["sweep-4"].caption
    assert "changes nothing" in played.beats["sweep-5"].caption
    assert moves(played, "sweep-3", "2,2") == set()
    assert moves(played, "policy", "2,2") == {"left"}
    assert played.beats["walk"].caption.endswith("right, up, up, right.")


def test_halves_round_away_from_zero():
    assert board(play("rings", gamma=0.5).beats["walk"])[-3:] == ["0.063", "0.125", "0.063"]


def test_the_worked_backup_is_the_one_the_solver_did():
    texts = play("rings", slip=0.2).beats["outcomes"].texts
    assert {"0.8 × (0 + 0.9 × 1)", "0.720"} <= set(texts)


@pytest.mark.parametrize("grid", grids())
def test_every_shipped_problem_is_laid_out_cleanly(grid):
    played = play("rings", grid=grid)
    assert played.faults == []
    assert 20 < played.seconds < 65


@pytest.mark.parametrize(
    "options",
    [
        {"grid": "8x8", "slip": 0.2, "step_reward": -0.04},
        {"grid": "8x8", "gamma": 0.5, "theme": "light"},
        {"grid": "2x1"},
        {"grid": "1x9"},
        {"grid": "21x1"},
        {"grid": "12x12"},
        {"grid": "60x60", "gamma": 0.99},
        {"grid": "sutton-4x4", "policy": "uniform"},
        {"grid": "random-walk", "policy": "uniform", "in_place": True},
        {"gamma": 0},
        {"gamma": 0.999, "step_reward": 0.2},
        {"slip": 1},
        {"terminal": "entry", "slip": 0.2, "step_reward": -0.04},
        {"digits": 6},
        {"sweeps": 0},
        {"sweeps": 40},
        {"speed": 3},
        {"view": "blocks", "step_reward": -0.1},
        {"view": "blocks", "grid": "sutton-5x5"},
        {"view": "blocks", "grid": "cliff"},
        {"view": "blocks", "grid": "10x10"},
        {"show": "q"},
    ],
    ids=str,
)
def test_other_settings_are_laid_out_cleanly(options):
    played = play("rings", **options)
    assert played.faults == []
    assert played.seconds < 65


@pytest.mark.parametrize(
    ("text", "options", "last_words"),
    [
        (". . +1", {}, "optimal policy"),
        ("S . .", {}, "no terminal can be reached"),
        ("S # +1", {}, "no terminal can be reached"),
        ("S", {}, "no terminal can be reached"),
        ("+1", {}, "changes nothing"),
        ("S . 0", {}, "right, right"),
        ("S . -1", {}, "worth more than ending"),
        ("S . +1", {"step_reward": 0.2}, "worth more than ending"),
        ("S . 1e9\n. . -1e9", {}, "right, right"),
        ("S . 1e-9", {}, "right, right"),
        ("S . +1", {"gamma": 1}, "right, right"),
    ],
)
def test_odd_worlds_end_on_a_true_caption(tmp_path, text, options, last_words):
    played = play("rings", grid=grid_file(tmp_path, text), **options)
    assert played.faults == []
    assert last_words in list(played.beats.values())[-1].caption


def test_values_that_do_not_settle_are_labelled_so(tmp_path):
    played = play("rings", grid=grid_file(tmp_path, "S # +1"), gamma=1, step_reward=-1, sweeps=9)
    assert "not settled" in played.beats["sweep-9"].caption
    assert any("(not settled)" in text for text in played.beats["walk"].texts)
    assert "optimal" not in played.beats["policy"].caption


def test_a_slippery_walk_says_what_kind_of_path_it_is():
    assert "intended" in play("rings", slip=0.2).beats["walk"].caption
    assert "likeliest" in play("rings", slip=0.4).beats["walk"].caption


def test_in_place_sweeps_stand_beside_synchronous_ones(tmp_path):
    held = play("rings", grid=grid_file(tmp_path, "+1 . . S"), in_place=True).beats["sweep-1"]
    in_place, at_once = ([float(n) for n in view.values()] for view in held.numbers)
    assert (in_place, at_once) == ([0.9, 0.81, 0.729], [0.9, 0, 0])


def test_a_given_trace_is_shown_as_it_is():
    trace = solve(load("4x3"), sweeps=3)
    played = play("rings", trace=trace)
    assert played.faults == []
    shown = played.beats["sweep-3"].numbers[0]
    assert np.allclose(
        [float(n.replace("−", "-")) for n in shown.values()],
        trace.values[3][list(shown)],
        atol=5e-4,
    )


def test_the_backup_names_what_blocks_a_move(tmp_path):
    texts = play("rings", grid=grid_file(tmp_path, "# S +1\n. . .")).beats["backup"].texts
    assert {"up, edge", "right", "down", "left, wall"} <= set(texts)


def test_the_legend_gives_the_cost_of_a_bump_only_where_there_is_one():
    assert "a blocked step pays −1" in play("rings", grid="sutton-5x5").beats["world"].texts
    assert not any("blocked" in t for t in play("rings", grid="cliff").beats["world"].texts)


def test_a_loose_tolerance_earns_no_claim_of_optimality():
    played = play("rings", slip=0.2, tol=0.2)
    assert "within the tolerance" in played.beats["sweep-5"].caption
    assert "optimal" not in played.beats["policy"].caption


def test_a_students_values_are_shown_and_judged():
    right = solve("3x3").values
    assert "satisfy" in play("rings", trace=from_values("3x3", right)).beats["sweep-5"].caption
    played = play("rings", trace=from_values("3x3", right / 2))
    assert played.faults == []
    assert "backup" not in played.beats
    assert "fail the Bellman equation" in played.beats["sweep-5"].caption
    assert {"0.500", "−0.500"} <= set(board(played.beats["sweep-5"]))
    assert "+1" not in played.beats["sweep-5"].texts


def test_a_learners_run_is_told_in_episodes():
    played = play("rings", trace=solve("3x3", algorithm="q-learning", episodes=30))
    assert played.faults == []
    words = " ".join(w for held in played.beats.values() for w in (held.caption, *held.texts))
    assert "Q-learning: episode 30" in words
    assert not any(claim in words.lower() for claim in ("sweep", "settled", "optimal"))


def test_an_option_that_the_scene_does_not_read_is_refused():
    with pytest.raises(BadInput, match="--legs"):
        play("rings", legs=(1, 2))

import numpy as np
import pytest
from layout_check import play

from bellman_core.errors import BadInput
from bellman_core.explain.stories.learner_story import LearnerStory
from bellman_core.explain.stories.learning_curves import Curves
from bellman_core.explain.stories.learning_methods import METHODS
from bellman_core.problems.loading import load
from bellman_core.solvers.learning import learn

FEW = {"episodes": 12, "runs": 2}


def test_q_learning_finds_the_rings_of_the_3x3():
    played = play("learning")
    beats = played.beats
    assert played.faults == []
    assert 20 <= played.seconds <= 90
    assert "0.450" in beats["value"].numbers[0].values()  # half way from 0 to 0.9
    assert "4 steps" in beats["greedy"].caption
    assert {"optimal 0.656", "average 0.656"} <= set(beats["exact"].texts)


@pytest.mark.parametrize(
    ("grid", "algorithm", "line"),
    [
        ("random-walk", "td", "exact 0.500"),
        ("cliff", "q-learning", "optimal −13.0"),
        ("cliff", "sarsa", "best ε-greedy −20.7"),
    ],
)
def test_each_learner_is_compared_with_what_it_is_after(grid, algorithm, line):
    played = play("learning", grid=grid, algorithm=algorithm, **FEW)
    assert played.faults == []
    assert any(words.startswith(line) for words in played.beats["exact"].texts)
    assert "Yet it still explores" not in list(played.beats.values())[-1].caption


def test_the_price_of_exploring_is_named_once_the_cliff_is_learned():
    curves = Curves(learn(load("cliff"), "q-learning", episodes=120, runs=4), None, "cell")
    assert curves.earnings().template.startswith("Yet it still explores")
    assert "closing in" not in curves.exact().template


@pytest.mark.parametrize("algorithm", METHODS)
def test_a_replay_passes_through_the_learners_own_estimates(algorithm):
    run = learn(load("4x3"), algorithm, **FEW)
    story = LearnerStory(run)
    assert np.allclose(story.replay(2).steps.values[-1], run.trace.values[3])
    steps = story.replay(story.episode, story.index, story.index + 1).steps
    at = story.step.pair if story.learns_q else story.step.state
    tables = steps.learned_q if story.learns_q else steps.values
    assert np.flatnonzero(tables[0] != tables[1]).tolist() == [at]
    assert np.allclose(tables[:, at], [story.step.old, story.step.new])


def test_a_first_reward_that_comes_late_is_still_the_one_worked():
    run = learn(load("frozen-lake"), "q-learning", episodes=60, runs=1, seed=3)
    story = LearnerStory(run)
    assert story.episode == np.flatnonzero(run.returns[0])[0] > 10
    assert story.step.new == pytest.approx(run.trace.q(story.episode + 1)[story.step.pair])


@pytest.mark.parametrize(
    "options",
    [
        {"grid": "windy", "algorithm": "sarsa", "episodes": 3},
        {"grid": "frozen-lake", "algorithm": "expected-sarsa", "theme": "light"},
        {"grid": "race-car", "show": "q"},
        {"grid": "gambler"},
        {"show": "q", "epsilon": 0},
        {"policy": "uniform", "gamma": 0},
        {"episodes": 1, "runs": 1},
    ],
    ids=str,
)
def test_it_suits_other_problems(options):
    played = play("learning", **FEW | options)
    assert played.faults == []
    assert 20 <= played.seconds <= 90


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"algorithm": "td", "show": "q"}, "--show q"),
        ({"algorithm": "td", "epsilon": 0.2}, "--epsilon"),
        ({"algorithm": "sarsa", "policy": "uniform"}, "--policy"),
        ({"algorithm": "value-iteration"}, "--algorithm"),
    ],
)
def test_what_does_not_suit_is_refused(options, cause):
    with pytest.raises(BadInput, match=cause):
        play("learning", **options)

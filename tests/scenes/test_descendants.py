import numpy as np
import pytest
from layout_check import play

from bellman_core.errors import BadInput
from bellman_core.explain.stories.targets import LAMBDA, Targets
from bellman_core.explain.sums import wording
from bellman_core.problems.loading import load, parse


@pytest.mark.parametrize(
    "options", [{}, {"grid": "corridor", "theme": "light"}, {"grid": "frozen-lake", "seed": 2}]
)
def test_every_method_is_shown(options):
    played = play("descendants", **options)
    assert {"dqn", "actor-critic", "n-step", "lambda", "gae", "search"} <= played.beats.keys()
    assert "came back:" in played.beats["deeper"].texts
    assert "not networks" in played.beats["promise"].caption
    assert not played.faults
    assert 20 <= played.seconds <= 90


@pytest.mark.parametrize("seed", range(4))
def test_the_blend_is_the_sum_of_fading_td_errors(seed):
    targets = Targets(load("toll", slip=0.2), seed, None)
    v, episode = targets.estimates, targets.episode
    errors = np.array(episode.rewards) + episode.gamma * v[1:] - v[:-1]
    fading = (episode.gamma * LAMBDA) ** np.arange(targets.steps)
    assert targets.blend - v[0] == pytest.approx(fading @ errors)
    assert targets.gap(v[0]) == pytest.approx(errors[0])
    assert targets.verdict()[0] == ("more likely" if errors[0] > 0 else "less likely")


def test_the_seed_chooses_the_episode():
    episodes = [Targets(load("toll", slip=0.4), seed, None).episode for seed in (0, 0, 1, 2, 3)]
    assert episodes[0] == episodes[1]
    assert len(set(episodes)) > 1


def test_an_actor_with_one_move_does_not_change():
    assert Targets(load("trail"), 0, None).verdict()[0] == "no change"


def test_the_loss_keeps_its_own_digits():
    assert wording(Targets(load("corridor"), 0, None).squared_error()) == "= (1.9 − 0.5)² = 1.96"


def test_one_step_is_too_few():
    with pytest.raises(BadInput, match="after one step"):
        play("descendants", grid=parse('transitions = [["a", "go", "b", 1, 1]]'))

"""What holds for every built-in scene."""

import pytest
from layout_check import play

from bellman_core import catalogue


@pytest.mark.parametrize("scene", catalogue.scenes())
def test_it_plays_without_captions_in_the_light_theme(scene):
    played = play(scene, captions=False, theme="light", speed=2)
    assert [fault for fault in played.faults if "in no trace" not in fault] == []
    assert played.scene.description
    for held in played.beats.values():
        assert held.caption
        assert not any(held.caption.endswith(text) for text in held.texts if len(text) > 20)

import random

import manim as mn
import numpy as np
import pytest
from filming import SMALL, Story, raw_frames

from bellman_core.errors import BadInput
from bellman_core.film.renderer import rehearse
from bellman_core.film.shot import Picture, Shot
from bellman_core.film.timeline import Beat


def test_sections_are_beats_in_whole_frames():
    assert rehearse(Shot(Story, SMALL)).beats == (
        Beat("enter", 0, 42, "A tile."),
        Beat("change", 42, 36),
        Beat("leave", 78, 10),
    )


def test_without_sections_a_play_and_its_waits_are_a_beat():
    class Plain(mn.Scene):
        def construct(self):
            self.play(mn.Create(mn.Square()), subcaption="One.")
            self.wait(2)
            self.add_subcaption("Two.")
            self.play(mn.Create(mn.Circle()))

    beats = rehearse(Shot(Plain, SMALL)).beats
    assert beats == (Beat("play-1", 0, 30, "One."), Beat("play-2", 30, 10, "Two."))


def test_min_seconds_lengthens_only_the_final_hold():
    shot = Shot(Story, SMALL, min_seconds=lambda beat: 5 if beat.caption else 0.5)
    assert [(b.start, b.frames) for b in rehearse(shot).beats] == [(0, 50), (50, 36), (86, 10)]
    plain = raw_frames(Shot(Story, SMALL))
    assert np.array_equal(raw_frames(shot), plain[:42] + [plain[41]] * 8 + plain[42:])


def test_a_cut_has_the_frames_of_its_beats():
    cut = raw_frames(Shot(Story, SMALL, first="change", last="change"))
    assert np.array_equal(cut, raw_frames(Shot(Story, SMALL))[42:78])


@pytest.mark.parametrize(
    ("cut", "message"),
    [
        ({"first": "chnge"}, "--from.*did you mean 'change'"),
        ({"last": "unseen"}, "--to.*no beat 'unseen'"),
        ({"first": "leave", "last": "enter"}, "comes before"),
    ],
)
def test_a_bad_cut_is_refused_before_any_frame_is_drawn(cut, message):
    drawn = []
    with pytest.raises(BadInput, match=message):
        raw_frames(Shot(Story, SMALL, progress=drawn.append, **cut))
    assert not drawn


def test_an_endless_film_is_refused():
    class Endless(mn.Scene):
        def construct(self):
            self.play(mn.Create(mn.Square()), run_time=1e12)

    with pytest.raises(BadInput, match="60 minutes"):
        rehearse(Shot(Endless, SMALL))


def test_a_film_of_endless_plays_is_refused_before_much_is_drawn():
    class Endless(mn.Scene):
        def construct(self):
            while True:
                self.wait(50)

    drawn = []
    with pytest.raises(BadInput, match="60 minutes"):
        raw_frames(Shot(Endless, Picture(16, 16, 1), progress=drawn.append))
    assert drawn == [50, 100]


def test_endless_plays_that_take_no_frames_are_refused(monkeypatch):
    class Endless(mn.Scene):
        def construct(self):
            self.next_section("unseen", skip_animations=True)
            while True:
                self.wait()

    monkeypatch.setattr("bellman_core.film.renderer._MAX_PLAYS", 50)
    with pytest.raises(BadInput, match="over 50 plays"):
        rehearse(Shot(Endless, SMALL))


def test_measuring_a_long_film_midway_does_not_change_it():
    class Scattered(mn.Scene):
        def construct(self):
            for _ in range(3):
                self.add(mn.Dot([4 * random.random(), 3 * np.random.random(), 0], radius=1))
                self.wait(50)

    picture = Picture(64, 36, 1)
    measured_first = raw_frames(Shot(Scattered, picture, last="play-1"))
    assert np.array_equal(raw_frames(Shot(Scattered, picture)), measured_first)


def test_the_callers_config_and_random_state_neither_matter_nor_change():
    class Scattered(mn.Scene):
        def construct(self):
            self.add(mn.Dot([random.random(), np.random.random(), 0], radius=1))

    before = raw_frames(Shot(Scattered, SMALL))
    with mn.tempconfig({"background_color": mn.RED, "frame_rate": 7, "frame_width": 3}):
        settings, state = dict(mn.config), (random.getstate(), np.random.get_state()[1].tolist())
        assert np.array_equal(raw_frames(Shot(Scattered, SMALL)), before)
        assert dict(mn.config) == settings
        assert (random.getstate(), np.random.get_state()[1].tolist()) == state

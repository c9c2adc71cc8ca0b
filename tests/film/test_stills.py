import io

import manim as mn
import numpy as np
import pytest
import typst
from filming import SMALL, Story, difference, raw_frames
from PIL import Image

from bellman_core.errors import BadInput
from bellman_core.film.shot import Picture, Shot
from bellman_core.film.stills import held_frames, write_png, write_storyboard, write_svg


@pytest.fixture(scope="module")
def raw():
    return raw_frames(Shot(Story, SMALL))


@pytest.mark.parametrize(("at", "frame"), [(None, 87), ("enter", 41), (4.7, 47), (0.0, 0)])
def test_a_still_is_that_frame_of_the_film(tmp_path, raw, at, frame):
    write_png(Shot(Story, SMALL, at=at), tmp_path / "a.png")
    assert difference(Image.open(tmp_path / "a.png"), raw[frame]).max() <= 16  # anti-aliasing


@pytest.mark.parametrize(("at", "message"), [("entr", "did you mean 'enter'"), (8.8, "8.80s")])
def test_a_moment_that_never_comes_is_refused(tmp_path, at, message):
    with pytest.raises(BadInput, match=message):
        write_png(Shot(Story, SMALL, at=at), tmp_path / "a.png")


def test_held_frames_are_the_last_of_each_beat(raw):
    timeline, images = held_frames(Shot(Story, SMALL))
    for beat, image in zip(timeline.beats, images, strict=True):
        assert difference(image, raw[beat.end - 1]).max() <= 2


def test_updaters_reach_the_same_held_frame_undrawn():
    class Spiral(mn.Scene):
        def construct(self):
            dot = mn.Dot(mn.RIGHT)
            self.add(mn.TracedPath(dot.get_center, stroke_width=20))
            self.play(mn.Rotate(dot, 5, about_point=mn.ORIGIN))
            self.wait(0.3, frozen_frame=True)

    shot = Shot(Spiral, SMALL)
    assert difference(held_frames(shot)[1][0], raw_frames(shot)[-1]).max() <= 40


def test_a_plain_scenes_still_shows_what_was_added_last(tmp_path):
    class Late(mn.Scene):
        def construct(self):
            self.wait()
            self.add(mn.Dot(radius=1))

    write_png(Shot(Late, SMALL), tmp_path / "a.png")
    assert Image.open(tmp_path / "a.png").getpixel((160, 90)) == (255, 255, 255)


def test_an_svg_is_vectors_that_look_like_the_frame(tmp_path, raw):
    write_svg(Shot(Story, SMALL, at="change"), tmp_path / "a.svg")
    svg = (tmp_path / "a.svg").read_bytes()
    assert b"<image" not in svg
    page = '#set page(width: 320pt, height: 180pt, margin: 0pt)\n#image("a.svg", width: 100%)'
    (tmp_path / "a.typ").write_text(page)
    drawn = Image.open(io.BytesIO(typst.compile(tmp_path / "a.typ", format="png", ppi=72)))
    assert difference(drawn, raw[77]).mean() < 1


def test_the_storyboard_fits_a_screen_and_shows_each_beat(tmp_path):
    write_storyboard(Shot(Story, Picture(3840, 2160, 10)), tmp_path / "a.png")
    sheet = np.asarray(Image.open(tmp_path / "a.png"))
    assert sheet.shape[1] <= 2000
    tiles = [sheet[196, 201 + 656 * column].tobytes().hex() for column in range(3)]
    assert tiles == ["1b6cb5", "a84e00", "a84e00"]

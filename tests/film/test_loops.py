import manim as mn
import numpy as np
import pytest
from filming import SMALL, Story, difference, raw_frames
from PIL import Image, ImageSequence

from bellman_core import render
from bellman_core.errors import BellmanError
from bellman_core.film.formats import FORMATS
from bellman_core.film.patches import Tolerance
from bellman_core.film.shot import Picture, Shot

both = pytest.mark.parametrize("suffix", ["gif", "webp"])


def played(path):
    """Each picture, with the milliseconds that it stays."""
    with Image.open(path) as image:
        assert image.info["loop"] == 0
        return [(f.convert("RGB"), f.info["duration"]) for f in ImageSequence.Iterator(image)]


@both
def test_frames_come_on_time_with_no_ghosts(tmp_path, suffix):
    shot = Shot(Story, SMALL)
    FORMATS[suffix].write(shot, tmp_path / "loop")
    pictures, raw = played(tmp_path / "loop"), raw_frames(shot)
    assert max(delay for _, delay in pictures) >= 3700
    frames = [picture for picture, delay in pictures for _ in range(delay // 100)]
    for frame, true in zip(frames, raw, strict=True):
        assert difference(frame, true).max() <= Tolerance().moving
    for held in (41, 77, 87):
        apart = difference(frames[held], raw[held])
        assert apart.max() <= Tolerance().resting
        assert not apart[~raw[held][..., :3].any(axis=2)].any()
        assert apart[90, 92] == 0  # the middle of the tile


@both
def test_delays_add_up_at_an_awkward_rate_and_over_a_long_hold(tmp_path, suffix):
    shot = Shot(Story, Picture(161, 91, 30), min_seconds=lambda b: 700 * (b.name == "enter"))
    timeline = FORMATS[suffix].write(shot, tmp_path / "loop")
    total = sum(delay for _, delay in played(tmp_path / "loop"))
    assert total == pytest.approx(1000 * timeline.seconds, abs=5)


def test_a_ramp_has_no_bands_and_noise_still_fits_a_palette(tmp_path):
    class Ramp(mn.Scene):
        def construct(self):
            ramp = mn.Rectangle(width=15, height=9, fill_opacity=1, sheen_direction=mn.RIGHT)
            self.add(ramp.set_fill(["#A84E00", "#22252B", "#1B6CB5"]))
            self.wait(0.25)
            noise = np.random.default_rng(0).integers(0, 255, (180, 320, 3), np.uint8)
            self.add(mn.ImageMobject(noise).set(height=8))
            self.wait(0.25)

    FORMATS["gif"].write(Shot(Ramp, SMALL), tmp_path / "loop")
    (ramp, _), (noise, _) = played(tmp_path / "loop")
    raw = raw_frames(Shot(Ramp, SMALL))
    assert difference(ramp, raw[0]).max() <= 1
    assert difference(noise, raw[-1]).mean() < 24  # what an even 4x4x4 palette would give


def test_max_size_is_met_or_refused(tmp_path):
    path, picture = tmp_path / "loop", Picture(320, 180, 25)
    FORMATS["gif"].write(Shot(Story, picture), path)
    budget = path.stat().st_size * 2 // 3
    timeline = FORMATS["gif"].write(Shot(Story, picture, max_bytes=budget), path)
    assert path.stat().st_size <= budget
    assert timeline.seconds == pytest.approx(8.8, abs=0.5)
    with pytest.raises(BellmanError, match=r"smallest .* \(320x180, 25 fps\)"):
        FORMATS["gif"].write(Shot(Story, picture, max_bytes=99, may_shrink=(True, False)), path)


def test_the_default_gif_is_under_a_megabyte(tmp_path):
    film = render("3x3", tmp_path / "rings.gif", gamma=0.5)
    assert film.path.stat().st_size < 1_000_000

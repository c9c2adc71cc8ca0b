"""Raw frames of a scene, from stock Manim and from the fast path, and decoded ones from a file."""

import av
import manim as mn
import numpy as np

from bellman_core.film.renderer import Screen, run
from bellman_core.film.shot import Picture
from bellman_core.film.studio import studio

SMALL = Picture(320, 180, 10)


class Story(mn.Scene):
    """Three sections at 10 fps: 5 + 37, 10 + 3 + 5 + 18 and 5 + 5 frames."""

    def construct(self):
        tile = mn.Square(3, fill_color="#1B6CB5", fill_opacity=1).shift(3 * mn.LEFT)
        star = mn.Star(color="#F0E442", fill_opacity=0.6)
        self.next_section("enter")
        self.play(mn.FadeIn(tile), run_time=0.45)
        self.wait(3.75)
        self.add_subcaption("A tile.", duration=4.2, offset=-4.2)
        self.next_section("unseen", skip_animations=True)
        self.play(mn.FadeIn(star))
        self.add_subcaption("Never shown.", duration=1, offset=-1)
        self.next_section("change")
        self.play(tile.animate.set_fill("#A84E00"), run_time=0.95)
        self.wait(0.35)
        self.play(star.animate.shift(3 * mn.RIGHT), run_time=0.45)
        self.wait(1.85)
        self.next_section("leave")
        self.play(mn.FadeOut(star), run_time=0.45)
        self.wait(0.55)


def stock_frames(shot):
    frames = []
    with studio(shot.picture):
        mn.config.dry_run = mn.config.disable_caching = True
        scene = shot.scene()
        scene.renderer.file_writer.write_frame = lambda frame, repeat=1: frames.extend(
            [frame] * repeat
        )
        scene.render()
    return frames


class _Recorder(Screen):
    def __init__(self):
        self.frames = []

    def wanted(self, frames):
        return frames

    def show(self, canvas, count, opens_beat):
        canvas.paint()
        self.frames += [canvas.pixels.copy()] * count


def raw_frames(shot):
    recorder = _Recorder()
    run(shot, recorder)
    return recorder.frames


def decoded(path, decoder=None):
    """Every frame of a video; any fault in the stream is an error."""
    with av.open(str(path)) as file:
        context = file.streams.video[0].codec_context
        if decoder:
            context = av.CodecContext.create(decoder, "r")
        context.options = {"err_detect": "crccheck+bitstream+buffer+explode+careful+compliant"}
        frames = [frame for packet in file.demux(video=0) for frame in context.decode(packet)]
    assert not any(frame.is_corrupt for frame in frames)
    return frames


def difference(first, second):
    """Each pixel's, in its worst channel."""
    return np.abs(np.asarray(first)[..., :3].astype(int) - np.asarray(second)[..., :3]).max(axis=2)

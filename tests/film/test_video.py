import wave
from fractions import Fraction

import av
import manim as mn
import numpy as np
import pytest
from filming import SMALL, Story, decoded, raw_frames

from bellman_core.film.audio import RATE, read_sound
from bellman_core.film.formats import FORMATS
from bellman_core.film.shot import Picture, Shot


def bt709(pixels):
    """Limited-range 4:2:0, from the formulas of ITU-R BT.709."""
    red, green, blue = np.moveaxis(pixels[..., :3] / 255, 2, 0)
    luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    height, width = luma.shape
    chroma = [
        (128 + 224 * each).reshape(height // 2, 2, width // 2, 2).mean(axis=(1, 3)).ravel()
        for each in ((blue - luma) / 1.8556, (red - luma) / 1.5748)
    ]
    return np.concatenate([(16 + 219 * luma).ravel(), *chroma])


@pytest.mark.parametrize(
    ("suffix", "decoder", "picture"),
    [
        ("mp4", None, SMALL),
        ("mp4", None, Picture(854, 482, 10)),
        ("webm", "vp9", SMALL),
        ("webm", "libvpx-vp9", SMALL),
    ],
)
def test_every_frame_decodes_true_and_holds_are_exact(tmp_path, suffix, decoder, picture):
    shot, path = Shot(Story, picture), tmp_path / f"story.{suffix}"
    timeline = FORMATS[suffix].write(shot, path)
    raw, frames = raw_frames(shot), [each.to_ndarray() for each in decoded(path, decoder)]
    assert len(frames) == len(raw) == timeline.frames
    for index, frame in enumerate(frames):
        if index and raw[index] is raw[index - 1]:
            assert np.array_equal(frame, frames[index - 1])
        else:
            error = np.mean((frame.ravel() - bt709(raw[index])) ** 2)
            assert error < 255**2 / 10**4.2, f"frame {index} is under 42 dB"

    with av.open(str(path)) as file:
        context = file.streams.video[0].codec_context
        packets = [packet for packet in file.demux(video=0) if packet.size]
        assert [p.pts * p.time_base for p in packets] == [Fraction(n, 10) for n in range(88)]
        assert [n for n, p in enumerate(packets) if p.is_keyframe] == [0, 5, 42, 60, 78]
        assert file.duration == 8.8 * av.time_base
        assert context.pix_fmt == "yuv420p"
        assert context.colorspace == context.color_primaries == context.color_trc == 1


def test_mp4_starts_fast_and_is_the_same_twice(tmp_path):
    for name in "ab":
        FORMATS["mp4"].write(Shot(Story, SMALL), tmp_path / name)
    data = (tmp_path / "a").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")
    assert data == (tmp_path / "b").read_bytes()


def test_frame_numbers_have_no_gaps_across_repeats(tmp_path):
    """FFmpeg conceals a gap in frame_num without a word; other decoders need not."""
    FORMATS["mp4"].write(Shot(Story, SMALL), tmp_path / "a.mp4")
    with av.open(str(tmp_path / "a.mp4")) as file:
        packets = [packet for packet in file.demux(video=0) if packet.size]
        for packet in packets:
            expected = 0 if packet.is_keyframe else (expected + 1) % 16  # noqa: F821
            header = f"{int.from_bytes(bytes(packet)[5:7]):016b}"
            assert packet.is_keyframe or int(header[7:11], 2) == expected


@pytest.mark.parametrize("suffix", ["mp4", "webm"])
def test_a_sound_is_heard_when_it_was_added(tmp_path, suffix):
    with wave.open(str(tmp_path / "beep.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes((16384 * np.sin(np.arange(4000) / 3)).astype("<i2").tobytes())

    class Beeping(mn.Scene):
        def construct(self):
            self.play(mn.Create(mn.Square()))
            self.add_sound(str(tmp_path / "beep.wav"), time_offset=0.75, gain=-6)
            self.wait(2.05)

    path = tmp_path / f"beep.{suffix}"
    FORMATS[suffix].write(Shot(Beeping, SMALL), path)
    heard = read_sound(path)[0]
    loud = np.flatnonzero(np.abs(heard) > 0.1) / RATE
    assert (loud[0], loud[-1]) == pytest.approx((1.75, 2.25), abs=0.02)
    assert np.abs(heard).max() == pytest.approx(0.25, abs=0.05)
    assert len(decoded(path)) == 30

"""A small finished film for the formats that step through one, and a loudness meter."""

import wave

import av
import numpy as np
from scipy.signal import lfilter, resample_poly

from bellman_core.film.audio import add_audio
from bellman_core.film.codecs import H264
from bellman_core.film.programme import Chapter, Programme
from bellman_core.film.shot import Picture
from bellman_core.film.timeline import Beat, Sound, Timeline
from bellman_core.film.video import Track
from bellman_core.film.yuv import YuvFrame

PICTURE = Picture(320, 180, 30)
CODE_LIKE = '#read("x") $a$ </script><script>x=1</script> --> {0} {title} =1+1 &amp; \\ *b* _c_'
BEATS = (
    Beat("first", 0, 14, "γ shrinks it to −0.063: größer, больше."),
    Beat("<b>x</b>", 14, 13, CODE_LIKE),
    Beat("first", 27, 16),
)
PITCHES = (400, 800, 1600)


def colour(frame):
    """Far from that of the frames on either side, so that a miss by one shows."""
    return np.array([30 + frame * 71 % 200, 30 + frame * 113 % 200, 30 + frame * 4])


def frame_shown(image):
    """Which frame of the film a picture is, if it is within coding noise of one."""
    pixels = np.asarray(image.convert("RGB"), int)
    centre = pixels[image.height // 2, image.width // 2]
    return next((n for n in range(BEATS[-1].end) if abs(colour(n) - centre).max() <= 5), None)


def write_tone(path, pitch, seconds, level=0.2, rate=44_100):
    samples = level * np.sin(2 * np.pi * pitch * np.arange(round(seconds * rate)) / rate)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype(np.int16).tobytes())
    return path


def programme(folder, sound=True):
    """Every frame has its own colour, even a held one, and every beat its own tone."""
    video, (width, height) = folder / "film.mp4", (PICTURE.width, PICTURE.height)
    with av.open(video, "w") as container:
        track, yuv = Track(container, H264(PICTURE)), YuvFrame(width, height)
        for index in range(BEATS[-1].end):
            pixels = np.full((height, width, 4), [*colour(index), 255], np.uint8)
            yuv.update(pixels, [(0, 0, width, height)])
            frame = yuv.copy()
            frame.pts = index
            if index in [beat.start for beat in BEATS]:
                frame.pict_type = av.video.frame.PictureType.I
            track.add(frame)
        track.finish(BEATS[-1].end)
    if sound:
        tones = [write_tone(folder / f"{pitch}.wav", pitch, 0.2) for pitch in PITCHES]
        starts = [beat.start / PICTURE.fps + 0.1 for beat in BEATS]
        add_audio(video, map(Sound, tones, starts))
    chapters = Chapter("Опыт & <i>", 0), Chapter('"Two" #1', BEATS[2].start)
    return Programme(video, Timeline(PICTURE.fps, BEATS), f"</title>{CODE_LIKE}", chapters)


def heard(file):
    """The decoded track, a row for each channel."""
    with av.open(file) as film:
        return np.concatenate([each.to_ndarray() for each in film.decode(audio=0)], axis=1)


def lufs(track):
    """Integrated loudness at 48 kHz, from the filters and gates of ITU-R BS.1770."""
    shelf = [1.53512486, -2.69169619, 1.19839281], [1, -1.69065929, 0.73248077]
    high_pass = [1, -2, 1], [1, -1.99004745, 0.99007225]
    power = (lfilter(*high_pass, lfilter(*shelf, track)) ** 2).sum(axis=0)
    blocks = np.array(
        [power[at : at + 19_200].mean() for at in range(0, len(power) - 19_200, 4800)]
    )
    blocks = blocks[blocks > 10 ** ((-70 + 0.691) / 10)]
    return -0.691 + 10 * np.log10(blocks[blocks > blocks.mean() / 10].mean())


def true_peak(track):
    return 20 * np.log10(abs(resample_poly(track, 4, 1, axis=1)).max())

"""Speech brought to one loudness, as ITU-R BS.1770 measures it."""

import wave
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.filter import Graph

from bellman_core.errors import BadInput
from bellman_core.film.audio import RATE, Samples, read_sound

TARGET_LUFS = -16.0
MAX_MINUTES = 5  # for one beat

_CEILING = 10 ** (-3 / 20)  # leaves room for peaks between samples, and for the audio encoder's
_SILENT_LUFS = -69.0  # the meter's gate is at -70
_METER_BLOCK = RATE * 4 // 10
_CLOSE_ENOUGH = 0.1
_MAX_PASSES = 6


def write_levelled(source: Path, path: Path) -> None:
    """A mono WAV of `source` that measures `TARGET_LUFS` when it plays on both sides."""
    with suppress(av.FFmpegError), av.open(source.absolute()) as probe:  # read_sound words faults
        if (probe.duration or 0) > MAX_MINUTES * 60 * av.time_base:
            raise BadInput(f"--voice: {source} lasts over {MAX_MINUTES} minutes, a beat's limit")
    left, right = read_sound(source)
    speech = levelled = ((left + right) / 2)[np.newaxis]
    limiter = f"limit={_CEILING}:level=0:latency=1"
    gain, loudness = 0.0, _loudness(speech)
    if loudness < _SILENT_LUFS:
        raise BadInput(f"--voice: {source} is silent")
    for _ in range(_MAX_PASSES):  # limiting the peaks takes back some of each gain
        gain += TARGET_LUFS - loudness
        frames = _filtered(speech * np.float32(10 ** (gain / 20)), "alimiter", limiter)
        levelled = np.concatenate([each.to_ndarray() for each in frames], axis=1, dtype=np.float32)
        loudness = _loudness(levelled)
        if abs(loudness - TARGET_LUFS) < _CLOSE_ENOUGH:
            break
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((levelled * 32767).round().astype(np.int16).tobytes())


def _loudness(speech: Samples) -> float:
    """With silence on either side, as in the film."""
    padded = np.pad(speech, ((0, 0), (_METER_BLOCK, _METER_BLOCK)))
    frames = _filtered(padded, "ebur128", "metadata=1:dualmono=1")
    readings = [each.metadata.get("lavfi.r128.I") for each in frames]
    return float([each for each in readings if each][-1])


def _filtered(speech: Samples, name: str, options: str) -> Iterator[av.AudioFrame]:
    graph = Graph()
    graph.link_nodes(
        graph.add_abuffer(None, RATE, "fltp", "mono", time_base=Fraction(1, RATE)),
        graph.add(name, options),
        graph.add("aformat", "fltp"),
        graph.add("abuffersink"),
    ).configure()
    frame = av.AudioFrame.from_ndarray(speech, "fltp", "mono")
    frame.sample_rate, frame.pts = RATE, 0
    graph.push(frame)
    graph.push(None)
    while True:
        try:
            result = graph.pull()
        except av.EOFError:
            return
        assert isinstance(result, av.AudioFrame)
        yield result

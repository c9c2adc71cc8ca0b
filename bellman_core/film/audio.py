"""Sounds mixed into one track, and that track put beside a finished video."""

import heapq
from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray

from bellman_core.errors import BadInput
from bellman_core.film.codecs import H264, Codec
from bellman_core.film.timeline import Sound

RATE = 48_000

Samples = NDArray[np.float32]  # left and right, as two rows


def read_sound(path: Path) -> Samples:
    """Any audio file at `RATE`. A single channel plays at its full level on both sides."""
    try:
        with av.open(str(path.absolute())) as file:
            layout = "mono" if file.streams.audio[0].channels == 1 else "stereo"
            resampler = av.AudioResampler("fltp", layout, RATE)
            frames = (*file.decode(audio=0), None)
            parts = [part.to_ndarray() for frame in frames for part in resampler.resample(frame)]
        samples = np.concatenate(parts, axis=1, dtype=np.float32)
    except (av.FFmpegError, IndexError, ValueError) as error:
        raise BadInput(f"{path}: no sound can be read from this file") from error
    return np.broadcast_to(samples, (2, samples.shape[1]))


def _mix(sounds: Iterable[Sound], length: int) -> Iterator[av.AudioFrame]:
    """The track a second at a time, with only the sounds then playing in memory."""
    waiting = sorted(sounds, key=lambda sound: sound.seconds, reverse=True)
    playing: list[tuple[int, Samples]] = []
    for start in range(0, length, RATE):
        end = min(start + RATE, length)
        while waiting and (at := round(waiting[-1].seconds * RATE)) < end:
            sound = waiting.pop()
            playing.append((at, read_sound(sound.path) * np.float32(10 ** (sound.gain / 20))))
        playing = [(at, samples) for at, samples in playing if at + samples.shape[1] > start]
        block = np.zeros((2, end - start), np.float32)
        for at, samples in playing:
            part = samples[:, max(start - at, 0) : end - at]
            block[:, max(at - start, 0) :][:, : part.shape[1]] += part
        frame = av.AudioFrame.from_ndarray(block.clip(-1, 1), "fltp", "stereo")
        frame.sample_rate, frame.pts, frame.time_base = RATE, start, Fraction(1, RATE)
        yield frame


def audio_packets(stream: av.AudioStream, sounds: Iterable[Sound], seconds: float) -> Iterator[Any]:
    """The sounds, mixed and cut or padded to `seconds`, encoded for a stereo stream at `RATE`."""
    for frame in _mix(sounds, round(seconds * RATE)):
        yield from stream.encode(frame)
    yield from stream.encode(None)


def add_audio(video: Path, sounds: Iterable[Sound], codec: type[Codec] = H264) -> None:
    """Give the file at `video` this audio track, without encoding its pictures again."""
    mixed = video.absolute().with_name(f"mixed-{video.name}")
    with (
        av.open(str(video.absolute())) as source,
        av.open(mixed, "w", codec.container, codec.container_options) as target,
    ):
        pictures = target.add_stream_from_template(source.streams.video[0], opaque=True)
        track = target.add_stream(codec.audio_encoder, rate=RATE, layout="stereo")
        assert isinstance(track, av.AudioStream) and source.duration is not None

        def copied() -> Iterator[Any]:
            for packet in source.demux(video=0):
                if packet.size:
                    packet.stream = pictures
                    yield packet

        heard = audio_packets(track, sounds, source.duration / av.time_base)
        for packet in heapq.merge(copied(), heard, key=lambda each: each.pts * each.time_base):
            target.mux(packet)
    mixed.replace(video)

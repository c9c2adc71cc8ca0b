"""Clips of one size and rate put end to end in one MP4, without encoding their pictures again."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import av
from av.container import OutputContainer

from bellman_core.film import subtitles
from bellman_core.film.audio import RATE, audio_packets
from bellman_core.film.codecs import H264
from bellman_core.film.programme import Programme
from bellman_core.film.timeline import Beat, Sound, Timeline


class Clip(NamedTuple):
    video: Path  # as `write_mp4` makes it: it opens on a key frame and has no B-frames
    timeline: Timeline


def end_to_end(timelines: Sequence[Timeline]) -> Timeline:
    fps, start = timelines[0].fps, 0
    beats: list[Beat] = []
    sounds: list[Sound] = []
    for timeline in timelines:
        beats += (replace(beat, start=start + beat.start) for beat in timeline.beats)
        sounds += (replace(sound, seconds=start / fps + sound.seconds) for sound in timeline.sounds)
        start += timeline.frames
    return Timeline(fps, tuple(beats), tuple(sounds))


def join(
    clips: Sequence[Clip], programme: Programme, cues: Sequence[subtitles.Cue], show_cues: bool
) -> None:
    """Writes `programme.video`, with its chapter marks, its sounds, and `cues` as a track."""
    timeline = programme.timeline
    with av.open(programme.video.absolute(), "w", H264.container, H264.container_options) as film:
        film.metadata["title"] = subtitles.one_line(programme.title)
        _mark_chapters(film, programme)
        with av.open(str(clips[0].video)) as first:
            pictures = film.add_stream_from_template(first.streams.video[0], opaque=True)
        tracks = [_pictures(clips, pictures)]
        if timeline.sounds:
            audio = film.add_stream(H264.audio_encoder, rate=RATE, layout="stereo")
            assert isinstance(audio, av.AudioStream)
            tracks.append(audio_packets(audio, timeline.sounds, timeline.seconds))
        if cues:
            tracks.append(subtitles.add_track(film, cues))
        for packet in heapq.merge(*tracks, key=lambda each: float(each.pts * each.time_base)):
            film.mux(packet)
    if cues and not show_cues:
        subtitles.switch_off_track(programme.video)


def _pictures(clips: Sequence[Clip], stream: av.VideoStream) -> Iterator[Any]:
    tick, frame = Fraction(1, clips[0].timeline.fps), 0
    for clip in clips:
        with av.open(str(clip.video)) as source:
            for packet in source.demux(video=0):
                if packet.size:
                    packet.stream, packet.time_base, packet.duration = stream, tick, 1
                    packet.pts = packet.dts = frame
                    frame += 1
                    yield packet


def _mark_chapters(film: OutputContainer, programme: Programme) -> None:
    ends = [*(mark.start for mark in programme.chapters[1:]), programme.timeline.frames]
    film.set_chapters(
        [
            {
                "id": index,
                "start": mark.start,
                "end": end,
                "time_base": Fraction(1, programme.timeline.fps),
                "metadata": {"title": subtitles.one_line(mark.title)},
            }
            for index, (mark, end) in enumerate(zip(programme.chapters, ends, strict=False))
        ]
    )

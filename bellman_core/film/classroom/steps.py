"""A finished film taken apart into beats: each one's clip and its held frame."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import Any

import av
from av.video.reformatter import Interpolation
from PIL import Image

from bellman_core.film.codecs import H264
from bellman_core.film.programme import Programme
from bellman_core.film.subtitles import one_line
from bellman_core.film.timeline import Beat

_TRUE_COLOUR = Interpolation.BICUBIC | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT


@dataclass(frozen=True)
class Step:
    """One beat. Its texts are single lines that any format can hold."""

    name: str
    caption: str
    chapter: str  # the title, or "" outside any chapter
    opens_chapter: bool
    held: Image.Image

    def jpeg(self) -> bytes:
        file = io.BytesIO()
        self.held.save(file, "JPEG", quality=88, subsampling="4:4:4", optimize=True)
        return file.getvalue()


def has_sound(programme: Programme) -> bool:
    with av.open(programme.video.absolute()) as file:
        return bool(file.streams.audio)


def steps(programme: Programme) -> Iterator[Step]:
    titles = {chapter.start: one_line(chapter.title) for chapter in programme.chapters}
    chapter = ""
    with av.open(programme.video.absolute()) as file:
        file.streams.video[0].thread_type = "AUTO"
        frames = file.decode(video=0)
        for beat in programme.timeline.beats:
            last = next(islice(frames, beat.frames - 1, None))
            held = Image.fromarray(last.to_ndarray(format="rgb24", interpolation=_TRUE_COLOUR))
            chapter = titles.get(beat.start, chapter)
            name, caption = one_line(beat.name), one_line(beat.caption)
            yield Step(name, caption, chapter, beat.start in titles, held)


def clips(programme: Programme) -> Iterator[bytes]:
    """An MP4 of each beat with its sound, copied without encoding."""
    path = programme.video.absolute()
    with av.open(path) as seen, av.open(path) as heard:
        tracks = [_Track(seen.streams.video[0]), *map(_Track, heard.streams.audio[:1])]
        for beat in programme.timeline.beats:
            yield _clip(tracks, beat, programme.timeline.fps)


class _Track:
    """A stream's packets, handed out in order."""

    def __init__(self, stream: Any) -> None:
        self.stream = stream
        self._packets = (each for each in stream.container.demux(stream) if each.size)
        self._next = next(self._packets, None)

    def between(self, start: Fraction, end: Fraction) -> Iterator[Any]:
        """Those whose middles are in the span, timed from the first."""
        origin = None
        while (packet := self._next) is not None:
            middle = (packet.pts + Fraction(packet.duration, 2)) * packet.time_base
            if middle >= end:
                return
            self._next = next(self._packets, None)
            if middle >= start:
                origin = packet.pts if origin is None else origin
                packet.pts = packet.dts = packet.pts - origin
                yield packet


def _clip(tracks: list[_Track], beat: Beat, fps: int) -> bytes:
    file = io.BytesIO()
    with av.open(file, "w", H264.container) as clip:
        copies = [clip.add_stream_from_template(track.stream, opaque=True) for track in tracks]
        for track, copy in zip(tracks, copies, strict=True):
            for packet in track.between(Fraction(beat.start, fps), Fraction(beat.end, fps)):
                packet.stream = copy
                clip.mux(packet)
    return file.getvalue()

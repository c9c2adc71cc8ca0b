"""A film's captions as SRT, WebVTT, a transcript and an MP4 track. In each, text stays text."""

import html
import mmap
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import timedelta
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import av
import srt
from av.container import OutputContainer

from bellman_core.film.programme import Programme
from bellman_core.film.timeline import Timeline

MILLISECOND = Fraction(1, 1000)

# SRT has no escapes, so an invisible word joiner breaks up what a player would take for a tag,
# a style code or a timing line.
_SRT_MARKUP = re.compile(r"<(?=/?\w)|\{(?=\\|\w:)|\\(?=[Nnh])|(?<=\d\d)\s*--(?=>\s*\d+:)")
_TRACK_STYLE = b"""[Script Info]
ScriptType: v4.00+

[V4+ Styles]
Format: Name, Fontname, Fontsize, PrimaryColour, BackColour, Alignment
Style: Default,Arial,16,&Hffffff,&H80000000,2
"""


class Cue(NamedTuple):
    start: int  # in milliseconds
    end: int
    text: str


def cues(timeline: Timeline, lines: Callable[[str], Iterable[str]]) -> list[Cue]:
    """One for each beat with a caption, broken by `lines`."""
    return [
        Cue(
            round(1000 * beat.start / timeline.fps),
            round(1000 * beat.end / timeline.fps),
            "\n".join(filter(None, lines(caption))),
        )
        for beat in timeline.beats
        if (caption := one_line(beat.caption))
    ]


def one_line(words: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", words).split())


def as_srt(subtitles: Sequence[Cue]) -> str:
    entries = (
        srt.Subtitle(
            None,
            timedelta(milliseconds=cue.start),
            timedelta(milliseconds=cue.end),
            _SRT_MARKUP.sub("\\g<0>\u2060", cue.text),
        )
        for cue in subtitles
    )
    return str(srt.compose(entries))


def as_webvtt(subtitles: Sequence[Cue]) -> str:
    def time(milliseconds: int) -> str:
        return str(srt.timedelta_to_srt_timestamp(timedelta(milliseconds=milliseconds)))

    return "WEBVTT\n\n" + "".join(
        f"{time(cue.start)} --> {time(cue.end)}\n".replace(",", ".")
        + f"{html.escape(cue.text, quote=False)}\n\n"
        for cue in subtitles
    )


def as_transcript(programme: Programme) -> str:
    """The title, the chapter times as video sites read them, then each chapter's words."""
    timeline, marks = programme.timeline, programme.chapters
    heads = [f"{_clock(mark.start // timeline.fps)} {one_line(mark.title)}" for mark in marks]
    paragraphs = [one_line(programme.title), "\n".join(heads)]
    ends = [*(mark.start for mark in marks[1:]), timeline.frames]
    for head, mark, end in zip(heads, marks, ends, strict=True):
        said = (one_line(beat.caption) for beat in timeline.beats if mark.start <= beat.start < end)
        paragraphs.append("\n".join([head, *filter(None, said)]))
    return "\n\n".join(paragraphs) + "\n"


def _clock(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


def add_track(container: OutputContainer, subtitles: Sequence[Cue]) -> Iterator[Any]:
    """Adds a timed-text stream to an MP4, and gives the packets to mux into it."""
    stream: Any = container.add_stream("mov_text")
    stream.codec_context.subtitle_header = _TRACK_STYLE
    stream.time_base = MILLISECOND

    def packet_of(cue: Cue) -> Any:
        # A sample is a length and plain UTF-8. FFmpeg's encoder would read the text as ASS markup.
        words = cue.text.encode()
        packet: Any = av.Packet(2 + len(words))
        packet.update(len(words).to_bytes(2) + words)
        packet.stream, packet.time_base, packet.is_keyframe = stream, MILLISECOND, True
        packet.pts = packet.dts = cue.start
        packet.duration = cue.end - cue.start
        return packet

    return map(packet_of, subtitles)


def switch_off_track(video: Path) -> None:
    """Leave the track for the viewer to choose. FFmpeg always marks the first one as enabled."""
    with video.open("r+b") as file, mmap.mmap(file.fileno(), 0) as data:
        header = data.rfind(b"tkhd", 0, data.find(b"hdlr" + bytes(8) + b"sbtl"))
        data[header + 7] &= ~1  # the last byte of the flags (ISO 14496-12, 8.3.2)

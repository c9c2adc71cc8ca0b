"""A finished MP4 and what is in it: what subtitles, pages, decks and handouts are made from."""

from dataclasses import dataclass
from pathlib import Path

from bellman_core.film.timeline import Timeline


@dataclass(frozen=True)
class Chapter:
    title: str
    start: int  # its first frame, which is also a beat's


@dataclass(frozen=True)
class Programme:
    video: Path  # has a key frame at the start of each beat
    timeline: Timeline  # beat names may repeat from one chapter to the next
    title: str
    chapters: tuple[Chapter, ...] = ()  # none, for a single scene

"""Narration: a clip for each beat, from a Piper voice or the lecturer's own recordings."""

import hashlib
import unicodedata
import wave
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from bellman_core.errors import BadInput, needing_extra
from bellman_core.film.cache import Cache, file_digest
from bellman_core.film.narration.loudness import TARGET_LUFS, write_levelled
from bellman_core.film.shot import Shot
from bellman_core.film.timeline import Beat, Sound, Timeline

if TYPE_CHECKING:
    from bellman_core.film.narration.piper_voice import Speaker

DEFAULT_VOICE = "en_US-ljspeech-medium"
LEAD_IN = 0.25  # seconds of a beat before its speech
TAIL = 0.45  # and after it, at least

_RECORDINGS = (".wav", ".flac", ".mp3", ".m4a", ".aac", ".ogg", ".opus", ".aif", ".aiff", ".webm")
_LEVELLING = f"narration at {TARGET_LUFS} LUFS"


@dataclass(frozen=True)
class Clip:
    path: Path
    seconds: float

    @property
    def beat_seconds(self) -> float:
        """How long a beat must last to hold it."""
        return LEAD_IN + self.seconds + TAIL


class Narrator:
    """`voice` is a Piper voice's name, its .onnx file or folder, or a folder of recordings."""

    def __init__(self, voice: str | Path | None = None) -> None:
        self.place = Path(voice or DEFAULT_VOICE).expanduser()
        self.recordings: dict[str, Path] = {}
        self._speaker: Speaker | None = None
        if self.place.is_dir() and not any(self.place.glob("*.onnx")):
            self.recordings = _recordings_in(self.place)
            parts = [name + file_digest(path) for name, path in self.recordings.items()]
        else:
            self._speaker = _speaker(self.place)
            parts = [self._speaker.fingerprint]
        self.fingerprint = hashlib.sha256("\0".join([_LEVELLING, *parts]).encode()).hexdigest()

    @property
    def speaks(self) -> bool:
        """Whether it reads captions aloud, rather than playing recordings."""
        return self._speaker is not None

    def clip(self, beat: Beat, chapter: int | None = None) -> Clip | None:
        """What is heard in `beat`, if anything. Chapters count from 1."""
        if speaker := self._speaker:
            words = speaker.words(beat.caption)
            if not any(each.isalnum() for each in words):
                return None

            def speak(path: Path) -> None:
                speaker.say(words, path)
                write_levelled(path, path)

            path = Cache().fetch([self.fingerprint, words], ".wav", speak)
        else:
            self.check([beat], chapter)
            if not (source := self.recordings.get(_folded(_stem(beat, chapter)))):
                return None
            key = [_LEVELLING, file_digest(source)]
            path = Cache().fetch(key, ".wav", lambda path: write_levelled(source, path))
        with wave.open(str(path)) as file:
            return Clip(path, file.getnframes() / file.getframerate())

    def missing(self, beats: Iterable[Beat], chapter: int | None = None) -> list[str]:
        """The recordings that `beats` lack. A beat with no caption may go without."""
        stems = [_stem(beat, chapter) for beat in beats if beat.caption and not self.speaks]
        return [stem for stem in stems if _folded(stem) not in self.recordings]

    def check(self, beats: Iterable[Beat], chapter: int | None = None) -> None:
        if missing := self.missing(beats, chapter):
            names = ", ".join(f"{stem}.wav" for stem in missing)
            raise BadInput(f"--voice: {self.place} lacks {names} (or .mp3, .m4a, .flac, .ogg)")


def narrated(shot: Shot, narrator: Narrator, chapter: int | None = None) -> Shot:
    """`shot` with each beat held until its speech is over."""
    if not narrator.speaks:
        from bellman_core.film.renderer import rehearse

        narrator.check(rehearse(shot).beats, chapter)  # all at once, and before any drawing

    def min_seconds(beat: Beat) -> float:
        clip = narrator.clip(beat, chapter)
        otherwise = shot.min_seconds(beat) if shot.min_seconds else 0.0
        return max(clip.beat_seconds if clip else 0.0, otherwise)

    return replace(shot, min_seconds=min_seconds)


def sounds(timeline: Timeline, narrator: Narrator, chapter: int | None = None) -> list[Sound]:
    """The speech for a narrated shot's timeline. Each clip is placed by frame, so none drifts."""
    narrator.check(timeline.beats, chapter)
    return [
        Sound(clip.path, beat.start / timeline.fps + LEAD_IN)
        for beat in timeline.beats
        if (clip := narrator.clip(beat, chapter))
    ]


def _speaker(place: Path) -> "Speaker":
    with needing_extra("voice", "--voice"):
        from bellman_core.film.narration.piper_voice import Speaker, download
    if not place.is_dir():
        return Speaker(place if place.exists() else download(str(place)))
    model, *others = sorted(place.glob("*.onnx"))
    if others:
        raise BadInput(f"--voice: {place} holds several voices; name one, such as {model}")
    return Speaker(model)


def _recordings_in(folder: Path) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for path in sorted(folder.glob("[!.]*")):
        is_recording = path.suffix.lower() in _RECORDINGS and path.is_file()
        if is_recording and (first := found.setdefault(_folded(path.stem), path)) != path:
            raise BadInput(f"--voice: {first} and {path.name} are for the same beat; keep one")
    return found


def _stem(beat: Beat, chapter: int | None) -> str:
    return beat.name if chapter is None else f"{chapter:02}-{beat.name}"


def _folded(stem: str) -> str:
    """File systems differ over case and accents."""
    return unicodedata.normalize("NFC", stem).casefold()

"""What a scene turns out to hold once it has run: beats in whole frames, and sounds."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Beat:
    """A Manim section. Its held frame is its last."""

    name: str
    start: int
    frames: int
    caption: str = ""

    @property
    def end(self) -> int:
        """The first frame after the beat."""
        return self.start + self.frames


@dataclass(frozen=True)
class Sound:
    """An audio file that starts `seconds` into the film, made louder by `gain` decibels."""

    path: Path
    seconds: float
    gain: float = 0.0


@dataclass(frozen=True)
class Timeline:
    fps: int
    beats: tuple[Beat, ...]
    sounds: tuple[Sound, ...] = ()
    description: str = ""  # the scene's own alt text

    @property
    def frames(self) -> int:
        return self.beats[-1].end

    @property
    def seconds(self) -> float:
        return self.frames / self.fps

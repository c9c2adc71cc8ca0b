"""What to film, and how large."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bellman_core.film.timeline import Beat

if TYPE_CHECKING:
    from manim import Scene

MIN_SIDE = 16
MAX_SIDE = 4096
MAX_FPS = 120
MAX_LOOP_FPS = 50  # browsers slow down a GIF or WebP whose frames are shorter
MAX_SECONDS = 3600


@dataclass(frozen=True)
class Picture:
    width: int = 1920
    height: int = 1080
    fps: int = 30

    def at_width(self, width: int) -> "Picture":
        """The same shape and rate, with an even height."""
        height = 2 * round(width * self.height / self.width / 2)
        return Picture(width, max(height, 2), self.fps)


FULL_HD = Picture()
QUALITIES = {
    "l": Picture(854, 480, 15),
    "m": Picture(1280, 720, 30),
    "h": Picture(1920, 1080, 60),
    "k": Picture(3840, 2160, 60),
}


@dataclass(frozen=True)
class Shot:
    """All that a writer needs. `scene` makes a new scene on each call, under our Manim config."""

    scene: Callable[[], "Scene"]
    picture: Picture = FULL_HD
    first: str | None = None  # the film is cut to the beats from `first` to `last`
    last: str | None = None
    at: str | float | None = None  # for a still: a beat's name, or a time in seconds
    max_bytes: int | None = None  # for a GIF or WebP
    may_shrink: tuple[bool, bool] = (True, True)  # the size and the rate, to fit `max_bytes`
    cuttable: bool = True  # a video has a key frame at each beat, which costs a quarter more
    min_seconds: Callable[[Beat], float] | None = None  # lengthens each beat's final hold
    progress: Callable[[int], None] | None = None  # told how many frames have been drawn

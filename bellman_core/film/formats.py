"""The one table from a file's suffix to what writes it. Reading it imports nothing heavy."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Literal

from bellman_core.film.shot import FULL_HD, Picture, Shot
from bellman_core.film.timeline import Timeline

Writer = Callable[[Shot, Path], Timeline]


@dataclass(frozen=True)
class Format:
    writer: str  # "module:function" under bellman_core.film, imported on first use
    kind: Literal["video", "loop", "still", "document"]
    mime: str
    picture: Picture = FULL_HD

    def write(self, shot: Shot, path: Path) -> Timeline:
        writer: Writer = resolve_name(f"{__package__}.{self.writer}")
        return writer(shot, path)


_FOR_DOCS = Picture(800, 450, 25)

FORMATS = {
    "mp4": Format("video:write_mp4", "video", "video/mp4"),
    "webm": Format("video:write_webm", "video", "video/webm"),
    "gif": Format("loops:write_gif", "loop", "image/gif", _FOR_DOCS),
    "webp": Format("loops:write_webp", "loop", "image/webp", _FOR_DOCS),
    "png": Format("stills:write_png", "still", "image/png"),
    "svg": Format("stills:write_svg", "still", "image/svg+xml"),
}
STORYBOARD = Format("stills:write_storyboard", "still", "image/png")

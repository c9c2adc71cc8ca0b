"""The one table from a file's suffix to what writes it. Reading it imports nothing heavy."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal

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
        writer: Writer = self.load_writer()
        return writer(shot, path)

    def load_writer(self) -> Any:
        """A document's writer takes a finished film's Programme in place of a Shot."""
        return resolve_name(f"{__package__}.{self.writer}")


_FOR_DOCS = Picture(800, 450, 25)
_DECK = "application/vnd.openxmlformats-officedocument.presentationml.presentation"

FORMATS = {
    "mp4": Format("video:write_mp4", "video", "video/mp4"),
    "webm": Format("video:write_webm", "video", "video/webm"),
    "gif": Format("loops:write_gif", "loop", "image/gif", _FOR_DOCS),
    "webp": Format("loops:write_webp", "loop", "image/webp", _FOR_DOCS),
    "png": Format("stills:write_png", "still", "image/png"),
    "svg": Format("stills:write_svg", "still", "image/svg+xml"),
    "html": Format("classroom.page:write_page", "document", "text/html"),
    "pptx": Format("classroom.deck:write_deck", "document", _DECK),
    "pdf": Format("classroom.handout:write_handout", "document", "application/pdf"),
}
STORYBOARD = Format("stills:write_storyboard", "still", "image/png")

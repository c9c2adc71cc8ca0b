"""`lecture()` and `lecture_script()`. Encoders are imported only once the file has been checked."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from bellman_core.errors import BadInput, suggestion
from bellman_core.film.formats import FORMATS
from bellman_core.film.result import Film
from bellman_core.lectures.outline import BUILT_IN, SETTINGS, Outline, read_outline
from bellman_core.problems.settings import check_keys
from bellman_core.render_names import default_stem
from bellman_core.render_options import checked

SUFFIXES = {suffix: FORMATS[suffix] for suffix in ("mp4", "html", "pptx", "pdf")}

File = str | os.PathLike[str]


def _unwatched(doing: str, share: float) -> None:
    """The progress report that goes nowhere."""


def lecture(
    file: File | None = None,
    output: File | None = None,
    *,
    format: str | None = None,
    voice: bool | str | Path | None = None,
    allow_code: bool = False,
    cache: bool = True,
    progress: Callable[[str, float], None] = _unwatched,
    **settings: Any,
) -> Film:
    """Make the lecture in a TOML `file`, or the built-in one, as an MP4, a page, a deck or a PDF.

    `settings` override the file's: `quality`, `size`, `fps`, `theme`, `speed`, `captions`.
    `voice` is True for the default voice, or a voice's name, or a folder of recordings.
    A `.py` scene is run only with `allow_code`. `progress` is told a stage and its share done.
    """
    given = _overrides(settings)
    suffix = _suffix(format, output)
    if voice and suffix == "pdf":
        raise BadInput("--voice: a pdf has no sound")
    # Captions then go in the subtitle track, or under the picture.
    apart = {"no_captions": True} if voice or suffix == "pdf" else {}
    outline = _outline(file, given | apart, allow_code)
    if output is None:
        named = checked(given) | ({"voice": voice} if voice else {})
        sources: list[object] = [] if file is None else [outline.path]
        stem = default_stem("lecture" if file is None else outline.path.stem, named, sources)
        output = Path("renders", f"{stem}.{suffix}")

    from bellman_core.film.narration.voice import DEFAULT_VOICE
    from bellman_core.lectures.making import write_lecture

    speaker = DEFAULT_VOICE if voice is True else voice or None
    timeline = write_lecture(outline, Path(output), SUFFIXES[suffix], speaker, cache, progress)
    return Film(Path(output), SUFFIXES[suffix], timeline, timeline.description)


def lecture_script(
    file: File | None = None,
    *,
    allow_code: bool = False,
    cache: bool = True,
    progress: Callable[[str, float], None] = _unwatched,
    **settings: Any,
) -> str:
    """The text of a lecture file that makes the same film, with every caption written out."""
    outline = _outline(file, _overrides(settings), allow_code)

    from bellman_core.lectures.making import write_script

    return write_script(outline, cache, progress)


def _outline(file: File | None, overrides: Mapping[str, Any], allow_code: bool) -> Outline:
    return read_outline(BUILT_IN if file is None else Path(file), overrides, allow_code)


def _overrides(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings given, checked, under the keys of a lecture file."""
    check_keys(settings, (*SETTINGS, "captions"), "lecture")
    given = checked(settings)
    if "size" in given:
        given["size"] = "{}x{}".format(*given["size"])
    if "captions" in given:
        given["no_captions"] = not given.pop("captions")
    return given


def _suffix(format: str | None, output: File | None) -> str:
    suffix = (format or "mp4") if output is None else Path(output).suffix.lower().removeprefix(".")
    if suffix not in SUFFIXES:
        option = f"--format {format}" if output is None else f"-o {output}"
        raise BadInput(f"{option}: not a format for a lecture; {suggestion(suffix, SUFFIXES)}")
    if format not in (None, suffix):
        raise BadInput(f"--format {format} does not match -o {output}")
    return suffix

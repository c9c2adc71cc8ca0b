"""A lecture file, read and checked as far as it can be without running a scene."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from bellman_core.errors import BadInput, BellmanError, suggestion
from bellman_core.film.shot import Picture
from bellman_core.problems import limits
from bellman_core.problems.settings import check_keys, quoted
from bellman_core.problems.text import parse_toml, read_text, unfenced
from bellman_core.render_options import DIRECTION_OPTIONS, SOLVE_OPTIONS, checked
from bellman_core.rendering import Job, plan

BUILT_IN = Path(__file__).with_name("bellman.toml")
MAX_CHAPTERS = 100
MAX_CAPTION = 500

PICTURE_KEYS = ("quality", "size", "fps")
SETTINGS = (*PICTURE_KEYS, "theme", "speed", "no_captions")
"""The options of `render` that hold for a whole lecture, in its file or on the command line."""

_COMMAND_KEYS = ("output", "format", "voice", "embed")
_SINGLE_SCENE_KEYS = ("at", "storyboard", "max_size")
_OWN_KEYS = ("card", "intro", "skip")
_CHAPTER_KEYS = (
    "scene",
    "from",
    "to",
    "no_captions",
    *SOLVE_OPTIONS,
    *DIRECTION_OPTIONS,
    *_OWN_KEYS,
)


@dataclass(frozen=True)
class Chapter:
    number: int
    title: str
    intro: tuple[str, ...]  # the card's captions, a beat for each
    has_card: bool
    job: Job  # its paths are relative to the lecture's folder
    written: Mapping[str, Any]  # its table in the file, without the captions


@dataclass(frozen=True)
class Outline:
    path: Path
    title: str
    settings: Mapping[str, Any]
    chapters: tuple[Chapter, ...]

    @property
    def folder(self) -> Path:
        return self.path.absolute().parent

    @property
    def picture(self) -> Picture:
        return self.chapters[0].job.shot.picture

    @property
    def inputs(self) -> list[Path]:
        named = (file for chapter in self.chapters for file in chapter.job.inputs)
        return [self.path, *(self.folder / file for file in named)]

    def place(self, chapter: Chapter) -> str:
        return f"{self.path}, chapter {chapter.number}"


@contextlib.contextmanager
def blaming(place: str) -> Iterator[None]:
    """Start any error's message with `place`."""
    try:
        yield
    except BellmanError as error:
        kind = BadInput if isinstance(error, BadInput) else BellmanError
        raise kind(f"{place}: {error}") from error


def read_outline(path: Path, overrides: Mapping[str, Any], allow_code: bool) -> Outline:
    """`overrides` are settings from the command line, which beat those at the top of the file."""
    top = parse_toml(unfenced(read_text(path)), str(path))
    with blaming(str(path)):
        top = _python_keys(top)
    check_keys(top, ("title", "chapter", *SETTINGS), str(path))
    tables = top.get("chapter")
    if not tables or not isinstance(tables, list) or any(type(t) is not dict for t in tables):
        raise BadInput(f"{path}: a lecture needs chapters, each starting with the line [[chapter]]")
    limits.check(len(tables), MAX_CHAPTERS, "chapters", str(path))

    settings = {key: top[key] for key in SETTINGS if key in top}
    with blaming(str(path)):
        title = checked({"title": top.get("title", path.stem)})["title"]
        plan(settings)
    if "quality" in overrides:  # a draft is small and slow, whatever the file says
        settings = {key: value for key, value in settings.items() if key not in PICTURE_KEYS}
    settings |= overrides
    common = plan(settings)

    chapters = []
    with contextlib.chdir(path.absolute().parent):
        for number, table in enumerate(tables, 1):
            with blaming(f"{path}, chapter {number}"):
                chapters.append(_chapter(number, _python_keys(table), common, allow_code))
    return Outline(path, title, settings, tuple(chapters))


def _python_keys(table: Mapping[str, Any]) -> dict[str, Any]:
    """`step-reward` is `step_reward`."""
    spelt: dict[str, Any] = {}
    for key, value in table.items():
        if key.replace("-", "_") in spelt:
            raise BadInput(f"{quoted(key)} is given twice")
        spelt[key.replace("-", "_")] = value
    return spelt


def _chapter(number: int, table: dict[str, Any], common: Job, allow_code: bool) -> Chapter:
    if isinstance(table.get("captions"), bool):  # as in `render(captions=False)`
        table["no_captions"] = not table.pop("captions")
    rewritten = _captions(table.pop("captions", {}))
    skip, intro = _texts(table, "skip"), _texts(table, "intro")
    job = _planned({key: value for key, value in table.items() if key not in _OWN_KEYS})
    production, direction = job.production, job.production.direction
    if not production.is_built_in and not allow_code:
        raise BadInput(
            f"{production.path} is a Python program, and drawing it runs it; "
            "if you trust it, pass --allow-code"
        )
    has_card = table.get("card", bool(direction.title or intro))
    if not isinstance(has_card, bool):
        raise BadInput(f"card: must be true or false, not {quoted(has_card)}")
    if intro and not has_card:
        raise BadInput("intro: it is shown on the card, so it does not go with card = false")

    shared = common.production.direction
    direction = replace(
        direction,
        theme=direction.theme if "theme" in table else shared.theme,
        speed=direction.speed * shared.speed,
        captions=direction.captions and shared.captions,
        rewritten=rewritten,
        skip=frozenset(skip),
    )
    # A plain Manim scene can have a title, for its card, but it has no beats to cut or reword.
    given = [key for key in production.given if key != "title"]
    given += [key for key, value in (("skip", skip), ("captions", rewritten)) if value]
    production = replace(production, direction=direction, given=tuple(given))
    shot = replace(job.shot, scene=production, picture=common.shot.picture)
    title = production.title
    job = replace(job, production=production, shot=shot)
    return Chapter(number, title, intro, has_card, job, table)


def _planned(options: Mapping[str, Any]) -> Job:
    for key, value in options.items():
        if key in PICTURE_KEYS:
            raise BadInput(f"{key}: a film has one {key}; put it above the first [[chapter]]")
        if key in _COMMAND_KEYS:
            raise BadInput(f"{key}: this is for the whole lecture; give it on the command line")
        if key in _SINGLE_SCENE_KEYS:
            raise BadInput(f"{key}: this is for a still or a loop, not for a chapter")
        if key in ("grid", "policy") and value == "-":
            raise BadInput(f"{key}: a lecture cannot read standard input; name a file")
        if key not in _CHAPTER_KEYS:
            raise BadInput(f"unknown key {quoted(key)}; {suggestion(key, _CHAPTER_KEYS)}")
    return plan(options, "chapter.mp4")


def _captions(table: object) -> dict[str, str]:
    if not isinstance(table, dict):
        raise BadInput('captions: write [chapter.captions], then a line BEAT = "words" for each')
    for name, words in table.items():
        if not isinstance(words, str) or len(words) > MAX_CAPTION:
            raise BadInput(
                f"captions: {quoted(name)} must be text of at most {MAX_CAPTION} characters; "
                "a chapter's own keys go above [chapter.captions]"
            )
    return table


def _texts(table: Mapping[str, Any], key: str) -> tuple[str, ...]:
    value = table.get(key, [])
    texts = value if isinstance(value, list) else [value]
    if not all(isinstance(each, str) and len(each) <= MAX_CAPTION for each in texts):
        raise BadInput(f"{key}: must be text of at most {MAX_CAPTION} characters, or a list of it")
    return tuple(texts)

"""The options of `render`, as typed or as Python values, converted and checked in one place."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

from bellman_core.errors import BadInput
from bellman_core.explain.direction import Variation
from bellman_core.film.formats import FORMATS
from bellman_core.film.shot import MAX_FPS, MAX_SECONDS, MAX_SIDE, MIN_SIDE, QUALITIES
from bellman_core.problems import settings
from bellman_core.problems.settings import flag, quoted
from bellman_core.solvers.options import SolveOptions

THEMES = ("dark", "light")
VIEWS = ("tiles", "blocks")
SHOWS = ("v", "q")
SOLVE_OPTIONS = tuple(field.name for field in fields(SolveOptions))

_SPEEDS = 0.1, 10
_MAX_TEXT = 200
_BYTES = {"": 1, "k": 10**3, "m": 10**6, "ki": 2**10, "mi": 2**20}
_VARIED: Mapping[str, Callable[[Any, str], float]] = {
    "gamma": settings.proportion,
    "slip": settings.proportion,
    "step_reward": settings.number,
}


def _switch(value: object, where: str) -> bool:
    if not isinstance(value, bool):
        raise BadInput(f"{where}: must be true or false, not {quoted(value)}")
    return value


def _text(value: object, where: str) -> str:
    if not isinstance(value, str) or len(value) > _MAX_TEXT:
        raise BadInput(f"{where}: must be text of at most {_MAX_TEXT} characters")
    return value


def _scene(value: object, where: str) -> str:
    if not isinstance(value, str | Path):
        raise BadInput(f"{where}: expected a name or a .py file, not {quoted(value)}")
    return str(value)


def _state(value: object, where: str) -> str:
    if isinstance(value, tuple | list):
        return ",".join(map(str, value))
    return _text(str(value), where)


def _speed(value: object, where: str) -> float:
    speed = settings.number(value, where)
    if not _SPEEDS[0] <= speed <= _SPEEDS[1]:
        raise BadInput(f"{where}: must be from {_SPEEDS[0]} to {_SPEEDS[1]}, not {speed:g}")
    return speed


def _items(value: object, where: str) -> list[Any]:
    if isinstance(value, str):
        return [item.strip() for item in value.split(",")]
    if not isinstance(value, Iterable):
        raise BadInput(f"{where}: expected a list, not {quoted(value)}")
    return list(value)


def _legs(value: object, where: str) -> tuple[float, ...]:
    return tuple(settings.number(item, where) for item in _items(value, where))


def _vary(value: object, where: str) -> Variation:
    if isinstance(value, Variation):
        return value
    name, equals, listed = str(value).partition("=")
    if not equals or not listed.strip():
        raise BadInput(f"{where}: write gamma=0.5,0.9 or slip=0..0.6, not {quoted(value)}")
    known = ("gamma", "slip", "step-reward", "grid")
    parameter: Any = settings.choice(name.strip().replace("_", "-"), known, where).replace("-", "_")
    if parameter == "grid":
        # A gym: name has commas of its own, each before a key=value.
        return Variation("grid", tuple(each.strip() for each in re.split(r",(?!\w+=)", listed)))
    is_range = ".." in listed
    items = listed.split("..", 1) if is_range else _items(listed, where)
    numbers = tuple(_VARIED[parameter](item, f"{where} {name}") for item in items)
    if is_range and numbers[0] == numbers[1]:
        raise BadInput(f"{where}: the two ends of the range are the same")
    return Variation(parameter, numbers, is_range)


def _size(value: object, where: str) -> tuple[int, int]:
    if isinstance(value, str) and (sides := re.fullmatch(r"(\d{1,9})[xX×,](\d{1,9})", value)):
        value = int(sides[1]), int(sides[2])
    if not isinstance(value, tuple | list) or len(value) != 2:
        raise BadInput(f"{where}: write the width and height as 1280x720, not {quoted(value)}")
    width, height = (settings.whole(side, where, MIN_SIDE, MAX_SIDE) for side in value)
    return width, height


def _moment(value: object, where: str) -> str | float:
    """A beat's name, or seconds: a number, or text such as `12.5s`."""
    if isinstance(value, str) and not settings.looks_numeric(value.removesuffix("s")):
        return _text(value, where)
    seconds = settings.number(value.removesuffix("s") if isinstance(value, str) else value, where)
    if not 0 <= seconds <= MAX_SECONDS:
        raise BadInput(f"{where}: a time must be from 0s to {MAX_SECONDS}s, not {seconds:g}s")
    return seconds


def _bytes(value: object, where: str) -> int:
    match = re.fullmatch(r"(\d{1,12}(?:\.\d+)?) ?([km]i?)?b?", str(value).strip().lower())
    if not match or not (count := int(float(match[1]) * _BYTES[match[2] or ""])):
        raise BadInput(f"{where}: write a size such as 500KB or 2MB, not {quoted(value)}")
    return count


def _voice(value: object, where: str) -> str | bool:
    """True for the default voice."""
    if not isinstance(value, bool | str | Path):
        raise BadInput(f"{where}: expected a voice's name or a folder, not {quoted(value)}")
    return value if isinstance(value, bool) else str(value) or True


def _format(value: object, where: str) -> str:
    return settings.choice(str(value).lower().removeprefix("."), FORMATS, where)


DIRECTION_OPTIONS: Mapping[str, Callable[..., Any]] = {
    "theme": partial(settings.choice, known=THEMES),
    "speed": _speed,
    "digits": partial(settings.whole, least=0, most=6),
    "captions": _switch,
    "title": _text,
    "view": partial(settings.choice, known=VIEWS),
    "show": partial(settings.choice, known=SHOWS),
    "legs": _legs,
    "vary": _vary,
    "state": _state,
}
_CONVERTERS: Mapping[str, Callable[..., Any]] = {
    "scene": _scene,
    **DIRECTION_OPTIONS,
    "format": _format,
    "quality": partial(settings.choice, known=QUALITIES),
    "size": _size,
    "fps": partial(settings.whole, least=1, most=MAX_FPS),
    "at": _moment,
    "storyboard": _switch,
    "from_": _text,
    "to": _text,
    "max_size": _bytes,
    "voice": _voice,
}
_DEFAULTS = {"in_place": False, "storyboard": False, "captions": True, "voice": False}


def checked(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that were given, as values, under their Python names and in a fixed order.

    Keys may be spelt as on the command line: `step-reward`, `from`, `no-captions`.
    """
    given = {key.replace("-", "_"): value for key, value in options.items() if value is not None}
    if "from" in given:
        given["from_"] = given.pop("from")
    if "no_captions" in given:
        given["captions"] = not _switch(given.pop("no_captions"), "--no-captions")
    settings.check_keys(given, [*SOLVE_OPTIONS, *_CONVERTERS], "render")
    solve = SolveOptions(**{key: given[key] for key in SOLVE_OPTIONS if key in given})
    values = {key: getattr(solve, key) for key in SOLVE_OPTIONS if key in given}
    for key, convert in _CONVERTERS.items():
        if key in given:
            values[key] = convert(given[key], where=flag(key))
    return {key: value for key, value in values.items() if value is not _DEFAULTS.get(key)}

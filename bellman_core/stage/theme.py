"""One colour per role, in a dark and a light theme."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

import numpy as np

from bellman_core.problems.mdp import Floats

THEMES = {
    "dark": {
        "background": "#0E1116",
        "ink": "#FFFFFF",
        "muted": "#9AA3B2",
        "line": "#727B89",
        "value": "#56B4E9",
        "reward": "#F0E442",
        "discount": "#CC79A7",
        "chance": "#4FD1A5",
        "low": "#A84E00",
        "zero": "#22252B",
        "high": "#1B6CB5",
    },
    "light": {
        "background": "#FFFFFF",
        "ink": "#14171C",
        "muted": "#565E6B",
        "line": "#7C8491",
        "value": "#0A66A6",
        "reward": "#806200",
        "discount": "#A83D7A",
        "chance": "#00734F",
        "low": "#F5AB62",
        "zero": "#F0F2F5",
        "high": "#7DB9EC",
    },
}

Colour = str | Floats
"""A role in the theme, a `#RRGGBB` string, or red, green and blue from 0 to 1."""

_current: ContextVar[str] = ContextVar("theme", default="dark")


@contextmanager
def using(theme: str) -> Iterator[None]:
    token = _current.set(theme)
    try:
        yield
    finally:
        _current.reset(token)


def rgb(colour: Colour) -> Floats:
    if isinstance(colour, str):
        return _from_hex(THEMES[_current.get()].get(colour, colour))
    return colour


@cache
def _from_hex(code: str) -> Floats:
    return np.frombuffer(bytes.fromhex(code.removeprefix("#")), np.uint8) / 255


def mix(first: Colour, second: Colour, share: float) -> Floats:
    """`first`, moved `share` of the way to `second`."""
    return rgb(first) * (1 - share) + rgb(second) * share


def themed(dark: Colour, light: Colour) -> Colour:
    """For scenery that has no role: the colour that suits the current theme."""
    return dark if _current.get() == "dark" else light


def ramp(levels: Floats) -> Floats:
    """Tile colours, one row each, for levels from -1 (low) through 0 to +1 (high)."""
    level = np.asarray(levels)[..., None]
    end = np.where(level < 0, rgb("low"), rgb("high"))
    return np.asarray(rgb("zero") + np.abs(level) * (end - rgb("zero")))

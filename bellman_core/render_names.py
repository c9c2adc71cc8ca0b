"""Default file names that say what a film is, and differ whenever its settings do."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np

from bellman_core.explain.direction import Variation

_MAX_LENGTH = 120
_PLAIN = re.compile(r"-?[a-z0-9]+([-.][a-z0-9]+)*")


def default_stem(scene: str, options: Mapping[str, Any], sources: list[object]) -> str:
    """Such as `rings-3x3-gamma0.5`. What the words cannot tell apart, a digest at the end does.

    `sources` are the user's own files and objects, whose names alone do not identify them.
    """
    told = {key: _words(value) for key, value in options.items()}
    words = [scene]
    for key, text in told.items():
        label = "" if key in ("grid", "theme", "view") else key.rstrip("_").replace("_", "-")
        if isinstance(options[key], bool):
            words.append(label if options[key] else f"no-{label}")
        else:
            words.append(label + ("-" if label and text[:1].isalpha() else "") + text)
    stem = re.sub(r"[^\w.]+", "-", "-".join(words)).strip("-.")
    is_exact = all(_PLAIN.fullmatch(text) for text in told.values()) and "title" not in told
    if is_exact and not sources and len(stem) <= _MAX_LENGTH:
        return stem
    digest = hashlib.sha256(repr(_content([scene, options, sources])).encode()).hexdigest()
    return f"{stem.encode()[:_MAX_LENGTH].decode(errors='ignore')}-{digest[:8]}"


def _words(value: object) -> str:
    if isinstance(value, Variation):
        return f"{value.parameter}={_words(value.settings)}{'-range' * value.is_range}"
    if isinstance(value, tuple):
        return ("x" if isinstance(value[0], int) else ",").join(map(_words, value)) if value else ""
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return str(value) if isinstance(value, str | int) else "own"


def _content(value: Any) -> Any:
    """`value` in plain parts, whose repr is whole and the same in every process."""
    if isinstance(value, np.ndarray) and value.dtype != object:
        return value.shape, hashlib.sha256(value.tobytes()).hexdigest()
    if is_dataclass(value):
        return [_content(getattr(value, field.name)) for field in fields(value)]
    if isinstance(value, Mapping):
        return [(key, _content(item)) for key, item in value.items()]
    if isinstance(value, list | tuple | np.ndarray):
        return [_content(item) for item in value]
    return value.resolve() if isinstance(value, Path) else value

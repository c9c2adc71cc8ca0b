"""Numbers and choices as people write them, checked one way for files, options and Python."""

import math
import re
from collections.abc import Collection, Iterable
from numbers import Integral, Real
from typing import Literal, TypeVar

from bellman_core.errors import BadInput, suggestion
from bellman_core.problems import limits

Terminal = Literal["held", "exit", "entry"]
TERMINALS: tuple[Terminal, ...] = ("held", "exit", "entry")
DEFAULT_GAMMA = 0.9

Word = TypeVar("Word", bound=str)

_UNSIGNED = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_NUMBER = re.compile(rf"([-+]?{_UNSIGNED})(?:\s*/\s*({_UNSIGNED}))?")
_SIGNS = str.maketrans("−–—‐‑－＋", "------+")


def flag(name: str) -> str:
    """An option as it is typed: `step_reward` is `--step-reward`, and `from_` is `--from`."""
    return "--" + name.rstrip("_").replace("_", "-")


def quoted(value: object) -> str:
    """The user's own text for a message: on one line, and never a screenful."""
    text = repr(value)
    return text if len(text) <= 40 else text[:36] + "..." + text[-1]


def looks_numeric(text: str) -> bool:
    """Whether `number` would read `text`, or has something particular to say against it."""
    pattern = r"[-+]?(?:nan|inf|infinity|∞|[0-9.]*[0-9],[0-9][0-9.,]*)"
    plain = text.translate(_SIGNS)
    return bool(_NUMBER.fullmatch(plain) or re.fullmatch(pattern, plain, re.IGNORECASE))


def number(value: object, where: str) -> float:
    """A finite number, from a number or from text such as `0.5`, `−1`, `1e-3` or `2/3`."""
    if isinstance(value, str) and (match := _NUMBER.fullmatch(value.strip().translate(_SIGNS))):
        if float(match[2] or 1) == 0:
            raise BadInput(f"{where}: {quoted(value)} divides by zero")
        result = float(match[1]) / float(match[2] or 1)
    elif isinstance(value, str) and re.search(r"[0-9],[0-9]", value):
        raise BadInput(
            f"{where}: {quoted(value)} has a decimal comma or a thousands separator; "
            "write numbers as 0.5 or 1000"
        )
    elif isinstance(value, Real) and not isinstance(value, bool):
        result = math.inf if isinstance(value, int) and value.bit_length() > 999 else float(value)
    else:
        raise BadInput(f"{where}: {quoted(value)} is not a finite number")
    if not -limits.MAGNITUDE < result < limits.MAGNITUDE:
        raise BadInput(f"{where}: {quoted(value)} is not a finite number within ±1e100")
    return result + 0.0


def proportion(value: object, where: str) -> float:
    result = number(value, where)
    if not 0 <= result <= 1:
        raise BadInput(f"{where}: must be from 0 to 1, not {result:.12g}")
    return result


def positive(value: object, where: str) -> float:
    result = number(value, where)
    if result <= 0:
        raise BadInput(f"{where}: must be above 0, not {result:.12g}")
    return result


def whole(value: object, where: str, least: int, most: int) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool):
        raise BadInput(f"{where}: {quoted(value)} is not a whole number")
    if not least <= int(value) <= most:
        raise BadInput(f"{where}: must be from {least} to {most:,}, not {quoted(value)}")
    return int(value)


def choice(value: object, known: Collection[Word], where: str) -> Word:
    for word in known:
        if word == value:
            return word
    raise BadInput(f"{where}: {quoted(value)} is not known; {suggestion(str(value), known)}")


def check_keys(keys: Iterable[str], known: Collection[str], where: str) -> None:
    for key in keys:
        if key not in known:
            raise BadInput(f"{where}: unknown key {quoted(key)}; {suggestion(key, known)}")

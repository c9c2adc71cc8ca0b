"""Captions: their wording, their two lines, and how long they take to read."""

import re
import unicodedata
from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from bellman_core.errors import BadInput, suggestion

LINE_LENGTH = 44
CHARACTERS_PER_SECOND = 17

# Not str.format: `{0}` and `{a.b}` are a user's text, and stay as they are.
_PLACEHOLDER = re.compile(r"\{\{(\w+)\}\}|\{([A-Za-z_]\w*)\}", re.ASCII)


class Remark(NamedTuple):
    """A caption's template, and the facts that its placeholders may name."""

    template: str
    facts: Mapping[str, object]


@dataclass(frozen=True)
class Line:
    """One beat's entry in a script."""

    name: str  # unique: `sweep-2`
    kind: str  # shared by beats that do the same: `sweep`
    template: str
    facts: Mapping[str, str]
    caption: str
    skipped: bool


@dataclass
class Script:
    """The beats told so far, with the user's rewording and cuts applied."""

    rewritten: Mapping[str, str]
    skip: Set[str]
    lines: list[Line] = field(default_factory=list)

    def add(self, kind: str, nth: int | None, template: str, facts: Mapping[str, object]) -> Line:
        name = kind if nth is None else f"{kind}-{nth}"
        if any(line.name == name for line in self.lines):
            raise BadInput(f"two beats are named {name!r}: give each its own `nth`")
        template = self.rewritten.get(name, self.rewritten.get(kind, template))
        known = {key: str(fact) for key, fact in facts.items()}
        caption = filled(template, known, f"the caption of beat {name!r}")
        self.lines.append(
            Line(name, kind, template, known, caption, bool({name, kind} & self.skip))
        )
        return self.lines[-1]

    def check_names(self) -> None:
        names = dict.fromkeys(name for line in self.lines for name in (line.kind, line.name))
        for name in sorted({*self.rewritten, *self.skip} - names.keys()):
            raise BadInput(f"there is no beat {name!r}; {suggestion(name, names)}")


def filled(template: str, facts: Mapping[str, str], place: str) -> str:
    """`{name}` becomes that fact; `{{name}}` becomes the text `{name}`."""

    def fact(match: re.Match[str]) -> str:
        if match[1]:
            return "{" + match[1] + "}"
        if match[2] not in facts:
            hint = suggestion(match[2], facts) if facts else "it has none"
            raise BadInput(f"{place} has no placeholder {match[0]}; {hint}")
        return facts[match[2]]

    return " ".join(_PLACEHOLDER.sub(fact, template).split())


def reading_seconds(caption: str) -> float:
    return _length(caption) / CHARACTERS_PER_SECOND


def two_lines(caption: str) -> tuple[str, str]:
    """Break it evenly, at punctuation if that is near the middle, and never inside a sum."""
    if _length(caption) <= LINE_LENGTH:
        return caption, ""

    def awkwardness(at: int) -> float:
        first, second = caption[:at].rstrip(), caption[at:].lstrip()
        longer = max(_length(first), _length(second))
        in_sum = first[-1] in "=≈×+−" or second[0] in "=≈×，。、"
        pause = 9 * (first[-1] in ".?!:;。：") + 5 * (first[-1] in ",，、")
        return longer + 20 * max(0, longer - LINE_LENGTH) + 12 * in_sum - pause

    inner = range(1, len(caption) - 1)
    breaks = [i for i in inner if caption[i] == " " or _is_wide(caption[i - 1])]
    at = min(breaks or inner, key=awkwardness)
    return caption[:at].rstrip(), caption[at:].lstrip()


def counted(count: int, noun: str) -> str:
    """`1 step`, `4 steps`."""
    return f"{count} {noun}" + ("" if count == 1 else "s")


def shortened(name: str, length: int = 16) -> str:
    """A user's name for a state or an action, cut to leave a caption room for its sentence."""
    if _length(name) <= length:
        return name
    while _length(name) >= length:
        name = name[: min(length, len(name)) - 1]
    return name + "…"


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


def _length(words: str) -> int:
    return len(words) + sum(map(_is_wide, words))

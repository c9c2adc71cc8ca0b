"""A lecture written out in full, with every caption, as a file to edit or translate."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import tomli_w

from bellman_core.explain.captions import Line, shortened
from bellman_core.explain.report import printable
from bellman_core.lectures.outline import Outline

_PREFACE = """\
# Edit or translate any text, then run: bellman lecture THIS_FILE.toml
# Paths are relative to this file. A {placeholder} is filled in from the solver, but the words
# around it are now fixed: if you change a chapter's problem, delete its captions to get true ones.
"""


def script_of(outline: Outline, lines: Sequence[Sequence[Line]]) -> str:
    """`lines` holds each chapter's beats."""
    parts = [_PREFACE + _pairs({"title": outline.title, **outline.settings})]
    for chapter, beats in zip(outline.chapters, lines, strict=True):
        parts.append("[[chapter]]\n" + _pairs(chapter.written))
        if beats:
            parts.append("[chapter.captions]\n" + "".join(_captions(beats, chapter.job.shot.last)))
    return "\n".join(parts)


def _pairs(table: Mapping[str, Any]) -> str:
    """Keys and values with no header, a table among them being written in dotted keys."""

    def pairs(prefix: str, table: Mapping[str, Any]) -> Iterator[str]:
        for key, value in table.items():
            if isinstance(value, dict):
                yield from pairs(
                    prefix + tomli_w.dumps({key: 0}).removesuffix(" = 0\n") + ".", value
                )
            else:
                yield prefix + tomli_w.dumps({key: value})

    return "".join(pairs("", table))


def _captions(lines: Sequence[Line], last: str | None) -> Iterator[str]:
    """Beats of one kind that share their wording share an entry. It stops after `last`."""
    everywhere = {
        name: fact
        for name, fact in lines[0].facts.items()
        if all(line.facts.get(name) == fact for line in lines)
    }
    if everywhere:
        yield f"# In any caption: {'; '.join(_placeholders(everywhere))}\n"
    end = next((index for index, line in enumerate(lines) if line.name == last), len(lines))
    for line in lines[: end + 1]:
        kin = [other for other in lines if other.kind == line.kind]
        is_shared = all(other.template == line.template for other in kin)
        if is_shared and line is not kin[0]:
            continue
        covered = kin if is_shared else [line]
        own = {
            name: fact
            for name, fact in line.facts.items()
            if name not in everywhere and all(name in each.facts for each in covered)
        }
        if notes := ["skipped"] * all(each.skipped for each in covered) + _placeholders(own):
            yield f"# {'; '.join(notes)}\n"
        yield _pairs({line.kind if len(covered) > 1 else line.name: line.template})


def _placeholders(facts: Mapping[str, str]) -> list[str]:
    return [f"{{{name}}} = {printable(shortened(fact, 30))}" for name, fact in facts.items()]

"""Typst source in, glyph outlines out. Lengths are in ems, from the first baseline's left end."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from xml.etree import ElementTree

import numpy as np
import svgelements
import typst

from bellman_core.errors import BadInput
from bellman_core.problems.mdp import Floats

_EM = 10
_PREAMBLE = f"""
#set page(width: auto, height: auto, margin: 0pt, fill: none)
#set text(font: ("New Computer Modern", "New Computer Modern Math"), size: {_EM}pt)
#set text(ligatures: false)  // or a user's "--" would become a dash
#let part(index, body) = text(fill: rgb(0, 0, index), body)
#box(width: 0pt, line(length: 1pt, stroke: rgb(255, 0, 0)))"""
_BASELINE_MARK = "#ff0000"
_LINK = "{http://www.w3.org/1999/xlink}href"


@dataclass(frozen=True)
class Outlines:
    parts: dict[int, Floats]  # cubic curves, by the index given to `part`; 0 is all the rest
    advance: float


def quoted(words: str) -> str:
    """A Typst string literal: whatever `words` holds, it stays text."""
    return '"' + re.sub(r'["\\]', r"\\\g<0>", re.sub(r"[\s\x00-\x1f\x7f]", " ", words)) + '"'


def plain(words: str) -> Outlines:
    return typeset("#" + quoted(words), check_glyphs=not words.isascii())


@lru_cache(maxsize=4096)
def typeset(source: str, check_glyphs: bool = False) -> Outlines:
    document = (_PREAMBLE + source).encode()
    compiler = _compiler_with_glyphs(document, source) if check_glyphs else _compiler(False)
    svg = compiler.compile(document, format="svg")
    assert isinstance(svg, bytes)
    root = ElementTree.fromstring(svg)
    glyphs = {f"#{symbol.get('id')}": symbol for symbol in root.iterfind(".//{*}symbol")}
    found: dict[str, list[Floats]] = {}
    _collect(root, svgelements.Matrix(), glyphs, found)
    origin = (0, found.pop(_BASELINE_MARK)[0][:, 1].mean(), 0)
    parts = {
        int(colour[1:], 16): (np.concatenate(curves) - origin) * (1, -1, 0) / _EM
        for colour, curves in found.items()
    }
    return Outlines(parts, float(root.attrib["viewBox"].split()[2]) / _EM)


@cache
def _compiler(system_fonts: bool) -> typst.Compiler:
    return typst.Compiler(font_paths=typst.Fonts(include_system_fonts=system_fonts))


def _compiler_with_glyphs(document: bytes, source: str) -> typst.Compiler:
    """The embedded fonts look the same on every machine, so the system's come second."""
    for system_fonts in (False, True):
        try:
            # Typst draws a missing glyph as a box, silently, except for archival PDF.
            _compiler(system_fonts).compile(document, format="pdf", pdf_standards="a-2b")
        except typst.TypstError as error:
            complaint = str(error).splitlines()[0]
        else:
            return _compiler(system_fonts)
    raise BadInput(f"cannot draw {source[1:]}: {complaint}; install a font that has it")


def _collect(
    element: ElementTree.Element,
    matrix: svgelements.Matrix,
    glyphs: dict[str, ElementTree.Element],
    found: dict[str, list[Floats]],
) -> None:
    if transform := element.get("transform"):
        matrix = svgelements.Matrix(transform) * matrix
    tag = element.tag.rpartition("}")[2]
    if tag in ("svg", "g"):
        for child in element:
            _collect(child, matrix, glyphs, found)
        return
    if tag == "use":
        outline = glyphs[element.attrib[_LINK]].find("{*}path")
        if outline is None or "fill" not in element.attrib:
            raise BadInput("cannot draw a colour emoji: use letters or symbols")
        offset = (float(element.get("x", 0)), float(element.get("y", 0)), 0)
        colour, curves = element.attrib["fill"], _curves(outline.attrib["d"]) + offset
    elif tag == "path":  # a rule, as in a fraction
        length = _curves(element.attrib["d"])[:, 0].max()
        half = float(element.get("stroke-width", 1)) / 2
        colour, curves = element.attrib["stroke"], _curves(f"M0 {-half}H{length}V{half}H0Z")
    else:
        return
    linear = np.array([[matrix.a, matrix.b, 0], [matrix.c, matrix.d, 0], [0, 0, 0]])
    found.setdefault(colour, []).append(curves @ linear + (matrix.e, matrix.f, 0))


@cache
def _curves(path: str) -> Floats:
    """An SVG path as Manim holds one: four points for each cubic curve."""
    points = []
    for segment in svgelements.Path(path):
        if isinstance(segment, svgelements.Move):
            continue
        start, end = complex(segment.start), complex(segment.end)
        if isinstance(segment, svgelements.CubicBezier):
            handles = complex(segment.control1), complex(segment.control2)
        else:
            is_curve = isinstance(segment, svgelements.QuadraticBezier)
            control = complex(segment.control) if is_curve else (start + end) / 2
            handles = (start + 2 * control) / 3, (end + 2 * control) / 3
        points += [start, *handles, end]
    return np.array([(z.real, z.imag, 0) for z in points]).reshape(-1, 3)

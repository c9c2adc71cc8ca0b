"""Files as people save them: bytes to text, then text to TOML or to rows of cells."""

import csv
import re
import sys
import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO

from bellman_core.errors import BadInput
from bellman_core.problems import limits

_FENCE = re.compile(r"^[^\S\n]*(?:```|~~~).*$", re.MULTILINE)
_TOML_KEY = re.compile(r"""^[ \t]*(?!sep=.$)(?:[\w.-]+|"[^"\n]*"|'[^'\n]*')[ \t]*=""", re.MULTILINE)
# Excel's `sep=;` hint, and the rule under the first row of a Markdown table.
_NOT_A_ROW = re.compile(r"sep=.|[|: ]*---[-|: ]*")


def read_text(path: str | Path) -> str:
    """A UTF-8 file, or standard input for `-`, without its BOM and with plain line ends."""
    if path == "-":
        return _standard_input(sys.stdin.buffer)
    try:
        with Path(path).open("rb") as file:
            return _decoded(file, str(path))
    except OSError as error:
        raise BadInput(f"{path}: cannot be read: {error.strerror}") from None


@cache  # a pipe can be read only once, and a film may load its problem many times
def _standard_input(stream: BinaryIO) -> str:
    return _decoded(stream, "standard input")


def _decoded(stream: BinaryIO, where: str) -> str:
    data = stream.read(limits.FILE_BYTES + 1)
    if len(data) > limits.FILE_BYTES:
        raise BadInput(f"{where}: the file is over the limit of {limits.FILE_BYTES:,} bytes")
    text = re.sub(r"\r\n?", "\n", data.decode("utf-8-sig", errors="replace"))
    if foreign := re.search("[\ufffd\0]", text):
        lines = text[: foreign.end()].split("\n")
        raise BadInput(
            f"{where}, line {len(lines)}, column {len(lines[-1])}: "
            "this is not UTF-8 text; save the file with the UTF-8 encoding"
        )
    return unicodedata.normalize("NFC", text)  # an é typed either way names one state


def unfenced(text: str) -> str:
    """What is inside the one Markdown code fence, if there is one, on the same line numbers."""
    parts = _FENCE.split(text)
    return "\n" * parts[0].count("\n") + parts[1] if len(parts) == 3 else text


def is_toml(text: str, where: str) -> bool:
    return where.lower().endswith(".toml") or bool(_TOML_KEY.search(text))


def parse_toml(text: str, where: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise BadInput(f"{where}: not valid TOML: the brackets are nested too deeply") from None
    except ValueError as error:
        raise BadInput(f"{where}: not valid TOML: {error}{_toml_hint(text, str(error))}") from None


def _toml_hint(text: str, error: str) -> str:
    """The likely cause, where the line at fault shows a habit of word processors or of locale."""
    place = re.search(r"line (\d+)", error)
    line = text.split("\n")[int(place[1]) - 1] if place else text.rstrip().rpartition("\n")[2]
    habits = {
        "[“”‘’„]": 'use straight quotes (")',
        "[−–]": "use a plain hyphen for a minus sign",
        "\xa0": "the line has a no-break space",
        r"=\s*[-+]?\d+,\d": "write a decimal comma as a point",
        r"[=,]\s*[-+]?\d+/\d": 'put a fraction in quotes, as "2/3"',
        r"[=,]\s*[-+]?\.\d": "write .5 as 0.5",
        r"^\s*[.S]\s": 'rows of cells go between grid = """ and """',
    }
    return next((f"; {hint}" for habit, hint in habits.items() if re.search(habit, line)), "")


def place(where: str, row: int, col: int) -> str:
    """A cell for a message, counted from 1 as an editor does."""
    return f"{where}, row {row + 1}, column {col + 1}"


def split_cells(text: str, where: str) -> list[list[str]]:
    """Rows of cells, parted by spaces or saved from a spreadsheet. Rows may differ in length."""
    lines = [
        line
        for line in text.splitlines()
        if re.search(r'[^\s,;|"]', line) and not _NOT_A_ROW.fullmatch(line.strip())
    ]
    if not lines:
        raise BadInput(f"{where}: there are no rows")
    limits.check(len(lines), limits.STATES, "rows", where)
    for delimiter in ";|\t,":
        if delimiter in text and (rows := _delimited(lines, delimiter, where)):
            return rows
    return [line.split() for line in lines]


def _delimited(lines: list[str], delimiter: str, where: str) -> list[list[str]] | None:
    """The rows as a spreadsheet means them, or None if `delimiter` is not what parts the cells."""
    try:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        rows = [[cell.strip() for cell in row] for row in reader]
    except csv.Error as error:
        raise BadInput(f"{where}, row {reader.line_num}: {error}") from None
    parted = [row for row in rows if len(row) > 1]
    if not parted or any(len(cell.split()) > 1 for row in parted for cell in row):
        return None
    if delimiter == "\t" and not _is_sheet_with_gaps(rows):
        return [line.replace('"', " ").split() for line in lines]
    margin = min(next((c for c, cell in enumerate(row) if cell), 0) for row in parted)
    for r, row in enumerate(rows):
        while row and not row[-1]:
            row.pop()
        if not any(row[:margin]):
            del row[:margin]
        if "" in row:
            raise BadInput(f"{place(where, r, row.index(''))}: the cell is blank; write . in it")
    return rows


def _is_sheet_with_gaps(rows: list[list[str]]) -> bool:
    """Tabs are mere spacing, unless they line up in columns of which some are partly blank."""
    if len({len(row) for row in rows}) > 1:
        return False
    return any(any(column) and not all(column) for column in zip(*rows, strict=True))

"""What a chapter's pictures depend on besides its options: our code, libraries, a user's files."""

import ast
import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

from bellman_core import catalogue
from bellman_core.film.cache import file_digest

_LIBRARIES = ("av", "gymnasium", "manim", "networkx", "numpy", "pycairo", "scipy", "typst")


@cache
def our_code() -> str:
    """Changes with any of our source, and with the version of any library that shapes a frame."""
    sources = {*Path(catalogue.__file__).parent.rglob("*.py"), *catalogue.scenes().values()}
    digest = hashlib.sha256()
    for path in sorted({*sources, *catalogue.grids().values()}):
        digest.update(path.name.encode() + path.read_bytes())
    for library in _LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            digest.update(f"{library} {metadata.version(library)}".encode())
    return digest.hexdigest()


def users_files(files: Sequence[Path], folder: Path) -> list[str]:
    """Each file's name and digest, and those of the files that a `.py` one imports or names."""
    found: dict[Path, str] = {}
    homes = [folder, *(file.parent for file in files if file.suffix == ".py")]
    waiting = list(files)
    while waiting:
        # os.path answers False for any text that cannot be a file's name, where pathlib may raise.
        if (path := Path(os.path.normpath(waiting.pop()))) in found or not os.path.isfile(path):  # noqa: PTH113
            continue
        with suppress(OSError, SyntaxError, ValueError):  # drawing will say what is wrong
            found[path] = file_digest(path)
            if path.suffix == ".py":
                names = set(_mentions(ast.parse(path.read_bytes())))
                waiting += (home / name for home in (*homes, path.parent) for name in names)
    return [f"{path} {digest}" for path, digest in sorted(found.items())]


def _mentions(code: ast.AST) -> Iterator[str]:
    """All that might be a file's name. Manim lets a picture's or a sound's go without a suffix."""
    for node in ast.walk(code):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield from (node.value + suffix for suffix in ("", ".png", ".jpg", ".svg", ".wav"))
        elif isinstance(node, ast.Import | ast.ImportFrom):
            package = (getattr(node, "module", None) or "").split(".")
            for alias in node.names:
                steps = list(filter(None, [*package, *alias.name.split(".")]))
                for depth in range(1, len(steps) + 1):
                    module = "/".join(steps[:depth])
                    yield from (f"{module}.py", f"{module}/__init__.py")

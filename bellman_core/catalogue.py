"""Finds the built-in scenes and problems by path, so that a new one is just a new file."""

import ast
from pathlib import Path

from bellman_core.errors import BadInput, suggestion


def folder(name: str) -> Path:
    """`scenes` or `grids`: inside the package when installed, beside it in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name


def scenes() -> dict[str, Path]:
    """Every built-in scene by name: `two-equations` is scenes/two_equations.py."""
    files = sorted(folder("scenes").glob("[!_.]*.py"))
    return {path.stem.replace("_", "-"): path for path in files}


def grids() -> dict[str, Path]:
    """Every built-in problem by name."""
    files = [path for kind in ("toml", "txt") for path in folder("grids").glob(f"[!_.]*.{kind}")]
    return dict(sorted((path.stem, path) for path in files))


def scene_path(name: str | Path) -> Path:
    """The file of a built-in scene, or the user's own `FILE.py`."""
    if Path(name).suffix == ".py":
        if not Path(name).is_file():
            raise BadInput(f"--scene: there is no file {name}")
        return Path(name)
    known = scenes()
    if path := known.get(str(name).replace("_", "-")):
        return path
    raise BadInput(f"--scene: no scene is named {str(name)!r}; {suggestion(str(name), known)}")


def summary(scene: Path) -> str:
    """The first paragraph of a scene's docstring on one line, read without running the file."""
    docstring = ast.get_docstring(ast.parse(scene.read_bytes())) or ""
    return " ".join(docstring.split("\n\n")[0].split())

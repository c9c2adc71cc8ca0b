"""Rebuilds renders/gallery/ and docs/gallery.md: `.venv/bin/python docs/build_gallery.py`."""

import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from bellman_core import catalogue

ROOT = Path(__file__).parent.parent
BUDGET = 10_000_000
SMALL = "--size 560x316 --fps 12"
FIRST = ("rings", "signposts", "corridor", "variations")


@dataclass(frozen=True)
class Exhibit:
    name: str
    summary: str
    options: str

    @property
    def file(self) -> str:
        return f"renders/gallery/{self.name}.gif"

    @property
    def command(self) -> str:
        return f"render {self.options} -o {self.file}"


def exhibits() -> list[Exhibit]:
    scenes = catalogue.scenes()
    front, *others = (
        Exhibit(name, catalogue.summary(scenes[name]), f"--scene {name} {SMALL}")
        for name in dict.fromkeys([*FIRST, *scenes])
    )
    blocks = "The same sweeps, with each tile a block that rises to its value or sinks."
    return [
        Exhibit(front.name, front.summary, "--grid 3x3 --gamma 0.5"),
        Exhibit("blocks", blocks, f"--view blocks {SMALL}"),
        *others,
    ]


def page(shown: list[Exhibit]) -> str:
    sections = [
        f"## {each.name}\n\n{each.summary}\n\n![{each.summary}](../{each.file})\n\n"
        f"```sh\n{each.command}\n```\n"
        for each in shown
    ]
    opening = (
        "# Gallery\n\nEvery scene, on its default problem. [Scenes](scenes.md) lists what each one "
        "accepts.\n`.venv/bin/python docs/build_gallery.py` rebuilds the pictures and this page.\n"
    )
    return "\n".join([opening, *sections])


def draw(exhibit: Exhibit) -> int:
    program, *arguments = shlex.split(exhibit.command)
    subprocess.run([Path(sys.executable).with_name(program), *arguments], cwd=ROOT, check=True)
    return (ROOT / exhibit.file).stat().st_size


if __name__ == "__main__":
    with ThreadPoolExecutor(2) as pool:
        size = sum(pool.map(draw, exhibits()))
    (ROOT / "docs" / "gallery.md").write_text(page(exhibits()), encoding="utf-8")
    if size > BUDGET:
        sys.exit(f"the gallery takes {size:,} bytes; the most is {BUDGET:,}")

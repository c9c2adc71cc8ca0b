"""Times `render` beside stock Manim and beside the floor: whole processes, cold, in one run.

Run it on an idle machine. With no filter it takes a long while, most of it in stock Manim:

    python benchmarks/rendering.py
    python benchmarks/rendering.py --scene rings --problem 3x3 --format mp4
    python benchmarks/rendering.py --format mp4 --no-stock

The floor is the time to import Manim, plus that of the encoder alone over every frame.
"""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

import av
import click

from bellman_core import catalogue
from bellman_core.film.cache import FOLDER_VARIABLE
from bellman_core.film.codecs import H264
from bellman_core.film.formats import FORMATS
from bellman_core.film.shot import QUALITIES, Picture
from bellman_core.rendering import plan

PROBLEMS: dict[str, dict[str, str | float]] = {
    "default": {},
    "3x3": {"grid": "3x3", "gamma": 0.5},
    "cliff": {"grid": "cliff"},
    "10x10": {"grid": "10x10", "slip": 0.2},
    "gambler": {"grid": "gambler"},
    "13x7": {"grid": "13x7", "step_reward": -0.04},
    "100x100": {"grid": "100x100"},
}
OUTPUTS: dict[str, dict[str, str | bool]] = {
    **{suffix: {"format": suffix} for suffix in FORMATS},
    "mp4": {"quality": "h"},
    "default": {},
    "draft": {"quality": "l"},
    "storyboard": {"storyboard": True},
    "python": {"quality": "h"},
}
STOCK = {
    "mp4": ["-qh"],
    "draft": ["-ql"],
    "gif": ["--format", "gif", "-r", "800,450", "--fps", "25"],
    "png": ["-s", "-r", "1920,1080"],
}
TUNED = ["--disable_caching", "--max-inflight-encoders", "2", "--encoder-option", "preset=veryfast"]
COLUMNS = (
    *("scene", "problem", "output", "film s", "ours s", "CPU s", "MB", "file KB"),
    *("stock s", "x stock", "tuned s", "x tuned", "size / stock"),
    *("floor s", "ours / floor", "size / gifsicle"),
)

# The same scene and problem for stock Manim, which has no options for choosing a problem.
DIRECTED = """
from bellman_core.film.studio import load_scene
from bellman_core.rendering import plan

production = plan({options!r}).production

class Directed(type(load_scene(production.path))):
    direction = production.direction
"""


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float


def measure(arguments: list[str], folder: Path) -> Cost:
    """Run Python in a new folder, with an empty cache."""
    folder.mkdir()
    environment = {**os.environ, FOLDER_VARIABLE: str(folder / "cache")}
    with (folder / "log").open("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, *arguments], cwd=folder, env=environment, stdout=log, stderr=log
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise click.ClickException(f"{arguments} failed: {(folder / 'log').read_text()[-500:]}")
    per_megabyte = 2**20 if sys.platform == "darwin" else 2**10
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / per_megabyte)


def encoder_seconds(video: Path, picture: Picture) -> float:
    """Our encoder's settings on the film's frames, decoded in batches outside the timing."""
    encoder = av.CodecContext.create("libx264", "w")
    H264(picture).configure(encoder)
    seconds = 0.0
    with av.open(str(video)) as file:
        frames = enumerate(file.decode(video=0))
        while batch := [pair for _, pair in zip(range(200), frames, strict=False)]:
            start = time.perf_counter()
            for index, frame in batch:
                frame.pts, frame.time_base, frame.pict_type = index, encoder.time_base, 0
                encoder.encode(frame)
            seconds += time.perf_counter() - start
    return seconds


def our_arguments(options: dict[str, object], output: str) -> list[str]:
    if output == "python":
        return ["-c", f"import bellman_core; bellman_core.render(**{options!r})"]
    flags = [
        f"--{key.replace('_', '-')}" + ("" if value is True else f"={value}")
        for key, value in options.items()
    ]
    return ["-c", "from bellman_core.cli.render import render; render()", *flags]


def row(scene: str, problem: str, output: str, stock: bool, folder: Path) -> dict[str, float]:
    directing: dict[str, object] = {"scene": scene, **PROBLEMS[problem]}
    options = {**directing, **OUTPUTS[output]}
    ours = measure(our_arguments(options, output), folder / "ours")
    film = folder / "ours" / plan(options).output
    size = film.stat().st_size
    cells = {"ours s": ours.wall, "CPU s": ours.cpu, "MB": ours.megabytes, "file KB": size / 1000}
    if film.suffix in (".mp4", ".webm", ".gif"):
        with av.open(str(film)) as file:
            cells["film s"] = (file.duration or 0) / av.time_base
    if output == "mp4":
        importing = measure(["-c", "import manim"], folder / "import").wall
        # In its own process: our peak memory would otherwise be passed on to later children.
        with ProcessPoolExecutor(1) as pool:
            encoding = pool.submit(encoder_seconds, film, QUALITIES["h"]).result()
        cells["floor s"] = importing + encoding
        cells["ours / floor"] = ours.wall / cells["floor s"]
    if output == "gif" and shutil.which("gifsicle"):
        smaller = subprocess.run(["gifsicle", "-O3", film], capture_output=True, check=True).stdout
        cells["size / gifsicle"] = size / len(smaller)
    if stock and output in STOCK:
        (folder / "directed.py").write_text(DIRECTED.format(options=directing))
        manim = ["-m", "manim", "--silent", *STOCK[output], "../directed.py", "Directed"]
        for name, flags in {"stock": [], "tuned": TUNED}.items():
            if name == "stock" or output == "mp4":
                cells[f"{name} s"] = measure([*manim, *flags], folder / name).wall
                cells[f"x {name}"] = cells[f"{name} s"] / ours.wall
        theirs = next((folder / "stock").rglob(f"Directed*{film.suffix}"))
        cells["size / stock"] = size / theirs.stat().st_size
    return cells


def cases(
    scenes: tuple[str, ...], problems: tuple[str, ...], outputs: tuple[str, ...]
) -> list[tuple[str, str, str]]:
    """Every scene, every problem and every output, one at a time; filters pin or replace each."""
    varied = [("rings", "3x3", output) for output in outputs or OUTPUTS]
    others = scenes or [scene for scene in catalogue.scenes() if scene != "rings"]
    varied += [(scene, "default", "mp4") for scene in others]
    varied += [("rings", each, "mp4") for each in problems or PROBLEMS if each != "default"]
    pinned = (
        (each_scene, each_problem, each_output)
        for scene, problem, output in varied
        for each_scene in scenes or [scene]
        for each_problem in problems or [problem]
        for each_output in outputs or [output]
    )
    return list(dict.fromkeys(pinned))


@click.command(help=__doc__)
@click.option("--scene", "scenes", multiple=True, type=click.Choice(list(catalogue.scenes())))
@click.option("--problem", "problems", multiple=True, type=click.Choice(list(PROBLEMS)))
@click.option("--format", "outputs", multiple=True, type=click.Choice(list(OUTPUTS)))
@click.option("--stock/--no-stock", default=True, help="Time stock Manim too.")
def main(
    scenes: tuple[str, ...], problems: tuple[str, ...], outputs: tuple[str, ...], stock: bool
) -> None:
    click.echo(
        f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n"
    )
    click.echo("| " + " | ".join(COLUMNS) + " |\n" + "|---" * len(COLUMNS) + "|")
    videos = []
    for case in cases(scenes, problems, outputs):
        with tempfile.TemporaryDirectory() as folder:
            try:
                cells = row(*case, stock, Path(folder))
            except click.ClickException as error:
                click.echo(f"{' '.join(case)}: {error.message}", err=True)
                continue
        figures = [
            f"{cells[name]:.{2 if cells[name] < 10 else 0}f}" if name in cells else ""
            for name in COLUMNS[3:]
        ]
        click.echo("| " + " | ".join([*case, *figures]) + " |")
        if "x tuned" in cells:
            videos.append(cells)
    for name in ("x stock", "x tuned", "ours / floor") if videos else ():
        mean = geometric_mean(cells[name] for cells in videos)
        click.echo(f"\nMP4 at 1080p60, geometric mean of {name}: {mean:.2f}")


if __name__ == "__main__":
    main()

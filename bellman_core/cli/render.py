"""The `render` command."""

import contextlib
import gc
import sys
from collections.abc import Callable, Iterator
from typing import Any

import click

from bellman_core import catalogue
from bellman_core.cli.options import (
    Command,
    names_or_files,
    problem_options,
    version_option,
    voice_option,
)
from bellman_core.film.formats import FORMATS
from bellman_core.film.result import MARKUPS
from bellman_core.film.shot import QUALITIES
from bellman_core.film.startup import import_manim
from bellman_core.render_options import SHOWS, THEMES, VIEWS
from bellman_core.rendering import Job, plan


@click.command(cls=Command)
@click.option(
    "--scene",
    default="rings",
    show_default=True,
    metavar="NAME|FILE.py",
    shell_complete=names_or_files(catalogue.scenes),
    help="A built-in scene, or your own (FILE.py:Class if it has several).",
)
@problem_options
@click.option(
    "-o", "--output", type=click.Path(readable=False), help="Its suffix picks the format."
)
@click.option("--format", type=click.Choice(list(FORMATS)), help="Without -o.  [default: mp4]")
@click.option("-q", "--quality", type=click.Choice(list(QUALITIES)), help="As in Manim.")
@click.option("--size", metavar="WxH", help="In pixels.  [default: 1920x1080; GIF, WebP: 800x450]")
@click.option("--fps", type=int, metavar="N", help="Frames a second.  [default: 30; GIF, WebP: 25]")
@click.option("--at", metavar="BEAT|TIME", help="A still of a beat's held frame, or of 12.5s.")
@click.option("--storyboard", is_flag=True, help="One PNG of every beat's held frame and name.")
@click.option("--from", "from_", metavar="BEAT", help="Start with this beat.")
@click.option("--to", metavar="BEAT", help="End with this beat.")
@click.option("--max-size", metavar="SIZE", help="Fit a GIF or WebP into, say, 500KB.")
@click.option("--embed", type=click.Choice(MARKUPS), help="Print a snippet in place of the path.")
@voice_option
@click.option("--theme", type=click.Choice(THEMES), help="[default: dark]")
@click.option("--speed", metavar="NUMBER", help="Scale the pace: 2 is twice as fast.")
@click.option("--no-captions", is_flag=True, help="Leave the captions off the picture.")
@click.option("--digits", type=int, metavar="N", help="Decimals in the numbers shown.")
@click.option("--title", help="Replace the scene's heading.")
@click.option("--view", type=click.Choice(VIEWS), help="Flat tiles, or blocks that rise and sink.")
@click.option("--show", type=click.Choice(SHOWS), help="State values or action values.")
@click.option("--legs", metavar="2,3,1", help="The trail of signposts.")
@click.option("--vary", metavar="NAME=A,B|A..B", help="What variations or dial changes.")
@click.option("--state", metavar="STATE", help="The state to look at; on a grid, row,col.")
@version_option
def render(output: str | None, embed: str | None, **options: Any) -> None:
    """Draw one scene as a film or a still, and print its path."""
    job = plan(options, output)
    with job.drafting() as draft, contextlib.redirect_stdout(sys.stderr):
        _import_manim_quickly()
        with _progress(job) as progress:
            film = job.write(draft, progress)
    click.echo(film.embed(embed) if embed else film.path)


def _import_manim_quickly() -> None:
    if "manim" in sys.modules:
        return
    gc.disable()  # all that an import makes is kept, so searching it for garbage is wasted time
    try:
        import_manim()
    finally:
        gc.freeze()
        gc.enable()


@contextlib.contextmanager
def _progress(job: Job) -> Iterator[Callable[[int], None] | None]:
    if not sys.stderr.isatty() or job.format.kind == "still":
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    from bellman_core.film.renderer import rehearse

    with Progress(console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("Drawing", total=None)
        bar.update(task, total=rehearse(job.shot).frames)
        yield lambda frames: bar.update(task, completed=frames)

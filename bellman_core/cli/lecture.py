"""The `lecture` command."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any

import click

from bellman_core.cli.options import Command, voice_option
from bellman_core.errors import BadInput
from bellman_core.film.shot import QUALITIES
from bellman_core.lectures import api
from bellman_core.problems.settings import flag
from bellman_core.render_options import THEMES


@click.command(cls=Command)
@click.argument("file", required=False, type=click.Path(readable=False))
@click.option(
    "-o", "--output", type=click.Path(readable=False), help="Its suffix picks the format."
)
@click.option("--format", type=click.Choice(list(api.SUFFIXES)), help="Without -o.  [default: mp4]")
@click.option("--script", is_flag=True, help="Print the file with every caption, ready to edit.")
@voice_option
@click.option("-q", "--quality", type=click.Choice(list(QUALITIES)), help="As in Manim.")
@click.option("--size", metavar="WxH", help="In pixels.  [default: 1920x1080]")
@click.option("--fps", type=int, metavar="N", help="Frames a second.  [default: 30]")
@click.option("--theme", type=click.Choice(THEMES), help="[default: dark]")
@click.option("--speed", metavar="NUMBER", help="Scale the pace: 2 is twice as fast.")
@click.option("--no-captions", is_flag=True, help="Leave the captions to the subtitles.")
@click.option("--allow-code", is_flag=True, help="Run the .py scenes that FILE names.")
@click.option("--no-cache", is_flag=True, help="Draw every chapter afresh.")
def lecture(file: str | None, script: bool, no_cache: bool, **options: Any) -> None:
    """Make many scenes into one film or deck: the built-in lecture, or the one in FILE."""
    making = {key: options.pop(key) for key in ("output", "format", "voice")}
    if making["voice"] == "":
        making["voice"] = True
    elif file is None and str(making["voice"]).lower().endswith(".toml"):  # --voice FILE.toml
        file, making["voice"] = making["voice"], True
    if script and (unused := [key for key, value in making.items() if value is not None]):
        raise BadInput(f"{flag(unused[0])} does not go with --script, which only prints the file")
    with _progress() as progress:
        options |= {"cache": not no_cache, "progress": progress}
        if script:
            result = api.lecture_script(file, **options).encode()  # TOML is UTF-8 in any locale
        else:
            result = os.fsencode(api.lecture(file, **making, **options)) + b"\n"
    click.echo(result, nl=False)


@contextlib.contextmanager
def _progress() -> Iterator[Callable[[str, float], None]]:
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=4,
        disable=not sys.stderr.isatty(),
    )
    task = bar.add_task("Checking", total=1)

    def show(doing: str, share: float) -> None:
        if doing != bar.tasks[0].description:
            bar.reset(task, description=doing)
        bar.update(task, completed=share)

    with bar:
        yield show

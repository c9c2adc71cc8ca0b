"""`bellman list`."""

import click

from bellman_core import catalogue
from bellman_core.cli.options import Command
from bellman_core.problems.loading import load


@click.command("list", cls=Command)
def listing() -> None:
    """List the built-in scenes and problems."""
    scenes = {name: catalogue.summary(path) for name, path in catalogue.scenes().items()}
    loaded = {name: load(path) for name, path in catalogue.grids().items()}
    problems = {
        name: p.title + (f" ({p.source})" if p.source else "") for name, p in loaded.items()
    }
    problems["WxH"] = "The 3x3 pattern at any size, W columns by H rows"
    problems["gym:ID"] = "A tabular Gymnasium environment, such as gym:FrozenLake-v1"
    width = max(map(len, scenes | problems))
    for heading, entries in (("Scenes (--scene)", scenes), ("\nProblems (--grid)", problems)):
        click.echo(heading)
        for name, line in entries.items():
            click.echo(f"  {name:<{width}}  {line}")

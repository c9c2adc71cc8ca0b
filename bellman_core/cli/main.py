"""The `bellman` command."""

from importlib import import_module
from importlib.util import find_spec

import click

from bellman_core.cli.options import Command, version_option
from bellman_core.errors import BadInput, suggestion

# Each command is the attribute of its module's name, imported only when it is needed.
MODULES = {"render": "render", "solve": "solve", "list": "listing", "lecture": "lecture"}


class Commands(Command, click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for name, module in MODULES.items() if find_spec(f"{__package__}.{module}")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            if ctx.resilient_parsing:
                return None
            raise BadInput(f"there is no command {cmd_name!r}; {suggestion(cmd_name, MODULES)}")
        module = MODULES[cmd_name]
        command: click.Command = getattr(import_module(f"{__package__}.{module}"), module)
        return command


@click.group(cls=Commands)
@version_option
def bellman() -> None:
    """Films of the Bellman equation at work, from any small MDP."""

"""What every command shares: the problem options, and errors that take one line."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any, NoReturn, TypeVar

import click
from click.shell_completion import CompletionItem

from bellman_core import catalogue
from bellman_core.errors import BadInput, BellmanError
from bellman_core.explain.report import printable
from bellman_core.problems import settings
from bellman_core.solvers.options import ALGORITHMS

Decorated = TypeVar("Decorated", bound=Callable[..., Any])


class Number(click.ParamType[float]):
    """A finite number; `2/3` is one."""

    name = "number"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        return settings.number(value, max(param.opts, key=len) if param else "the number")


NUMBER = Number()


def names_or_files(
    names: Callable[[], Iterable[str]],
) -> Callable[[click.Context, click.Parameter, str], list[CompletionItem]]:
    """Shell completion that offers the built-in names that match, or else files."""

    def complete(ctx: click.Context, param: click.Parameter, typed: str) -> list[CompletionItem]:
        matching = [CompletionItem(name) for name in names() if name.startswith(typed)]
        return matching or [CompletionItem(typed, type="file")]

    return complete


version_option = click.version_option(package_name="bellman-explainer")
voice_option = click.option(
    "--voice",
    is_flag=False,
    flag_value="",
    metavar="[NAME|FOLDER]",
    help="Narrate, with a Piper voice or a folder of recordings.",
)

_PROBLEM_OPTIONS = (
    click.option(
        "--grid",
        metavar="PROBLEM",
        shell_complete=names_or_files(catalogue.grids),
        help="A built-in name, a file, a size WxH, gym:ID, or - for standard input.",
    ),
    click.option("--gamma", type=NUMBER, help="The discount, from 0 to 1."),
    click.option(
        "--slip", type=NUMBER, help="The chance that a move goes sideways, half each way."
    ),
    click.option("--step-reward", type=NUMBER, help="The reward for each move on a grid."),
    click.option(
        "--terminal",
        type=click.Choice(settings.TERMINALS),
        help="A terminal's number is held from sweep 0, appears at sweep 1, or is paid on entry.",
    ),
    click.option(
        "--policy",
        metavar="uniform|FILE",
        shell_complete=names_or_files(lambda: ["uniform"]),
        help="Evaluate this policy rather than find the best.",
    ),
    click.option("--in-place", is_flag=True, help="Use each new value at once, within the sweep."),
    click.option("--sweeps", type=int, metavar="N", help="Run exactly N sweeps, settled or not."),
    click.option(
        "--tol", type=NUMBER, help="Stop at this change, relative to the rewards.  [default: 1e-9]"
    ),
    click.option(
        "--algorithm",
        type=click.Choice(ALGORITHMS),
        metavar="NAME",
        help=f"One of {', '.join(ALGORITHMS)}.",
    ),
    click.option("--seed", type=int, metavar="N", help="Seeds sampled episodes."),
    click.option("--alpha", type=NUMBER, help="A learner's step size."),
    click.option("--epsilon", type=NUMBER, help="A learner's chance of a random action."),
    click.option("--episodes", type=int, metavar="N", help="Episodes in each run of a learner."),
    click.option("--runs", type=int, metavar="N", help="Runs of a learner to average over."),
)


def problem_options(command: Decorated) -> Decorated:
    """Adds an option for each field of `SolveOptions`, passed under the field's name."""
    for option in reversed(_PROBLEM_OPTIONS):
        command = option(command)
    return command


class Terminated(KeyboardInterrupt):
    """SIGTERM, raised so that it unwinds and cleans up just as Ctrl-C does."""


def _terminate(number: int, frame: FrameType | None) -> NoReturn:
    raise Terminated


def _fail(message: str, code: int) -> NoReturn:
    one_line = " ".join(line.strip() for line in message.splitlines())
    click.echo(f"Error: {printable(one_line)}", err=True)
    raise click.exceptions.Exit(code)


@contextmanager
def _one_line_errors() -> Iterator[None]:
    try:
        yield
    except click.exceptions.NoArgsIsHelpError:
        raise
    except click.UsageError as error:
        _fail(error.format_message(), BadInput.exit_code)
    except BellmanError as error:
        _fail(str(error), error.exit_code)
    except MemoryError:
        _fail("there is not enough memory for this job", BellmanError.exit_code)
    except BrokenPipeError:
        raise  # click ends quietly when a reader such as `head` has had enough
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, str) else ""
        _fail(place + (error.strerror or str(error)), BellmanError.exit_code)
    except KeyboardInterrupt as stop:
        terminated = isinstance(stop, Terminated)
        fresh_line = "\n" if sys.stderr.isatty() else ""
        click.echo(fresh_line + ("Terminated." if terminated else "Interrupted."), err=True)
        raise click.exceptions.Exit(
            128 + (signal.SIGTERM if terminated else signal.SIGINT)
        ) from None


class Command(click.Command):
    """Use as `@click.command(cls=Command)`: a failure or a signal ends it with one line."""

    def make_context(self, *args: Any, **extra: Any) -> click.Context:
        extra.setdefault("help_option_names", ["-h", "--help"])
        with _one_line_errors():
            return super().make_context(*args, **extra)

    def invoke(self, ctx: click.Context) -> Any:
        if threading.current_thread() is threading.main_thread():
            previous = signal.signal(signal.SIGTERM, _terminate)
            ctx.call_on_close(lambda: signal.signal(signal.SIGTERM, previous))
        with _one_line_errors():
            return super().invoke(ctx)

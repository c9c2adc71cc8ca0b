"""The errors a user sees as one line, with no traceback."""

import difflib
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class BellmanError(Exception):
    """A failure whose message says all that the user needs. Commands exit with 1."""

    exit_code = 1


class BadInput(BellmanError, ValueError):
    """An option or a file is at fault; the message names the place. Commands exit with 2."""

    exit_code = 2


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about a misspelt `word`: the nearest known one, or the choices."""
    choices = list(known)
    if nearest := difflib.get_close_matches(word, choices, n=1):
        return f"did you mean {nearest[0]!r}?"
    return "choose from " + ", ".join(choices[:20]) + (", ..." if len(choices) > 20 else "")


@contextmanager
def needing_extra(extra: str, feature: str) -> Iterator[None]:
    """Turns a failed import in the block into the command that mends it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise BellmanError(
            f"{feature} needs the {extra} extra; in the project's folder, run: "
            f'{sys.executable} -m pip install ".[{extra}]"'
        ) from error

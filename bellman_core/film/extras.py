"""Libraries that are installed only on request."""

from collections.abc import Iterator
from contextlib import contextmanager

from bellman_core.errors import BellmanError


@contextmanager
def needing_extra(extra: str, feature: str) -> Iterator[None]:
    """Turns a failed import in the block into the command that mends it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise BellmanError(
            f"{feature} needs the {extra} extra: pip install 'bellman-explainer[{extra}]', "
            f'or in a clone, pip install ".[{extra}]"'
        ) from error

"""Writing a file whole or not at all."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from bellman_core.errors import BadInput, BellmanError


@contextmanager
def replacing(output: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """A path in a private folder, whose file becomes `output` if the block succeeds.

    The folder is made first, beside the output, so that a place that cannot be written to is found
    before any work and the last step is a rename. A failure leaves no trace.
    """
    with ExitStack() as cleanup:
        try:
            target = Path(os.path.realpath(output))
            if target.exists():
                _check_replaceable(output, inputs)
            for folder in reversed([each for each in target.parents if not each.exists()]):
                folder.mkdir(exist_ok=True)
                cleanup.callback(_remove_if_empty, folder)
            private = tempfile.TemporaryDirectory(prefix=".bellman-", dir=target.parent)
            draft = Path(cleanup.enter_context(private)) / target.name
            draft.touch()  # finds a name that the file system will not take
            draft.unlink()
        except OSError as error:
            raise BadInput(f"-o: cannot write {output}: {error.strerror}") from error
        try:
            yield draft
            draft.replace(target)
        except OSError as error:
            raise BellmanError(f"cannot write {output}: {error.strerror or error}") from error


def _check_replaceable(output: Path, inputs: Iterable[Path]) -> None:
    if not output.is_file():
        raise BadInput(f"-o: {output} is there already and is not a file")
    if any(each.exists() and output.samefile(each) for each in inputs):
        raise BadInput(f"-o: {output} is an input of this command; choose another name")
    if not os.access(output, os.W_OK):
        raise BadInput(f"-o: {output} is read-only")


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()

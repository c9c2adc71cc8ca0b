"""Finished work kept between runs in the user's cache folder, bounded in bytes.

An entry is a folder named for its key, holding one file named for the digest of its own bytes.
So an entry appears in one rename, and any damage to it shows.
"""

import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import platformdirs

from bellman_core.errors import BellmanError

FOLDER_VARIABLE = "BELLMAN_CACHE"
MAX_BYTES = 1_000_000_000

_DRAFT = "draft-"
_IN_USE_SECONDS = 3600  # another process may still be reading or writing anything newer

Key = Iterable[str | bytes]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Cache:
    """Safe to share between threads and processes; two that miss at once both do the work."""

    def __init__(self, folder: Path | None = None, max_bytes: int = MAX_BYTES) -> None:
        root = folder or os.environ.get(FOLDER_VARIABLE) or platformdirs.user_cache_dir("bellman")
        # A folder of our own, so that eviction never meets a user's files.
        self.folder = Path(root).absolute() / "bellman-entries"
        self.max_bytes = max_bytes

    def find(self, key: Key, suffix: str) -> Path | None:
        """The entry's file, if it is there and whole. A damaged one is removed."""
        entry = self._entry(key, suffix)
        try:
            files = list(entry.iterdir())
        except OSError:
            return None
        with suppress(OSError):
            if len(files) == 1 and files[0].name == file_digest(files[0]) + suffix:
                os.utime(entry)
                return files[0]
        shutil.rmtree(entry, ignore_errors=True)
        return None

    def fetch(self, key: Key, suffix: str, make: Callable[[Path], object]) -> Path:
        """The file for `key`, to be read only. If there is none, `make(path)` writes it."""
        key = tuple(key)
        if found := self.find(key, suffix):
            return found
        entry = self._entry(key, suffix)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=_DRAFT, dir=self.folder) as private:
                draft, staged = Path(private, f"draft{suffix}"), Path(private, "entry")
                make(draft)
                name = file_digest(draft) + suffix
                staged.mkdir()
                draft.rename(staged / name)
                try:
                    staged.rename(entry)
                except OSError:
                    if found := self.find(key, suffix):  # someone else finished first
                        return found
                    staged.rename(entry)
            self._evict()
        except OSError as error:
            raise BellmanError(
                f"cannot write to the cache in {self.folder}: {error.strerror or error}; "
                f"{FOLDER_VARIABLE} can name another folder"
            ) from error
        return entry / name

    def _entry(self, key: Key, suffix: str) -> Path:
        digest = hashlib.sha256()
        for part in (*key, suffix):
            data = part.encode(errors="surrogatepass") if isinstance(part, str) else part
            digest.update(hashlib.sha256(data).digest())
        return self.folder / digest.hexdigest()[:40]

    def _evict(self) -> None:
        """Drop abandoned drafts, then the entries unused for longest until the rest fit."""
        entries = []
        for entry in self.folder.iterdir():
            with suppress(OSError):  # another process is evicting too
                size = sum(file.stat().st_size for file in entry.iterdir())
                entries.append((entry.stat().st_mtime, size, entry))
        total = sum(size for _, size, _ in entries)
        for used, size, entry in sorted(entries):
            idle = time.time() - used > _IN_USE_SECONDS
            if idle and (total > self.max_bytes or entry.name.startswith(_DRAFT)):
                shutil.rmtree(entry, ignore_errors=True)
                total -= size

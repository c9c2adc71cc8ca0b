"""Times the built-in lecture: cold, after a one-caption edit, and narrated (extra `voice`).

Run it on an idle Linux machine: python benchmarks/lecture.py
Memory is the peak, sampled, of all the processes together.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import av

from bellman_core.film.cache import FOLDER_VARIABLE
from bellman_core.lectures.outline import BUILT_IN

COMMAND = [sys.executable, "-c", "from bellman_core.cli.main import bellman; bellman()", "lecture"]
WORDS, EDITED = "As before, score each move.", "Once more, score each move."


def megabytes(process: int) -> float:
    """Of a process and all below it."""
    with suppress(OSError):  # it may have just ended
        folder = Path("/proc", str(process))
        own = re.findall(r"VmRSS:\s*(\d+)", (folder / "status").read_text())
        children = [n for file in folder.glob("task/*/children") for n in file.read_text().split()]
        return sum(int(size) / 1024 for size in own) + sum(megabytes(int(n)) for n in children)
    return 0


def row(name: str, arguments: list[str], folder: Path, cache: str) -> None:
    environment = {**os.environ, FOLDER_VARIABLE: str(folder / cache)}
    start, peak = time.perf_counter(), 0.0
    command = [*COMMAND, "-o", "film.mp4", *arguments]
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL) as run:
        while run.poll() is None:
            peak = max(peak, megabytes(run.pid))
            time.sleep(0.1)
    wall = time.perf_counter() - start
    if run.returncode:
        sys.exit(f"{name} failed")
    with av.open(str(folder / "film.mp4")) as film:
        seconds = (film.duration or 0) / av.time_base
    print(
        f"| {name} | {seconds:.0f} | {wall:.1f} | {seconds / wall:.1f} | {peak:.0f} |", flush=True
    )


if __name__ == "__main__":
    script = BUILT_IN.read_text(encoding="utf-8")
    if WORDS not in script:
        sys.exit(f"the lecture no longer says {WORDS!r}")
    print("| run | film s | ours s | x real time | MB |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        (home / "edited.toml").write_text(script.replace(WORDS, EDITED), encoding="utf-8")
        row("silent, cold", [], home, "silent")
        row("one caption edited", ["edited.toml"], home, "silent")
        row("narrated, cold", ["--voice"], home, "narrated")

"""Worker processes that never outlive their owner.

They are plain subprocesses: multiprocessing's would run the caller's own script again, or fork
its threads and its Manim settings.
"""

import contextlib
import gc
import os
import pickle
import queue
import subprocess
import sys
import traceback
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from threading import Thread
from typing import IO, Any, Self

from bellman_core.errors import BadInput, BellmanError

MAX_WORKERS = 6

# With a heap for each thread, glibc cannot reuse what one clip's encoder threads leave to the next.
_THRIFT = {"MALLOC_ARENA_MAX": "1", "OPENBLAS_NUM_THREADS": "1"}

Report = Callable[[int], None]
Task = Callable[[Report], object]  # must pickle; it leaves its result in a file

_Message = tuple[str, Any]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _received(pipe: IO[bytes]) -> Iterator[Any]:
    with contextlib.suppress(EOFError, pickle.UnpicklingError), pipe:
        while True:
            yield pickle.load(pipe)


class Crew:
    """Workers start on demand, work in `folder`, and keep their temporary files in `scratch`."""

    def __init__(self, folder: Path, scratch: Path) -> None:
        self._folder, self._scratch = folder, scratch
        self._workers: list[subprocess.Popen[bytes]] = []
        self._inbox: queue.Queue[tuple[subprocess.Popen[bytes], _Message]] = queue.Queue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        for worker in self._workers:
            worker.kill()
        for worker in self._workers:
            worker.wait()
            assert worker.stdin
            with contextlib.suppress(OSError):
                worker.stdin.close()

    def run(
        self, tasks: Sequence[Task], progress: Callable[[int, int], None]
    ) -> Iterator[tuple[int, BellmanError | None]]:
        """Each task's index as it ends, with its error. `progress` gets an index and a report."""
        while len(self._workers) < min(len(tasks), _cores(), MAX_WORKERS):
            self._start()
        waiting, idle = deque(range(len(tasks))), list(self._workers)
        busy: dict[subprocess.Popen[bytes], int] = {}
        while waiting or busy:
            while waiting and idle:
                worker = idle.pop()
                busy[worker] = waiting.popleft()
                assert worker.stdin
                with contextlib.suppress(BrokenPipeError):  # its listener tells of its death
                    _send(worker.stdin, tasks[busy[worker]])
            worker, (kind, content) = self._inbox.get()
            if kind == "died":
                raise BellmanError(_obituary(worker.wait()))
            if kind == "progress":
                progress(busy[worker], content)
            else:
                idle.append(worker)
                yield busy.pop(worker), content

    def _start(self) -> None:
        worker = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()", self._folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=self._scratch,  # Manim reads ./manim.cfg as it is imported
            env={**os.environ, **_THRIFT, "TMPDIR": str(self._scratch)},
            start_new_session=True,  # Ctrl-C is for the owner, who then ends the workers
        )
        self._workers.append(worker)

        def listen() -> None:
            assert worker.stdout
            for message in _received(worker.stdout):
                self._inbox.put((worker, message))
            self._inbox.put((worker, ("died", None)))

        Thread(target=listen, daemon=True).start()


def _obituary(status: int) -> str:
    how = f"was killed by signal {-status}" if status < 0 else f"stopped with status {status}"
    return f"a drawing process {how}; the finished chapters are kept for the next run"


def serve() -> None:
    """A worker's life. A scene may print or read, so the two pipes are moved out of its way."""
    orders, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    tasks: queue.Queue[Task] = queue.Queue()

    def listen() -> None:
        try:
            for task in _received(orders):
                tasks.put(task)
        except Exception:
            traceback.print_exc()
        os._exit(1)  # the owner is gone, even if by SIGKILL

    import_module("manim")
    gc.freeze()
    os.chdir(sys.argv[1])
    Thread(target=listen, daemon=True).start()
    while True:
        failure: BellmanError | None = None
        try:
            tasks.get()(lambda amount: _send(replies, ("progress", amount)))
        except BadInput as error:
            failure = BadInput(str(error))
        except BellmanError as error:
            failure = BellmanError(str(error))
        except MemoryError:
            failure = BellmanError("there is not enough memory for this job")
        _send(replies, ("done", failure))
        gc.collect()  # a finished encoder is large, and sits in a cycle of few objects

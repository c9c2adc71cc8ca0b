"""The real command, stopped in the middle of drawing a scene that would never end."""

import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

COMMAND = [Path(sys.executable).with_name("bellman"), "lecture", "week.toml", "-o", "out/a.mp4"]
STUCK = """
import os, time
from manim import Scene

class Stuck(Scene):
    def construct(self):
        self.wait()
        if os.path.exists("rehearsed"):
            print(os.getpid(), flush=True)
            time.sleep(600)
        open("rehearsed", "w").close()
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "a.mp4").write_text("earlier")
    (tmp_path / "stuck.py").write_text(STUCK)
    (tmp_path / "week.toml").write_text("size = '64x36'\n[[chapter]]\nscene = 'stuck.py'")
    return tmp_path


def start(folder, **options):
    return subprocess.Popen(
        [*COMMAND, "--allow-code"], cwd=folder, stderr=subprocess.PIPE, text=True, **options
    )


def untouched(folder):
    return [path.read_text() for path in (folder / "out").iterdir()] == ["earlier"]


@pytest.mark.parametrize(
    "victim, sent, status, message",
    [
        ("owner", signal.SIGINT, 130, "Interrupted."),
        ("owner", signal.SIGTERM, 143, "Terminated."),
        ("worker", signal.SIGKILL, 1, "Error: a drawing process was killed by signal 9"),
    ],
)
def test_a_signal_leaves_one_line_and_nothing_else(folder, victim, sent, status, message):
    with start(folder, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as owner:
        worker = int(owner.stderr.readline())
        os.kill(owner.pid if victim == "owner" else worker, sent)
        (line,) = owner.communicate(timeout=60)[1].splitlines()
    assert line.startswith(message) and owner.returncode == status and untouched(folder)
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


def test_a_worker_ends_when_its_owner_is_killed_outright(folder):
    with start(folder) as owner:
        int(owner.stderr.readline())
        owner.kill()
        # The pipe stays open for as long as the worker, which shares it, lives.
        assert owner.communicate(timeout=60)[1] == ""


def test_a_full_disk_is_one_line(folder):
    (folder / "week.toml").write_text("size = '642x360'\nfps = 5\n[[chapter]]\nscene = 'history'")
    limit = resource.RLIMIT_FSIZE, (20_000, 20_000)
    env = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    with start(folder, env=env, preexec_fn=lambda: resource.setrlimit(*limit)) as owner:
        (line,) = owner.communicate(timeout=60)[1].splitlines()
    assert "File too large" in line and owner.returncode == 1 and untouched(folder)


def test_a_mistake_in_a_users_scene_names_its_line(folder):
    (folder / "stuck.py").write_text(STUCK.replace("self.wait()", "1 / 0"))
    with start(folder) as owner:
        said = owner.communicate(timeout=60)[1]
    assert said.startswith("Error: week.toml, chapter 1: stuck.py, line 7: ZeroDivisionError")
    assert owner.returncode == 2 and untouched(folder)

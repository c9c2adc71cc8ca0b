import resource
import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner
from PIL import Image

from bellman_core.cli.render import render

COMMAND = [sys.executable, "-P", "-c", "from bellman_core.cli.render import render; render()"]
SLOW = """
from manim import *
class Slow(Scene):
    def construct(self):
        self.play(Create(Square()))
        print("drawing", flush=True)
        self.play(Rotate(Square(), 900), run_time=110)
"""


def test_a_folders_own_manim_cfg_and_scenes_do_not_matter(tmp_path):
    (tmp_path / "manim.cfg").write_text("[CLI]\nframe_width = oops\nlog_to_file = True")
    (tmp_path / "scenes.py").write_text("raise SystemExit(9)")
    arguments = ["--grid", "-", "--format", "png", "-q", "l"]
    done = subprocess.run(
        [*COMMAND, *arguments], cwd=tmp_path, input="S . 1", capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert Image.open(tmp_path / done.stdout.strip()).size == (854, 480)
    assert {path.name for path in tmp_path.iterdir()} == {"manim.cfg", "scenes.py", "renders"}


def test_a_bad_problem_is_found_without_manim(tmp_path):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "--grid", "100000x100000"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2
    assert " bellman_core.rendering\n" in done.stderr and " manim\n" not in done.stderr


@pytest.mark.parametrize("fault", [signal.SIGINT, signal.SIGTERM, "no room"])
def test_a_fault_while_drawing_leaves_the_earlier_film_whole(tmp_path, fault):
    def prepare():
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        if fault == "no room":
            resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    (tmp_path / "slow.py").write_text(SLOW)
    (tmp_path / "a.mp4").write_text("earlier")
    command = [*COMMAND, "--scene", "slow.py", "--size", "320x180", "-o", "a.mp4"]
    with subprocess.Popen(
        command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, preexec_fn=prepare
    ) as process:
        assert process.stderr.readline() == "drawing\n"
        if fault != "no room":
            process.send_signal(fault)
        lines = process.stderr.read().splitlines()
    assert len(lines) == 1
    if fault == "no room":
        assert process.returncode == 1 and "cannot write a.mp4" in lines[0]
    else:
        assert process.returncode == 128 + fault
    assert (tmp_path / "a.mp4").read_text() == "earlier"
    assert {path.name for path in tmp_path.iterdir()} == {"slow.py", "a.mp4"}


def test_a_short_loop_with_its_snippet(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    line = "--from sweep-2 --to sweep-3 --size 320x180 --no-captions -o a.webp --embed md"
    result = CliRunner().invoke(render, line)
    assert result.stdout.startswith("![Value iteration") and result.stdout.endswith("](a.webp)\n")
    assert Image.open("a.webp").n_frames > 5


def test_no_output_overwrites_an_input(tmp_path):
    grid = tmp_path / "grid.svg"
    grid.write_text("S 1")
    result = CliRunner().invoke(render, ["--grid", str(grid), "-o", str(grid)])
    assert (result.exit_code, grid.read_text()) == (2, "S 1")
    assert "is an input" in result.stderr

"""`./run` in a scratch folder, with stand-ins that log what they are asked to install."""

import shutil
import subprocess
from pathlib import Path

import pytest

STAND_INS = {
    "python3": """
case "$*" in
    "-m venv "*) mkdir -p "$3/bin" && cp "$0" "$3/bin/python" ;;
    "-m pip "*) echo "pip $*" >>"$LOG"; cat; echo noise; cp "$TOOLS/app" "${0%/*}/bellman" ;;
    "-m pytest "*) echo "$*" ;;
esac""",
    "app": 'echo "bellman $* in $PWD"; cat',
    "pkg-config": 'grep -qs libpango1.0-dev "$LOG"',
    "apt-get": '[ -z "$APT_FAILS" ] && echo "apt $*" >>"$LOG"',
    "sudo": '"$@"',
    "cc": "",
}


@pytest.fixture
def run(tmp_path):
    tools, checkout, log = tmp_path / "tools", tmp_path / "my checkout", tmp_path / "log"
    tools.mkdir()
    checkout.mkdir()
    for name, body in STAND_INS.items():
        (tools / name).write_text(f"#!/bin/sh\n{body}\n")
        (tools / name).chmod(0o755)
    for name in ("cat", "cksum", "cp", "dirname", "env", "grep", "id", "mkdir", "sh", "uname"):
        (tools / name).symlink_to(shutil.which(name))
    for name in ("run", "pyproject.toml", "constraints.txt"):
        shutil.copy(Path(__file__).parents[1] / name, checkout)

    def call(*arguments, **env):
        log.touch()
        env |= {"PATH": str(tools), "TOOLS": str(tools), "LOG": str(log)}
        done = subprocess.run(
            [checkout / "run", *arguments],
            input="S +1\n",
            cwd=tmp_path,
            env=env,
            capture_output=True,
            text=True,
        )
        return done, log.read_text()

    return call


def test_it_installs_once_and_leaves_the_command_its_folder_and_streams(run, tmp_path):
    first, installed = run("solve", "--grid", "-")
    assert first.stdout == f"bellman solve --grid - in {tmp_path}\nS +1\n"
    assert "libpango1.0-dev" in first.stderr and "libpango1.0-dev" in installed
    assert "--editable .\n" in installed
    again, after = run("list")
    assert (again.stderr, after) == ("", installed)


def test_only_the_tests_install_the_dev_extra(run):
    run("list")
    for _ in range(2):
        done, installed = run("test", "-k", "walk")
        assert done.stdout == "-m pytest -n 2 -k walk\n"
        assert installed.count("--constraint constraints.txt --editable .[dev]") == 1


def test_where_it_cannot_install_it_prints_the_command(run):
    done, installed = run("list", APT_FAILS="1")
    assert (done.returncode, installed) == (1, "")
    assert "apt-get install -y build-essential" in done.stderr.splitlines()[-1]

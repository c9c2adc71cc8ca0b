import signal
import subprocess
import sys
from importlib.metadata import version

import click
import pytest
from click.testing import CliRunner

from bellman_core import BadInput, catalogue
from bellman_core.cli.main import bellman
from bellman_core.cli.options import Command


def test_list_has_a_line_for_every_scene_and_problem():
    lines = CliRunner().invoke(bellman, ["list"]).stdout.splitlines()
    described = {line.split()[0] for line in lines if len(line.split()) > 2}
    assert {"rings", "cliff", *catalogue.scenes(), *catalogue.grids()} <= described


def test_a_summary_is_read_without_running_the_scene(tmp_path):
    scene = tmp_path / "scene.py"
    scene.write_text('"""One\nline.\n\nMore."""\nraise SystemExit')
    assert catalogue.summary(catalogue.scene_path(scene)) == "One line."
    with pytest.raises(BadInput, match="did you mean 'rings'"):
        catalogue.scene_path("ring")


def test_version_and_a_misspelt_command():
    assert version("bellman-explainer") in CliRunner().invoke(bellman, ["--version"]).stdout
    result = CliRunner().invoke(bellman, ["slove"])
    assert (result.exit_code, result.stderr.endswith("did you mean 'solve'?\n")) == (2, True)


@pytest.mark.parametrize(
    ("typed", "offered"), [("so", "solve"), ("solve --grid cli", "cliff"), ("solve --sl", "--slip")]
)
def test_shell_completion(typed, offered):
    env = {
        "_BELLMAN_COMPLETE": "bash_complete",
        "COMP_WORDS": f"bellman {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    assert CliRunner().invoke(bellman, env=env).stdout.split() == [f"plain,{offered}"]


def test_quick_commands_import_nothing_slow():
    script = """
import sys
from bellman_core.cli.main import bellman
for line in ("--help", "list", "solve", "solve --grid nowhere", "solve --gamma 2"):
    bellman(line.split(), standalone_mode=False)
print("imported:", *{"manim", "scipy", "gymnasium", "av", "typst"} & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.endswith("\nimported:\n"), done.stderr


@pytest.mark.parametrize(
    ("number", "message"), [(signal.SIGINT, "Interrupted.\n"), (signal.SIGTERM, "Terminated.\n")]
)
def test_a_signal_unwinds_and_says_so(number, message):
    @click.command(cls=Command)
    def interrupted():
        try:
            signal.raise_signal(number)
        finally:
            click.echo("cleaned up")

    before = signal.getsignal(signal.SIGTERM)
    # A suite started in the background inherits an ignored Ctrl-C.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    result = CliRunner().invoke(interrupted)
    signal.signal(signal.SIGINT, inherited)
    assert (result.exit_code, result.stdout, result.stderr) == (
        128 + number,
        "cleaned up\n",
        message,
    )
    assert signal.getsignal(signal.SIGTERM) == before

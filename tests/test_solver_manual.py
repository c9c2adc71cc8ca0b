"""Runs the examples in the pages on problems and on solving."""

import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from bellman_core.cli.main import bellman

DOCS = Path(__file__).parents[1] / "docs"
TEXT = "".join((DOCS / page).read_text(encoding="utf-8") for page in ("problems.md", "solving.md"))
EXAMPLES = re.findall(r"^```(.*?)\n(.*?)^```$", TEXT, re.MULTILINE | re.DOTALL)
READ_BY = {
    "grid": "--grid -",
    "toml": "--grid -",
    "policy": "--policy -",
    "toml policy": "--grid race-car --policy -",
}


def output(line, stdin=None):
    result = CliRunner().invoke(bellman, line.split()[1:], input=stdin)
    assert result.exit_code == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize(("kind", "example"), EXAMPLES, ids=[kind for kind, _ in EXAMPLES])
def test_example(kind, example):
    if kind == "python":
        exec(example, {})
    elif kind == "console":
        command, _, printed = example.removeprefix("$ ").partition("\n")
        assert output(command) == printed
    elif kind == "sh":
        assert all("Walk" in output(line).title() for line in example.splitlines())
    else:
        assert "converged" in output(f"bellman solve {READ_BY[kind]}", example)

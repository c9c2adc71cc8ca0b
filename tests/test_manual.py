"""Runs the examples in the README and the manual, and follows their links."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from bellman_core import catalogue, lecture_script
from bellman_core.cli.main import bellman

ROOT = Path(__file__).parents[1]
PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
EXAMPLES = [
    (path.stem, kind, example)
    for path, text in PAGES.items()
    for kind, example in re.findall(r"^```(.*?)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)
]
COMMANDS = [
    (page, line)
    for page, kind, example in EXAMPLES
    for line in example.splitlines()
    if kind == "sh" and re.match(r"(\./run|bellman) (?!test)|render ", line)
]
READ_BY = {
    "grid": "--grid -",
    "toml": "--grid -",
    "policy": "--policy -",
    "toml policy": "--grid race-car --policy -",
}
TINY = ["--size", "96x54", "--fps", "2"]


def example_in(page, kind):
    return next(example for *place, example in EXAMPLES if place == [page, kind])


@pytest.fixture(autouse=True)
def readers_folder(tmp_path, monkeypatch):
    """The files that the pages tell their reader to save."""
    monkeypatch.chdir(tmp_path)
    Path("my_scene.py").write_text(example_in("writing-a-scene", "python"), encoding="utf-8")
    Path("week4.toml").write_text(example_in("lectures", "toml lecture"), encoding="utf-8")


def output(arguments, stdin=None):
    result = CliRunner().invoke(bellman, arguments, input=stdin)
    assert result.exit_code == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize(
    ("page", "kind", "example"),
    [each for each in EXAMPLES if each[1] not in ("sh", "text")],
    ids=lambda value: value[:16],
)
def test_example(page, kind, example):
    if kind == "python":
        exec(example, {})
    elif kind == "console":
        command, _, printed = example.removeprefix("$ ").partition("\n")
        assert output(command.split()[1:]) == printed
    elif kind == "toml lecture":
        assert "Durchgang {sweep}" in lecture_script("week4.toml")
    else:
        assert "converged" in output(["solve", *READ_BY[kind].split()], example)


@pytest.mark.parametrize(("page", "line"), COMMANDS, ids=lambda value: value[:50])
def test_command(page, line):
    words = shlex.split(line.partition(" > ")[0], comments=True)
    name, *arguments = words if words[0] == "render" else words[1:]
    if name == "lecture" or "--voice" in arguments or page == "gallery":
        # Minutes of film, which other tests draw: here the options need only be the command's.
        with bellman.get_command(None, name).make_context(name, arguments) as context:
            assert context.params.get("scene", "rings") in catalogue.scenes()
    elif name == "render":
        printed = output([name, *arguments, *TINY]).strip()
        assert Path(re.sub(r"^!\[.*\]\((.*)\)$", r"\1", printed)).stat().st_size > 0
    else:
        assert ("Walk" if name == "solve" else "Rings") in output([name, *arguments]).title()


def test_the_example_scene_plays_under_stock_manim():
    command = [sys.executable, "-m", "manim", "--silent", "-s", "-r", "96,54", "my_scene.py"]
    subprocess.run(command, check=True, capture_output=True)
    assert len(list(Path("media").rglob("StartValue*.png"))) == 1


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.stem)
def test_links_lead_somewhere(page):
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (page.parent / file).resolve() if file else page
        assert target.is_file()
        if heading:
            assert re.search(f"^#+ {heading.replace('-', '[ -]')}$", PAGES[target], re.I | re.M)


def test_the_gallery_has_every_scene_within_its_budget():
    gifs = {path.stem: path.stat().st_size for path in ROOT.glob("renders/gallery/*.gif")}
    assert gifs.keys() >= catalogue.scenes().keys()
    assert sum(gifs.values()) <= 10_000_000
    assert gifs["rings"] < 1_000_000

"""The built wheel, and folders that hold files of a Manim user's own."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from PIL import Image

ROOT = Path(__file__).parents[1]
PLACES = {
    "bellman_core": "bellman_core",
    "scenes": "bellman_core/scenes",
    "grids": "bellman_core/grids",
}


def python(*arguments, cwd, **env):
    done = subprocess.run(
        [sys.executable, *arguments], cwd=cwd, env=os.environ | env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    """The wheel, built from a copy of the source."""
    source, site = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    for name in PLACES:
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    python("-m", "build", "--wheel", cwd=source)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        wheel.extractall(site)
    return source, site


def test_the_wheel_holds_every_file_under_one_name(unpacked):
    source, site = unpacked
    wanted = {
        f"{place}/{path.relative_to(source / name).as_posix()}"
        for name, place in PLACES.items()
        for path in (source / name).rglob("*.*")
    }
    held = {path.relative_to(site).as_posix() for path in site.rglob("*.*")}
    assert {name for name in held if ".dist-info" not in name} == wanted
    needed = (
        "scenes/rings.py",
        "grids/3x3.toml",
        "lectures/bellman.toml",
        "film/classroom/page.html",
    )
    assert {f"bellman_core/{name}" for name in needed} <= held


def test_the_wheel_draws_beside_a_users_scenes_and_a_broken_manim_cfg(unpacked, tmp_path):
    _, site = unpacked
    (tmp_path / "manim.cfg").write_text("no section")
    (tmp_path / "scenes.py").write_text("raise SystemExit(9)")
    (tmp_path / "grids").mkdir()
    script = """
from bellman_core import catalogue, render
print(catalogue.scene_path("rings"))
print(render("3x3", gamma=0.5, at="sweep-1", size="160x90"))
"""
    scene, still = python("-c", script, cwd=tmp_path, PYTHONPATH=str(site))
    assert Path(scene).is_relative_to(site)
    assert Image.open(tmp_path / still).size == (160, 90)


def test_a_manim_cfg_is_kept_for_the_callers_own_use(tmp_path):
    (tmp_path / "manim.cfg").write_text("[CLI]\nbackground_color = #FF0000\nframe_rate = 7")
    (tmp_path / "blank.py").write_text("import manim\nclass Blank(manim.Scene): pass")
    script = """
from bellman_core import render
render(output="a.png", scene="blank.py", size="16x16")
from manim import config
print(config.background_color.to_hex(), int(config.frame_rate))
"""
    assert python("-c", script, cwd=tmp_path) == ["#FF0000 7"]
    assert Image.open(tmp_path / "a.png").getpixel((0, 0)) == (0, 0, 0)

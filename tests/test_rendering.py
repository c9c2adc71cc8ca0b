import base64
import os
import pickle
import re
import wave
from pathlib import Path

import av
import numpy as np
import pptx
import pypdf
import pytest
from PIL import Image

from bellman_core import BadInput, parse, render, solve
from bellman_core.explain.direction import Variation
from bellman_core.render_options import checked
from bellman_core.rendering import plan

DOT = """
from manim import *
config.background_color = "#102030"
config.pixel_width = 50
class One(Scene):
    description = 'a "dot" <script> ]'
    def construct(self):
        self.add(Dot())
"""


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_typed_text_and_python_values_mean_the_same():
    typed = {"step-reward": "-1/4", "size": "64x36", "legs": "2, 3", "from": "a", "at": "1.5s"}
    typed |= {"no-captions": True, "max-size": "0.5MB", "vary": "step-reward=-1..0"}
    values = {"step_reward": -0.25, "size": (64, 36), "legs": (2, 3), "from_": "a", "at": 1.5}
    values |= {"captions": False, "max_size": 500_000}
    values |= {"vary": Variation("step_reward", (-1, 0), is_range=True)}
    assert checked(typed) == checked(values) == values


@pytest.mark.parametrize(
    ("options", "output", "message"),
    [
        ({"gama": 1}, None, "did you mean 'gamma'"),
        ({"speed": "nan"}, None, "--speed"),
        ({"speed": 0}, None, "--speed"),
        ({"vary": "grid=3x3,260x260"}, None, "--vary.*states to draw"),
        ({"voice": True}, "a.gif", "--voice goes with mp4"),
        ({"size": "100000x100000"}, None, "--size.*4,096"),
        ({"size": "641x360"}, None, "--size.*even"),
        ({"grid": "251x251"}, None, "--grid.*to draw.*62,500"),
        ({"fps": 1000}, None, "--fps"),
        ({"fps": 60}, "a.gif", "--fps.*50"),
        ({"vary": "gamma=0.5,2"}, None, "--vary gamma"),
        ({"vary": "gamma"}, None, "--vary"),
        ({"at": "walk"}, "a.mp4", "--at goes with png or svg"),
        ({"at": "-1s"}, None, "--at"),
        ({"max_size": "1MB"}, "a.mp4", "--max-size goes with gif or webp"),
        ({"max_size": "big"}, None, "--max-size"),
        ({"storyboard": True}, "a.svg", "--storyboard"),
        ({"format": "gif"}, "a.mp4", "--format"),
        ({}, "a.avi", "-o"),
        ({"scene": "ring"}, None, "did you mean 'rings'"),
    ],
)
def test_bad_options_are_named(options, output, message):
    with pytest.raises(BadInput, match=message):
        plan(options, output)


def test_different_settings_never_share_a_default_name():
    for folder in "ab":
        Path(folder).mkdir()
        Path(folder, "3x3.txt").write_text("S 1")
    grids = ["3x3", "a/3x3.txt", "b/3x3.txt", parse("S 1", "3x3"), parse("S 2", "3x3")]
    others = {
        "step_reward": [0.1, -0.1, 0.1000000001],
        "title": ["a b", "a-b", "A b", "é" * 200, "é" * 199],
        "vary": ["slip=0,0.5", "slip=0..0.5"],
        "legs": ["1,2", "1,-2"],
        "state": ["1,2", "1-2"],
        "size": ["64x36"],
        "captions": [False],
        "theme": ["light"],
    }
    jobs = [
        plan({key: each}) for key, values in {"grid": grids, **others}.items() for each in values
    ]
    jobs += [plan({}, trace=solve("3x3", gamma=gamma)) for gamma in (0.5, 0.6)]
    names = [job.output.name for job in jobs]
    assert len({name.lower() for name in names}) == len(names)
    assert max(len(name.encode()) for name in names) < 255
    assert plan({}, trace=solve("3x3", gamma=0.6)).output.name == names[-1]
    assert plan({"gamma": "1/2", "grid": "3x3"}).output == Path("renders/rings-3x3-gamma0.5.mp4")


def test_a_trace_draws_as_its_problem_does():
    options = {"size": "320x180", "at": "sweep-2"}
    solved = render(solve("3x3", gamma=0.5), **options)
    assert Path(solved).read_bytes() == Path(render("3x3", gamma=0.5, **options)).read_bytes()
    assert Path(solved).read_bytes() != Path(render("3x3", **options)).read_bytes()
    with pytest.raises(BadInput, match="--gamma"):
        render(solve("3x3"), gamma=0.5)


def test_a_shot_can_be_sent_to_another_process():
    shot = pickle.loads(pickle.dumps(plan({"grid": "4x3", "theme": "light"}).shot))
    assert shot.scene.direction.solve.problem().name == "4x3"


def test_a_users_scene_appears_inline_and_its_text_stays_text():
    Path("dot.py").write_text(DOT)
    film = render(output="my dot.png", scene="dot.py", size=(64, 36))
    assert sorted(os.listdir()) == ["dot.py", "my dot.png"]  # noqa: PTH208
    assert Image.open(film).size == (64, 36)
    assert Image.open(film).getpixel((0, 0)) == (0x10, 0x20, 0x30)
    inline = re.search(r'base64,([^"]+)"', film._repr_html_())[1]
    assert base64.b64decode(inline) == film.path.read_bytes()
    assert 'alt="a &quot;dot&quot; &lt;script&gt; ]"' in film.embed("html")
    assert film.embed("md") == r'![a "dot" \<script\> \]](my%20dot.png)'
    assert film.embed("rst").startswith(".. image:: my%20dot.png\n   :alt: a ")


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (DOT, {"gamma": 0.5}, "--gamma.*plain Manim scene"),
        (DOT + "        oops\n", {}, r"dot\.py, line 9: NameError"),
        (DOT + "        open('missing')\n", {}, r"dot\.py, line 9: FileNotFoundError"),
        ("def (", {}, r"dot\.py, line 1"),
        ("", {}, "no Scene"),
        (DOT + "class Two(Scene): pass", {}, r"write dot\.py:One"),
        (DOT, {"scene": "dot.py:On"}, "did you mean 'One'"),
    ],
)
def test_faults_in_a_users_scene_take_one_line(source, options, message):
    Path("dot.py").write_text(source)
    with pytest.raises(BadInput, match=message):
        render(**{"scene": "dot.py", "size": "64x36", **options})
    assert list(Path().iterdir()) == [Path("dot.py")]


SHORT = {"from_": "sweep-4", "to": "sweep-5", "size": "160x90", "fps": 5}


def test_one_scene_as_a_deck_and_a_handout():
    slides = pptx.Presentation(str(render("3x3", "a.pptx", **SHORT))).slides
    pages = pypdf.PdfReader(render("3x3", "a.pdf", **SHORT).path).pages
    assert len(slides) == len(pages) == 2
    assert "changes nothing" in slides[1].notes_slide.notes_text_frame.text
    assert "changes nothing" in pages[1].extract_text()


def test_recordings_stretch_a_scene_and_move_its_captions_to_a_track():
    Path("takes").mkdir()
    for beat in ("sweep-4", "sweep-5"):
        with wave.open(f"takes/{beat}.wav", "w") as take:
            take.setparams((1, 2, 8000, 0, "NONE", ""))
            take.writeframes((8000 * np.sin(np.arange(7 * 8000) / 4)).astype("<i2").tobytes())
    film = render("3x3", "a.mp4", voice="takes", **SHORT)
    assert all(beat.frames > 7 * 5 for beat in film.beats)
    with av.open(str(film)) as file:
        assert {stream.type for stream in file.streams} == {"video", "audio", "subtitle"}

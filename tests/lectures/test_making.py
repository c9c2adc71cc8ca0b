"""Real lectures, tiny in size and rate, decoded again."""

import re
import subprocess
import sys
import tomllib
import wave
from pathlib import Path

import av
import numpy as np
import pytest
import srt
from pypdf import PdfReader

from bellman_core import BadInput, catalogue, lecture, lecture_script
from bellman_core.film.cache import Cache
from bellman_core.film.narration.voice import LEAD_IN
from bellman_core.film.renderer import rehearse
from bellman_core.film.video import write_mp4
from bellman_core.lectures.crew import Crew
from bellman_core.lectures.outline import BUILT_IN, read_outline
from bellman_core.lectures.reels import reels_of
from bellman_core.rendering import plan

TITLE = '<script> #read("x") --> {0}'
WORDS = r"<b>Größe</b> {\an8} $ =1+1"
WEEK = f"""
title = "Week 4"
size = "160x90"
fps = 5
[[chapter]]
grid = "line.txt"
title = '{TITLE}'
intro = "Hello."
skip = ["walk"]
[chapter.captions]
world = '{WORDS}'
sweep = "Durchgang {{sweep}}."
[[chapter]]
scene = "history"
"""


def frames(path):
    with av.open(str(path)) as file:
        return [(frame.time, frame.to_ndarray().tobytes()) for frame in file.decode(video=0)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    (folder / "line.txt").write_text("S . +1")
    (folder / "week.toml").write_text(WEEK, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def film(folder):
    return lecture(folder / "week.toml", folder / "week.mp4")


@pytest.fixture
def tasks(film, monkeypatch):
    """The names of the tasks that workers are given, once `film` is in the cache."""
    given, run = [], Crew.run

    def noting(crew, tasks, progress):
        given.extend(task.func.__name__ for task in tasks)
        return run(crew, tasks, progress)

    monkeypatch.setattr(Crew, "run", noting)
    return given


def edited(folder, text):
    (folder / "edited.toml").write_text(text, encoding="utf-8")
    return folder / "edited.toml"


def test_the_film_is_its_scenes_end_to_end(film, tmp_path):
    times, pictures = zip(*frames(film), strict=True)
    assert times == pytest.approx(np.arange(film.timeline.frames) / 5)
    write_mp4(plan({"scene": "history", "size": "160x90", "fps": 5}).shot, tmp_path / "h.mp4")
    alone = frames(tmp_path / "h.mp4")
    assert list(pictures[-len(alone) :]) == [picture for _, picture in alone]
    names = [beat.name for beat in film.beats]
    assert names[:3] == ["lecture", "card-1", "world"] and "walk" not in names


def test_marks_subtitles_and_side_files_agree(film, folder):
    said = [(beat.start / 5, beat.caption) for beat in film.beats if beat.caption]
    assert {WORDS, "Durchgang 2."} <= {words for _, words in said}
    second = next(beat.start / 5 for beat in film.beats if beat.name == "bellman")
    with av.open(str(film)) as file:
        marks = [
            (float(c["start"] * c["time_base"]), c["metadata"]["title"]) for c in file.chapters()
        ]
        assert marks == [(0, TITLE), (second, "History")] and file.metadata["title"] == "Week 4"
        track = file.streams.subtitles[0]
        assert not track.disposition & av.stream.Disposition.default  # the picture has them
        samples = [(p.pts * p.time_base, bytes(p)[2:]) for p in file.demux(track) if p.size > 2]
    assert [(float(at), words.decode().replace("\n", " ")) for at, words in samples] == said
    beside = srt.parse((folder / "week.srt").read_text(encoding="utf-8"))
    assert [cue.start.total_seconds() for cue in beside] == [at for at, _ in said]
    assert (folder / "week.vtt").read_text(encoding="utf-8").count("-->") == len(said)
    transcript = (folder / "week.transcript.txt").read_text(encoding="utf-8")
    assert f"0:00 {TITLE}\n0:{int(second)} History" in transcript and WORDS in transcript


def test_a_cached_lecture_needs_no_manim_and_no_worker(film, folder, tmp_path):
    code = (
        "import subprocess, sys, bellman_core; subprocess.Popen = None;"
        "bellman_core.lecture(*sys.argv[1:]); assert 'manim' not in sys.modules"
    )
    subprocess.run(
        [sys.executable, "-c", code, folder / "week.toml", tmp_path / "a.mp4"], check=True
    )
    assert (tmp_path / "a.mp4").read_bytes() == film.path.read_bytes()


def test_one_edit_draws_one_reel_and_equals_a_render_from_nothing(film, folder, tasks, tmp_path):
    file = edited(folder, WEEK.replace("Durchgang", "Runde"))
    quick = lecture(file, tmp_path / "quick.mp4")
    assert tasks == ["rehearse_reel", "draw_reel"]
    assert frames(quick) == frames(lecture(file, tmp_path / "new.mp4", cache=False)) != frames(film)
    assert tasks.count("draw_reel") == 4


def test_the_script_is_the_same_film_with_every_caption(film, folder, tasks, tmp_path):
    script = lecture_script(folder / "week.toml")
    first, second = (chapter["captions"] for chapter in tomllib.loads(script)["chapter"])
    assert first["world"] == WORDS and list(second) == ["bellman", "backward", "book"]
    assert "# {year} = 1957\nbook = " in script
    assert lecture(edited(folder, script), tmp_path / "a.mp4").beats == film.beats
    assert "draw_reel" not in tasks


def test_a_damaged_entry_is_drawn_again(film, folder, tasks, tmp_path):
    lecture(folder / "week.toml", tmp_path / "a.mp4")
    newest = max(Cache().folder.glob("*/*.mp4"), key=lambda file: file.parent.stat().st_mtime_ns)
    newest.write_bytes(newest.read_bytes()[:-100])
    assert frames(lecture(folder / "week.toml", tmp_path / "a.mp4")) == frames(film)
    assert tasks == ["draw_reel"]


@pytest.mark.parametrize(
    "last_lines, message",
    [
        ("skip = ['boook']", "there is no beat 'boook'; did you mean 'book'"),
        ("captions.book = '{yaer}'", "no placeholder {yaer}"),
        ("captions.book = '\U0010fffd'", "cannot draw"),
    ],
)
def test_the_last_chapter_is_checked_before_the_first_is_drawn(folder, tasks, last_lines, message):
    file = edited(folder, WEEK.replace("Hello", "Changed") + last_lines)
    with pytest.raises(BadInput, match=f"chapter 2: .*{re.escape(message)}"):
        lecture(file, folder / "new" / "a.mp4")
    assert "draw_reel" not in tasks and not (folder / "new").exists()


def test_a_scene_edited_while_it_is_drawn_is_not_cached_as_the_old_one(tmp_path):
    source = "from manim import *\nclass S(Scene):\n  def construct(self): self.wait({})"
    scene, file = tmp_path / "s.py", edited(tmp_path, "size = '64x36'\n[[chapter]]\nscene = 's.py'")
    scene.write_text(source.format(1))
    edit = lambda *_: scene.write_text(source.format(2))  # noqa: E731
    during = lecture(file, tmp_path / "a.mp4", allow_code=True, progress=edit)
    scene.write_text(source.format(1))
    after = lecture(file, tmp_path / "a.mp4", allow_code=True)
    assert (during.timeline.seconds, after.timeline.seconds) == (2, 1)


def test_no_side_file_overwrites_an_input(tmp_path):
    (tmp_path / "a.transcript.txt").write_text("S +1")
    with pytest.raises(BadInput, match=r"a\.transcript\.txt is an input"):
        lecture(edited(tmp_path, "[[chapter]]\ngrid = 'a.transcript.txt'"), tmp_path / "a.mp4")
    assert (tmp_path / "a.transcript.txt").read_text() == "S +1"


def test_default_names_tell_files_and_settings_apart(film, folder, tmp_path, monkeypatch):
    monkeypatch.setattr("bellman_core.lectures.making.write_lecture", lambda *_: film.timeline)
    made = [lecture(edited(each, "[[chapter]]")) for each in (folder, tmp_path)]
    made += [lecture(**each) for each in ({}, {"fps": 5}, {"voice": True}, {"captions": False})]
    assert len({each.path for each in made}) == 6 and made[2].path == Path("renders/lecture.mp4")


def test_a_handout_has_a_page_for_each_beat(film, folder, tmp_path):
    handout = lecture(folder / "week.toml", tmp_path / "a.pdf")
    assert len(PdfReader(handout.path).pages) == len(film.beats)
    assert list(tmp_path.iterdir()) == [handout.path]


def test_recordings_stretch_their_beats_and_start_on_time(tmp_path):
    tone = (8000 * np.sin(np.arange(6 * 8000) / 3)).astype("<i2").tobytes()
    for name in ("01-bellman", "02-card-1", "02-bellman"):
        with wave.open(str(tmp_path / f"{name}.wav"), "wb") as file:
            file.setparams((1, 2, 8000, 0, "NONE", ""))
            file.writeframes(tone)
    chapter = "[[chapter]]\nscene = 'history'\nto = 'bellman'\n"
    file = edited(tmp_path, f"size = '160x90'\nfps = 5\n{chapter}{chapter}intro = 'Again.'")
    film = lecture(file, tmp_path / "a.mp4", voice=tmp_path)
    with av.open(str(film)) as video:
        assert video.streams.subtitles[0].disposition & av.stream.Disposition.default
        sound = np.concatenate([frame.to_ndarray()[0] for frame in video.decode(audio=0)])
    loud = np.flatnonzero(abs(sound) > 0.02) / 48_000
    onsets = loud[np.diff(loud, prepend=-1) > 0.3]
    assert onsets == pytest.approx([beat.start / 5 + LEAD_IN for beat in film.beats], abs=0.04)


def test_the_built_in_lecture_is_sound_and_lasts_8_to_12_minutes():
    outline = read_outline(BUILT_IN, {}, allow_code=False)
    assert 8 < sum(rehearse(reel.job.shot).seconds for reel in reels_of(outline)) / 60 < 12
    assert outline.chapters[0].job.production.path == catalogue.scene_path("history")

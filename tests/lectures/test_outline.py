import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from bellman_core import BadInput
from bellman_core.cli.main import bellman
from bellman_core.film.shot import QUALITIES, Picture
from bellman_core.lectures.outline import read_outline
from bellman_core.lectures.reels import reels_of

ONE = "[[chapter]]\n"


def read(folder, text, allow_code=False, **overrides):
    (folder / "week.toml").write_bytes(text.encode())
    return read_outline(folder / "week.toml", overrides, allow_code)


def keys(folder, text):
    return [reel.key for reel in reels_of(read(folder, text, allow_code=True))]


@pytest.mark.parametrize(
    "text, message",
    [
        ("", "needs chapters"),
        ("[chapter]\nscene = 'rings'", "[[chapter]]"),
        ("titel = 'x'\n" + ONE, "did you mean 'title'"),
        ("fps = 0\n" + ONE, "week.toml: --fps"),
        (ONE * 101, "over the limit of 100"),
        (ONE + ONE + "gama = 1", "chapter 2: unknown key 'gama'; did you mean 'gamma'"),
        (ONE + "gamma = nan", "chapter 1: --gamma"),
        (ONE + "gamma = 0,9", "decimal comma"),
        (ONE + "step_reward = 1\nstep-reward = 2", "twice"),
        (ONE + "scene = 'ring'", "did you mean 'rings'"),
        (ONE + "grid = 'nowhere.txt'", "nowhere.txt"),
        (ONE + "grid = '-'", "standard input"),
        (ONE + "grid = 3", "--grid"),
        (ONE + "fps = 10", "above the first"),
        (ONE + "voice = 'x'", "command line"),
        (ONE + "at = 'walk'", "not for a chapter"),
        (ONE + "skip = [1]", "skip: must be text"),
        (ONE + "card = false\nintro = 'x'", "card = false"),
        (ONE + "[chapter.captions]\ngamma = 0.5", "go above [chapter.captions]"),
    ],
)
def test_a_faulty_file_is_refused_by_place(tmp_path, text, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        read(tmp_path, text)


def test_a_file_saved_on_windows_or_from_a_chat_is_the_same_lecture(tmp_path):
    text = "title = 'é'\n" + ONE + "title = 'x'\nstep_reward = -1\n"
    habits = "\ufeff```toml\n" + text.replace("step_", "step-") + "```\n"
    assert keys(tmp_path, habits.replace("\n", "\r\n")) == keys(tmp_path, text)


def test_paths_are_relative_to_the_file_and_never_to_the_caller(tmp_path, monkeypatch):
    (tmp_path / "course").mkdir()
    (tmp_path / "course" / "mine.txt").write_text("S +1")
    for decoy in ("mine.txt", "3x3"):
        (tmp_path / decoy).write_text("S . . +1")
    monkeypatch.chdir(tmp_path)
    outline = read(Path("course"), f"{ONE}grid = 'mine.txt'\n{ONE}grid = '3x3'")
    problems = [chapter.job.production.direction.solve.grid for chapter in outline.chapters]
    assert [len(problem.mdp.states) for problem in problems] == [2, 8]
    assert tmp_path / "course" / "mine.txt" in outline.inputs and Path.cwd() == tmp_path


def test_settings_reach_every_chapter(tmp_path):
    text = f"theme = 'light'\nspeed = 2\nsize = '64x36'\n{ONE}{ONE}theme = 'dark'\nspeed = 1.5"
    outline = read(tmp_path, text, fps=5)
    told = [chapter.job.production.direction for chapter in outline.chapters]
    assert [(each.theme, each.speed) for each in told] == [("light", 2), ("dark", 3)]
    assert outline.picture == Picture(64, 36, 5)
    assert read(tmp_path, text, quality="l").picture == QUALITIES["l"]


@pytest.mark.parametrize("scene", ["mine.py", "mine.py:Mine", "./mine.py/"])
@pytest.mark.parametrize("flags", [["-o", "a.mp4"], ["--script"]])
def test_a_strangers_code_is_not_run(tmp_path, monkeypatch, scene, flags):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    Path("week.toml").write_text(f"{ONE}scene = '{scene}'")
    result = CliRunner().invoke(bellman, ["lecture", "week.toml", *flags])
    assert result.exit_code == 2 and "--allow-code" in result.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["mine.py", "week.toml"]


@pytest.mark.parametrize("changed", ["g.txt", "p.txt", "other.txt", "s.py", "kit/a.py", "logo.png"])
def test_the_key_follows_each_file_that_a_chapter_reads(tmp_path, changed):
    (tmp_path / "kit").mkdir()
    files = {"g.txt": "S +1", "p.txt": "> .", "other.txt": "S . +1", "kit/a.py": "x = 'logo'"}
    for name, text in {**files, "s.py": "from kit import a", "logo.png": ""}.items():
        (tmp_path / name).write_text(text)
    text = f"{ONE}scene = 's.py'\ngrid = 'g.txt'\npolicy = 'p.txt'\nvary = 'grid=other.txt'\n{ONE}"
    before = keys(tmp_path, text)
    with (tmp_path / changed).open("a") as file:
        file.write("\n")
    after = keys(tmp_path, text)
    assert before[0] != after[0] and before[1] == after[1]


def test_no_two_settings_share_a_key(tmp_path):
    tops = ["", "fps = 5", "size = '64x36'", "theme = 'light'", "speed = 2", "no_captions = true"]
    own = ["gamma = 0.5", "skip = 'walk'", "to = 'policy'", "title = 'x'", "scene = 'dial'"]
    texts = [f"{top}\n{ONE}" for top in tops] + [ONE + line for line in own]
    assert len({keys(tmp_path, text)[-1] for text in texts}) == len(texts)

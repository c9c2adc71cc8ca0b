import os
import pickle
import subprocess
import sys
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from classroom import heard, lufs, true_peak, write_tone
from filming import SMALL, Story
from manim import Scene

from bellman_core.errors import BadInput, BellmanError
from bellman_core.film.audio import RATE, add_audio, read_sound
from bellman_core.film.cache import FOLDER_VARIABLE
from bellman_core.film.narration.piper_voice import Speaker, download
from bellman_core.film.narration.voice import (
    DEFAULT_VOICE,
    LEAD_IN,
    TAIL,
    Narrator,
    narrated,
    sounds,
)
from bellman_core.film.renderer import rehearse
from bellman_core.film.shot import Shot
from bellman_core.film.timeline import Beat, Timeline
from bellman_core.film.video import write_mp4

CAPTIONS = {
    "enter": "Sweep 3: the ring moves out a step, and γ shrinks it to 0.729.",
    "change": "Nothing changes. Why?",
    "leave": "The gap is the Bellman error δ: −0.350.",
}


class Told(Scene):
    def construct(self):
        for name, caption in CAPTIONS.items():
            self.next_section(name)
            self.add_subcaption(caption)
            self.wait(0.5)


@pytest.fixture(scope="module")
def model():
    try:
        return download(DEFAULT_VOICE)
    except BadInput:
        raise
    except BellmanError as error:
        pytest.skip(str(error))


def said(caption):
    return Beat("any", 0, 1, caption)


def test_the_real_voice_fits_its_beats_at_the_right_loudness(model, tmp_path):
    narrator, path = Narrator(""), tmp_path / "film.mp4"
    timeline = write_mp4(narrated(Shot(Told, SMALL), narrator), path)
    add_audio(path, sounds(timeline, narrator))
    track = heard(path)
    assert lufs(track) == pytest.approx(-16, abs=0.3)
    assert true_peak(track) < -1
    for beat in timeline.beats:
        part = track[0, beat.start * RATE // SMALL.fps : beat.end * RATE // SMALL.fps]
        voiced = np.flatnonzero(abs(part) > 0.02) / RATE
        assert LEAD_IN <= voiced[0] < LEAD_IN + 0.3
        assert TAIL <= len(part) / RATE - voiced[-1] < TAIL + 0.5


def test_the_same_words_sound_the_same_from_nothing(model, tmp_path, monkeypatch):
    first = Narrator(None).clip(said("Worth 0.5."))
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    again = pickle.loads(pickle.dumps(Narrator(model.parent))).clip(said("Worth 0.5."))
    assert first.path != again.path
    assert first.path.read_bytes() == again.path.read_bytes()


def test_words_are_spoken_once_and_silence_not_at_all(model, monkeypatch):
    narrator = Narrator(model)
    clip = narrator.clip(said("Up."))
    monkeypatch.delattr(Speaker, "say")
    assert narrator.clip(Beat("other", 9, 9, "Up."), chapter=4) == clip
    assert narrator.clip(said("")) is narrator.clip(said(" ... ")) is None


def test_a_faulty_voice_is_named(model, tmp_path):
    (tmp_path / "mine.onnx").write_bytes(b"cut short")
    with pytest.raises(BadInput, match=r"cannot read .*mine\.onnx\.json"):
        Narrator(tmp_path)
    (tmp_path / "mine.onnx.json").write_text("{}")
    with pytest.raises(BadInput, match="not a Piper voice's settings"):
        Narrator(tmp_path)
    (tmp_path / "mine.onnx.json").write_bytes(model.with_suffix(".onnx.json").read_bytes())
    assert Narrator(tmp_path).fingerprint != Narrator(model).fingerprint
    with pytest.raises(BadInput, match="damaged"):
        Narrator(tmp_path).clip(said("Up."))
    with pytest.raises(BadInput, match="no file or folder"):
        Narrator(tmp_path / "absent")


def last_error(code, **environment):
    code += "\nfrom bellman_core.film.narration.voice import Narrator\nNarrator(None)"
    command = [sys.executable, "-c", code]
    result = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    return result.stderr.splitlines()[-1]


def test_without_the_extra_the_error_is_the_install_command():
    assert 'pip install ".[voice]"' in last_error("import sys; sys.modules['piper'] = None")


def test_a_failed_download_is_one_line_and_leaves_no_voice(tmp_path):
    class Refusing(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_error(403)

        do_GET = do_HEAD

    with HTTPServer(("127.0.0.1", 0), Refusing) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        places = {"HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "no_proxy": "127.0.0.1"}
        error = last_error("", HF_ENDPOINT=f"http://127.0.0.1:{hub.server_port}", **places)
        hub.shutdown()
    assert f"BellmanError: --voice: cannot download {DEFAULT_VOICE}" in error
    assert not list(tmp_path.rglob("*.onnx*"))


def test_recordings_of_any_level_come_out_alike_and_only_lengthen_beats(tmp_path):
    write_tone(tmp_path / "Enter.WAV", 300, 1, level=0.01)
    write_tone(tmp_path / "leave.wav", 2000, 2, level=0.9, rate=16_000)
    (tmp_path / "._leave.wav").write_bytes(b"left by macOS")
    narrator, shot = Narrator(tmp_path), Shot(Story, SMALL)
    timeline = rehearse(narrated(shot, narrator))
    assert [beat.frames for beat in timeline.beats] == [42, 36, 27]
    placed = sounds(timeline, narrator)
    assert [each.seconds for each in placed] == pytest.approx([LEAD_IN, 7.8 + LEAD_IN])
    for each in placed:
        track = np.pad(read_sound(each.path), ((0, 0), (RATE, RATE)))
        assert lufs(track) == pytest.approx(-16, abs=0.3)
    longer = narrated(replace(shot, min_seconds=lambda beat: 5), narrator)
    assert [beat.frames for beat in rehearse(longer).beats] == [50, 50, 50]


def test_no_drift_by_the_last_minute(tmp_path):
    write_tone(tmp_path / "any.wav", 500, 0.3)
    beats = tuple(Beat("any", start, 1001, "Up.") for start in range(0, 18_018, 1001))
    assert sounds(Timeline(30, beats), Narrator(tmp_path))[-1].seconds == 17_017 / 30 + LEAD_IN


def test_every_missing_recording_is_listed_before_drawing(tmp_path):
    write_tone(tmp_path / "03-change.wav", 500, 0.3)
    with pytest.raises(BadInput, match=r"lacks 03-enter\.wav, 03-leave\.wav"):
        narrated(Shot(Told, SMALL), Narrator(tmp_path), chapter=3)


def test_a_new_take_changes_the_fingerprint_and_the_clip(tmp_path):
    write_tone(tmp_path / "any.wav", 500, 0.5)
    before = Narrator(tmp_path)
    assert before.clip(said("Up.")).seconds == pytest.approx(0.5, abs=0.01)
    assert before.fingerprint == Narrator(tmp_path).fingerprint
    write_tone(tmp_path / "any.wav", 500, 0.8)
    assert before.fingerprint != Narrator(tmp_path).fingerprint
    assert Narrator(tmp_path).clip(said("Up.")).seconds == pytest.approx(0.8, abs=0.01)


def test_a_faulty_recording_is_named(tmp_path):
    write_tone(tmp_path / "any.wav", 500, 0.5, level=0)
    with pytest.raises(BadInput, match=r"any\.wav is silent"):
        Narrator(tmp_path).clip(said("Up."))
    write_tone(tmp_path / "any.wav", 500, 301, rate=2000)
    with pytest.raises(BadInput, match="over 5 minutes"):
        Narrator(tmp_path).clip(said("Up."))
    (tmp_path / "any.mp3").write_text("not sound")
    with pytest.raises(BadInput, match="same beat"):
        Narrator(tmp_path)
    (tmp_path / "any.wav").unlink()
    with pytest.raises(BadInput, match=r"any\.mp3: no sound"):
        Narrator(tmp_path).clip(said("Up."))

import html

import av
import pytest
import srt

from bellman_core.film.programme import Chapter, Programme
from bellman_core.film.subtitles import Cue, as_srt, as_transcript, as_webvtt, cues
from bellman_core.film.timeline import Beat, Timeline

AWKWARD = ['#read("x") $ {0} =1+1', "<script> <b>a</b> &amp; x < 1 --> y", r"{\an8} a\Nb 日本"]
TIMING = "00:00:09,000 --> 00:00:10,000"


def test_cues_follow_the_frames_and_pass_over_silent_beats():
    beats = Beat("a", 0, 10, "one\n\ntwo\x00"), Beat("b", 10, 10), Beat("c", 20, 108_000, "three")
    assert cues(Timeline(30, beats), str.split) == [
        Cue(0, 333, "one\ntwo"),
        Cue(667, 3_600_667, "three"),
    ]


@pytest.mark.parametrize("suffix, write", [("srt", as_srt), ("vtt", as_webvtt)])
@pytest.mark.parametrize("words", [*AWKWARD, f"2\n{TIMING}"])
def test_a_player_finds_one_cue_and_no_markup(tmp_path, suffix, write, words):
    path = tmp_path / f"a.{suffix}"
    path.write_text(write([Cue(1500, 3_661_001, words)]), encoding="utf-8")
    with av.open(path) as file:
        (packet,) = (each for each in file.demux() if each.size)
        times = [each * packet.time_base * 1000 for each in (packet.pts, packet.duration)]
        assert times == [1500, 3_659_501]
        if suffix == "vtt":
            payload = bytes(packet).decode()
            assert "<" not in payload and html.unescape(payload) == words
        else:
            shown = packet.decode()[0].ass.decode().split(",", 8)[8]
            assert shown.replace(r"\N", "\n").replace("\u2060", "") == words


def test_ordinary_text_reaches_srt_untouched():
    words = "γ < 1, a --> b, {0} & 2 < 3"
    assert [each.content for each in srt.parse(as_srt([Cue(0, 1, words)]))] == [words]


def test_the_transcript_lists_times_then_words(tmp_path):
    beats = Beat("a", 0, 610, "First."), Beat("b", 610, 5), Beat("c", 615, 5, AWKWARD[1])
    marks = Chapter("One\n0:05 Two", 0), Chapter("Two", 610)
    text = as_transcript(Programme(tmp_path, Timeline(10, beats), "T", marks))
    assert text.split("\n\n") == [
        "T",
        "0:00 One 0:05 Two\n1:01 Two",
        "0:00 One 0:05 Two\nFirst.",
        f"1:01 Two\n{AWKWARD[1]}\n",
    ]

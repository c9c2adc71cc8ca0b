import io

import av
import numpy as np
from classroom import BEATS, PITCHES, frame_shown, heard, programme

from bellman_core.film.classroom.steps import clips, steps


def test_each_step_holds_its_beats_last_frame(tmp_path):
    found = list(steps(programme(tmp_path)))
    assert [frame_shown(step.held) for step in found] == [beat.end - 1 for beat in BEATS]
    assert [step.opens_chapter for step in found] == [True, False, True]
    assert found[1].chapter == found[0].chapter != found[2].chapter


def test_clips_are_the_films_own_packets_cut_at_the_beats(tmp_path):
    def packets(file):
        with av.open(file) as film:
            return [(each.pts, bytes(each)) for each in film.demux(video=0) if each.size]

    film = programme(tmp_path)
    whole = [data for _, data in packets(film.video)]
    for beat, clip in zip(BEATS, clips(film), strict=True):
        times, data = zip(*packets(io.BytesIO(clip)), strict=True)
        assert times[0] == 0
        assert list(data) == whole[beat.start : beat.end]


def test_each_clip_keeps_its_own_sound_in_place(tmp_path):
    for pitch, clip in zip(PITCHES, clips(programme(tmp_path)), strict=True):
        sound = heard(io.BytesIO(clip))[0]
        assert abs(abs(np.fft.rfft(sound, 48_000)).argmax() - pitch) < 5
        assert abs(np.flatnonzero(abs(sound) > 0.05)[0] / 48_000 - 0.1) < 0.02

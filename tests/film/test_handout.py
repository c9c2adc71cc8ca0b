from dataclasses import replace

import pytest
from classroom import BEATS, frame_shown, programme
from pypdf import PdfReader

from bellman_core.errors import BadInput
from bellman_core.film.classroom.handout import write_handout


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    return programme(tmp_path_factory.mktemp("film"), sound=False)


def captioned(film, caption):
    beats = (replace(BEATS[0], caption=caption), *BEATS[1:])
    return replace(film, timeline=replace(film.timeline, beats=beats))


def test_a_page_for_each_beat_with_its_held_frame_and_its_caption_as_typed(film, tmp_path):
    write_handout(film, tmp_path / "x.pdf")
    handout = PdfReader(tmp_path / "x.pdf")
    for beat, page in zip(BEATS, handout.pages, strict=True):
        assert [frame_shown(each.image) for each in page.images] == [beat.end - 1]
        assert "".join(page.extract_text().split()).endswith("".join(beat.caption.split()))
    assert handout.metadata.title == film.title
    marks = [(each.title, handout.get_destination_page_number(each)) for each in handout.outline]
    assert marks == [(film.chapters[0].title, 0), (film.chapters[1].title, 2)]


def test_a_long_caption_stays_on_its_page(film, tmp_path):
    write_handout(captioned(film, "value " * 150), tmp_path / "x.pdf")
    counts = [page.extract_text().count("value") for page in PdfReader(tmp_path / "x.pdf").pages]
    assert counts == [150, 0, 0]


def test_a_missing_glyph_is_an_error_and_not_a_box(film, tmp_path):
    with pytest.raises(BadInput, match="font"):
        write_handout(captioned(film, "\u0378"), tmp_path / "x.pdf")

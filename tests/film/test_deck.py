import io
import subprocess
import sys
from dataclasses import replace

import av
import pytest
from classroom import BEATS, frame_shown, programme
from PIL import Image
from pptx import Presentation

from bellman_core.film.classroom.deck import write_deck


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    return programme(tmp_path_factory.mktemp("film"))


@pytest.fixture(scope="module")
def deck(film):
    write_deck(film, path := film.video.with_suffix(".pptx"))
    return Presentation(path)


def test_each_slide_is_filled_by_its_clip_under_its_held_frame(deck):
    assert deck.slide_width * 9 == deck.slide_height * 16
    for beat, slide in zip(BEATS, deck.slides, strict=True):
        movie = slide.shapes[-1]
        assert (movie.width, movie.height) == (deck.slide_width, deck.slide_height)
        assert frame_shown(Image.open(io.BytesIO(movie.poster_frame.blob))) == beat.end - 1
        (link,) = slide.element.xpath(".//a:videoFile/@r:link")
        with av.open(io.BytesIO(slide.part.related_part(link).blob)) as clip:
            assert clip.streams.audio
            shown = [frame_shown(frame.to_image()) for frame in clip.decode(video=0)]
        assert shown == list(range(beat.start, beat.end))


def test_the_clip_starts_with_the_slide_and_not_on_a_click(deck):
    for slide in deck.slides:
        (sequence,) = slide.element.xpath("p:timing//p:cTn[@nodeType='mainSeq']/@id")
        starts = f"p:stCondLst/p:cond[@evt='onBegin']/p:tn/@val={sequence}"
        played = f".//p:cTn[{starts}]//p:cTn[@nodeType='afterEffect']//p:cmd[@cmd='playFrom(0.0)']"
        assert slide.element.xpath(f"{played}//p:spTgt/@spid") == [str(slide.shapes[-1].shape_id)]


def test_texts_come_back_as_typed(film, deck):
    notes = [slide.notes_slide.notes_text_frame.text for slide in deck.slides]
    assert notes == [beat.caption for beat in BEATS]
    assert deck.core_properties.title == film.title
    assert deck.slides[1].shapes.title.text == "Опыт & <i>: <b>x</b>"


def test_chapters_are_sections(film, deck):
    ids = [str(slide.slide_id) for slide in deck.slides]
    found = deck.element.findall(".//{*}section")
    assert [each.get("name") for each in found] == [each.title for each in film.chapters]
    assert [[slide.get("id") for slide in each[0]] for each in found] == [ids[:2], ids[2:]]


def test_a_long_title_and_characters_that_xml_forbids(film, tmp_path):
    beats = (replace(BEATS[0], caption="one\x0btwo\x00"), *BEATS[1:])
    odd = replace(film, title="\x07" + "long " * 99, timeline=replace(film.timeline, beats=beats))
    write_deck(replace(odd, chapters=()), tmp_path / "odd.pptx")
    slide = Presentation(tmp_path / "odd.pptx").slides[0]
    assert slide.notes_slide.notes_text_frame.text == "one two"


def test_without_the_extra_the_error_is_the_install_command():
    code = "import sys; sys.modules['pptx'] = None; import bellman_core.film.classroom.deck"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "BellmanError" in result.stderr and 'pip install ".[slides]"' in result.stderr

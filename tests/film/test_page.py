"""The page in headless Chromium, judged by what is on the screen."""

import io
import shutil

import pytest
from classroom import BEATS, frame_shown, programme
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from bellman_core.film.classroom.page import write_page

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
HELD = [beat.end - 1 for beat in BEATS]

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    film = programme(tmp_path_factory.mktemp("film"))
    write_page(film, film.video.with_suffix(".html"))
    return film


@pytest.fixture(scope="module")
def tab():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield browser.new_page(viewport={"width": 900, "height": 500}, offline=True)
        browser.close()


@pytest.fixture
def page(tab, film):
    tab.goto(film.video.with_suffix(".html").as_uri())
    faults = []
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("console", lambda message: faults.append(message.text))
    tab.on("request", lambda each: each.url.startswith(("data:", "file:")) or faults.append(each))
    yield tab
    assert not faults


def at_rest(page):
    """The frame on the stage once it has stopped."""
    expect(page.locator("#stage")).to_have_attribute("aria-busy", "false", timeout=30_000)
    page.evaluate("document.querySelector('#held').decode()")
    return frame_shown(Image.open(io.BytesIO(page.locator("#stage").screenshot())))


def slow_down(page):
    page.evaluate("document.querySelector('video').defaultPlaybackRate = 0.0625")


def test_each_step_plays_one_beat_and_stops_on_its_held_frame(page):
    steps = (
        lambda: page.click("#step"),
        lambda: page.keyboard.press("PageDown"),
        lambda: page.click("#stage"),
    )
    for step, held in zip(steps, HELD, strict=True):
        step()
        assert at_rest(page) == held
        assert page.locator("video").evaluate("v => v.ended && !v.hidden")
        assert page.locator("video").evaluate("v => v.webkitAudioDecodedByteCount") > 0
    page.keyboard.press("ArrowRight")
    assert at_rest(page) == HELD[-1]


def test_the_list_back_and_rewind(page):
    page.locator(".beat").nth(2).click()
    assert at_rest(page) == HELD[2]
    page.click("#back")
    assert at_rest(page) == HELD[1]
    page.keyboard.press("Space")  # steps, though a button was clicked last
    assert at_rest(page) == HELD[2]
    page.keyboard.press("PageUp")
    assert at_rest(page) == HELD[1]
    page.click("#rewind")
    expect(page.locator("#cover")).to_be_visible()
    expect(page.locator("#place")).to_have_text("0 / 3")


def test_play_runs_to_the_end(page):
    page.click("#play")
    assert at_rest(page) == HELD[-1]
    expect(page.locator("#play")).to_have_text("Play")


def test_pause_stops_the_clip_and_a_step_finishes_its_beat(page):
    slow_down(page)
    page.keyboard.press("p")
    expect(page.locator("video")).to_be_visible()
    page.keyboard.press("p")
    assert page.locator("video").evaluate("v => v.paused && !v.ended")
    page.keyboard.press("ArrowRight")
    assert at_rest(page) == HELD[0]


def test_pause_holds_even_before_the_clip_has_loaded(page):
    page.evaluate(
        "() => { const play = document.querySelector('#play'); play.click(); play.click() }"
    )
    page.wait_for_function("() => document.querySelector('video').readyState === 4")
    assert page.locator("video").evaluate("v => v.paused && v.currentTime === 0")


def test_a_remote_blanks_the_screen_and_the_next_press_only_brings_it_back(page):
    page.locator(".beat").first.click()
    page.keyboard.press(".")
    assert at_rest(page) is None
    page.keyboard.press("PageDown")
    assert at_rest(page) == HELD[0]


def test_texts_appear_as_typed(page, film):
    page.locator(".beat").nth(1).click()
    assert page.title() == page.inner_text("h1") == film.title
    assert page.inner_text("#caption") == BEATS[1].caption
    assert page.locator("h2").all_inner_texts() == [each.title for each in film.chapters]
    assert page.locator(".beat b").all_inner_texts() == [beat.name for beat in BEATS]
    assert page.locator("script").count() == 1


def test_a_silent_film_steps_too_and_keeps_its_captions_in_the_frame(page, tmp_path):
    write_page(programme(tmp_path, sound=False), tmp_path / "silent.html")
    page.goto((tmp_path / "silent.html").as_uri())
    page.click("#step")
    assert at_rest(page) == HELD[0]
    expect(page.locator("#caption")).to_be_hidden()

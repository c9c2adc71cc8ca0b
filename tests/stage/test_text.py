import numpy as np
import pytest

from bellman_core.errors import BadInput
from bellman_core.stage import theme
from bellman_core.stage.shapes import bounds
from bellman_core.stage.text import fitted, maths, text, width_of


@pytest.mark.parametrize(
    "words", ['#read("x")', "$x$", "<script>", "-->", "{0}", "=1+1", '\\"', "*a*_b_//c", "`x`@y"]
)
def test_markup_is_drawn_glyph_for_glyph(words):
    assert len(text(words).parts[0].points) == sum(len(text(c).parts[0].points) for c in words)


@pytest.mark.parametrize("words", ["größte Änderung", "Ελληνικά", "Проход"])
def test_other_alphabets_are_drawn(words):
    assert bounds(text(words)).width > 0.1 * len(words)


def test_a_missing_glyph_is_an_error_and_not_a_box():
    with pytest.raises(BadInput, match="cannot draw"):
        text("a\U00016fe1\U0010fffd")


def test_words_and_maths_share_a_baseline():
    for label in (text("xn"), maths("x n"), text("14")):
        assert bounds(label.at(0, 1.5)).bottom == pytest.approx(1.5, abs=0.01)


def test_marked_parts_of_maths_can_be_found():
    label = maths("<value:lhs|v(s, a)> = <reward|r>")
    assert bounds(label.part("lhs")).right < bounds(label.part("reward")).left
    assert np.array_equal(label.part("reward").fill_rgbas[0, :3], theme.rgb("reward"))


def test_long_text_is_cut_and_not_shrunk_away():
    label = fitted("a very long name indeed " * 5, 2)
    assert label.wording.endswith("…")
    assert width_of(label.wording, label.size) <= 2


def contrast(first, second):
    def luminance(colour):
        linear = np.where(colour <= 0.04045, colour / 12.92, ((colour + 0.055) / 1.055) ** 2.4)
        return linear @ (0.2126, 0.7152, 0.0722)

    low, high = sorted(luminance(theme.rgb(colour)) for colour in (first, second))
    return (high + 0.05) / (low + 0.05)


@pytest.mark.parametrize("name", theme.THEMES)
def test_contrast_meets_wcag(name):
    with theme.using(name):
        for role in ("ink", "muted", "value", "reward", "discount", "chance"):
            assert contrast(role, "background") >= 4.5
        assert contrast("line", "background") >= 3
        assert min(contrast("ink", tile) for tile in theme.ramp(np.linspace(-1, 1, 41))) >= 5.4

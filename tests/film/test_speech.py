import random
import re

import pytest

from bellman_core.explain.numbers import fixed
from bellman_core.film.narration.speech import speakable


@pytest.mark.parametrize(
    ("caption", "words"),
    [
        ("−0.063", "minus zero point zero six three"),
        ("-0.5, +10.", "minus zero point five, plus ten."),
        ("0.900 or 2.000", "zero point nine or two"),
        ("6e−5", "six times ten to the minus five"),
        ("1.5e9", "one point five times ten to the nine"),
        ("γ × 2 ≈ δ", "gamma times two is about delta"),
        ("λ-return, π, ε = .5", "lambda return, pie, epsilon equals zero point five"),
        ("V(s′) − v*(s')", "V of s prime minus v star of s prime"),
        ("cell 2,3", "cell two, three"),
        ("cell 12,100", "cell twelve, one hundred"),
        ("1,200 sweeps", "one thousand two hundred sweeps"),
        ("1 km, 2km, 2.1 km", "one kilometre, two kilometres, two point one kilometres"),
        ("In the 1950s; in 1957.", "In the nineteen fifties; in nineteen fifty-seven."),
        ("in 1900 steps", "in one thousand nine hundred steps"),
        ("a 4x3 world, 2/3, 5%", "a four by three world, two over three, five percent"),
        ("the 21st of 1–30", "the twenty-first of one to thirty"),
        ("DQN, TD and SARSA", "D Q N, T D and sarsa"),
        ("where move a lands.", "where move eigh lands."),
        ("A cell has a move. Sign A trusts B.", "A cell has a move. Sign eigh trusts B."),
        ("Banach's Q-learning isn't off-policy", "Bahnahk's Q-learning isn't off-policy"),
        ("[[ həlˈoʊ ]] “up”", "həlˈoʊ up"),
    ],
)
def test_as_a_person_would_say_it(caption, words):
    assert speakable(caption) == words


def test_no_number_that_a_scene_can_print_keeps_a_digit_or_loses_its_sign():
    chance = random.Random(0)
    for _ in range(500):
        x = chance.uniform(-1, 1) * 10 ** chance.randint(-12, 12)
        words = speakable(f"Worth {fixed(x, chance.randint(0, 6))}.")
        assert re.fullmatch(r"Worth [a-z -]+\.", words)
        assert words.startswith("Worth minus") == (x < 0)


def test_any_text_can_be_said():
    chance = random.Random(1)
    for _ in range(1000):
        caption = "".join(chance.choices("0019.,e−-+ ()'*/xsaAγςΩ٣²[]\\", k=12))
        assert not re.search(r"[\d\[\]]", speakable(caption))
    assert speakable("9" * 400).split() == ["nine"] * 400


def test_other_languages_keep_the_sign_and_the_decimal_point():
    assert speakable("Wert −2.125 × γ.", "de") == "Wert minus 2 Komma 1 2 5 mal γ."
    assert speakable("−2.125", "tr") == "minus 2 point 1 2 5"

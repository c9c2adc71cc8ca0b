import pytest
from layout_check import play

from bellman_core.lectures.card import ChapterCard

LONG = 'Eine sehr lange Überschrift mit #read("x") und {0}, die nicht in eine Zeile passt'


@pytest.mark.parametrize(
    "title, number, count",
    [("Rings", 1, 1), ("Rings", 2, 2), (LONG, 10, 14), ("W" * 44, 11, 14), ("Late", 100, 100)],
)
def test_a_card_is_tidy_and_says_its_words_as_given(title, number, count):
    class Card(ChapterCard):
        def __init__(self, **options):
            super().__init__(
                self.direction, title, ("A {b} and {{c}}.", "More."), number, count, **options
            )

    played = play(Card, title="Week 4")
    assert not played.faults
    assert played.beats["card-1"].caption == "A {b} and {{c}}."
    texts = played.beats["card-2"].texts
    assert {"Week 4", str(number)} <= set(texts) and any(t[:5] == title[:5] for t in texts)
    assert ("lecture" in played.beats) == (number == 1)

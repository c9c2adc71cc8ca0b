from layout_check import play


def test_the_card_names_the_man_the_place_and_the_book():
    played = play("history")
    assert not played.faults
    assert 15 <= played.seconds <= 20
    shown = " ".join(played.beats["book"].texts)
    assert all(fact in shown for fact in ("Richard Bellman", "RAND", "Dynamic Programming", "1957"))

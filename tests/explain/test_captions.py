import pytest

from bellman_core.errors import BadInput
from bellman_core.explain.captions import Script, filled, two_lines


def test_only_named_placeholders_are_filled():
    facts = {"sweep": "{value}", "value": "1"}
    assert filled("{sweep} {0} {a.b} {{sweep}}", facts, "here") == "{value} {0} {a.b} {sweep}"


def test_a_misspelt_placeholder_names_the_nearest():
    with pytest.raises(BadInput, match="did you mean 'sweep'"):
        filled("{swep}", {"sweep": "1"}, "here")


def test_a_beat_is_reworded_by_its_own_name_before_its_kind():
    script = Script({"sweep": "Durchgang {k}", "sweep-2": "Zwei"}, {"sweep-3"})
    lines = [script.add("sweep", k, "Sweep {k}", {"k": k}) for k in (1, 2, 3)]
    assert [line.caption for line in lines] == ["Durchgang 1", "Zwei", "Durchgang 3"]
    assert [line.skipped for line in lines] == [False, False, True]


def test_naming_a_beat_that_was_never_told_is_an_error():
    script = Script({}, {"wlak"})
    script.add("walk", None, "", {})
    with pytest.raises(BadInput, match="did you mean 'walk'"):
        script.check_names()


def test_lines_break_at_a_pause_and_between_wide_characters():
    assert two_lines("Sweep 5 changes nothing: the values have settled.")[0].endswith(":")
    assert two_lines("值" * 30) == ("值" * 15, "值" * 15)

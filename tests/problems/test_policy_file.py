import pytest

from bellman_core import BadInput, SolveOptions, load


@pytest.fixture
def chances(tmp_path):
    def read(text, grid="3x3"):
        path = tmp_path / "policy"
        path.write_text(text, encoding="utf-8")
        return SolveOptions(policy=path).chances(load(grid)).tolist()

    return read


@pytest.mark.parametrize(
    "text",
    [
        "> > .\n# ^ .\n> ^< v",
        "\ufeff→ ➡️ +1\r\n# ↑ -1\r\n→ ←↑ ↓\r\n",
        "```\n>;>;.\n.;^;.\n>;<^;V\n```",
        '"0,0" = "right"\n"0,1" = "right"\n"1,1" = "up"\n"2,0" = "right"\n'
        '"2,1" = ["up", "left"]\n"2,2" = {down = 1}',
    ],
)
def test_arrows_however_written(chances, text):
    right, up, down = [0, 1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0]
    assert chances(text) == right + right + up + right + [0.5, 0, 0, 0.5] + down


def test_actions_by_name(chances):
    text = 'cool = "slow"\nwarm = {slow = 0.7, fast = "3/10"}'
    assert chances(text, "race-car") == [1, 0, 0.7, 0.3]


@pytest.mark.parametrize(
    ("text", "grid", "message"),
    [
        (">>.\n#^.\n>^<", "3x3", "row 1, column 2: .*with spaces between"),
        ("> > .\n# ^ .", "3x3", "row 3, column 1: the row is missing"),
        ("> > .\n# . .\n> ^ <", "3x3", "row 2, column 2: expected arrows"),
        (". > > ^ > > .", "random-walk", "row 1, column 4: 'up' is not known"),
        ("> > .", "race-car", "is no grid"),
        ('cool = "slow"', "race-car", "state 'warm': the policy gives it no action"),
        ('col = "slow"', "race-car", "did you mean 'cool'"),
        ('cool = "slwo"', "race-car", "state 'cool'.*did you mean 'slow'"),
        ("cool = {slow = 0.5}", "race-car", "state 'cool': the chances sum to 0.5"),
    ],
)
def test_errors_name_the_place(chances, text, grid, message):
    with pytest.raises(BadInput, match=message):
        chances(text, grid)

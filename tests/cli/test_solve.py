import csv
import io
import json

import pytest
from click.testing import CliRunner

from bellman_core import SolveOptions
from bellman_core.cli.main import bellman
from bellman_core.cli.options import problem_options


def run(line, stdin=None):
    return CliRunner().invoke(bellman, ["solve", *line.split()], input=stdin)


def test_the_table():
    lines = [" ".join(line.split()) for line in run("--gamma 1/2").stdout.splitlines()]
    for expected in (
        "Value iteration: converged after 5 sweeps",
        "# 0.250 −1.000",
        "0.063 0.125 0.063",
        "→ ↑ ←",
        "Actions: right, up, up, right",
    ):
        assert expected in lines


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("--sweeps 2", "not settled after 2 sweeps"),
        ("--slip 0.4", "the likeliest path"),
        ("--step-reward 0.2", "the best play never ends"),
        ("--grid sutton-4x4 --policy uniform --sweeps 2 --digits 1", "0  −1.8  −2.0  −2.0"),
        ("--grid 4x3 --algorithm policy-iteration", "0.705  0.655  0.611   0.388"),
        ("--grid random-walk --algorithm td --runs 2", "Exact value of the start: 0.500"),
        ("--grid 40x40", "The middle is left out"),
        ("--grid 1x1", "no start"),
    ],
)
def test_the_table_says_what_happened(line, expected):
    assert expected in run(line).stdout


def test_json():
    assert (
        json.loads(run("--grid - --json --sweeps 1", "S . +1").stdout).items()
        >= {
            "states": ["0,0", "0,1", "0,2"],
            "values": [[0, 0, 1], [0, 0.9, 1]],
            "residuals": [0.9],
            "converged": False,
            "policy": {"0,0": ["right"], "0,1": ["right"]},
            "walk": ["0,0", "0,1", "0,2"],
        }.items()
    )


def test_a_learners_json_holds_its_curves():
    document = json.loads(run("--algorithm q-learning --episodes 7 --runs 2 --json").stdout)
    assert (len(document["values"]), len(document["learning"]["mean_returns"])) == (8, 7)
    assert not document["converged"]


def test_names_stay_text_in_csv_and_on_a_terminal():
    table = 'transitions = [["=1+1", "@go", "a,\\"b", 1, -2], [-3, "x", "\\u001b[2J", 1, 0]]'
    rows = list(csv.reader(io.StringIO(run("--grid - --csv", table).stdout)))
    assert [row[:3] for row in rows] == [
        ["state", "value", "best_actions"],
        ["'=1+1", "-2.0", "'@go"],
        ["-3", "0.0", "x"],
        ['a,"b', "0.0", ""],
        ["\\x1b[2J", "0.0", ""],
    ]
    assert "\\x1b[2J" in run("--grid -", table).stdout


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("--gamma nan", 2, "--gamma"),
        ("--step-reward -inf", 2, "--step-reward"),
        ("--slip 3/2", 2, "--slip"),
        ("--sweeps many", 2, "--sweeps"),
        ("--gama 1", 2, "--gamma"),
        ("--terminal last", 2, "--terminal"),
        ("--grid 100000x100000", 2, "limit"),
        ("--grid corridor --slip 0.1", 2, "--slip needs a grid"),
        ("--policy missing.txt", 2, "missing.txt"),
        ("--grid - --policy -", 2, "both"),
        ("--alpha 0.1", 2, "--alpha does not apply"),
        ("--algorithm sarsa --sweeps 0", 2, "--sweeps does not apply"),
        ("--json --csv", 2, "choose one"),
        ("--gamma 1 --step-reward 1", 1, "--sweeps N"),
    ],
)
def test_an_error_is_one_line_on_stderr(line, code, message):
    result = run(line)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (code, "", 1)
    assert message in result.stderr


def test_there_is_an_option_for_each_field():
    options = problem_options(lambda: None).__click_params__
    assert {option.name for option in options} == set(vars(SolveOptions()))


def test_standard_input_can_be_loaded_twice(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"S . +1")))
    assert [SolveOptions("-").problem().grid.cols for _ in range(2)] == [3, 3]

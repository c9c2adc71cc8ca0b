import numpy as np
import pytest
from random_problems import random_cells

from bellman_core import BadInput, load, parse
from bellman_core.problems import limits


def board(problem):
    grid = problem.grid
    return grid.state_at.tolist(), str(grid.terminal_number), problem.start


def saved(tmp_path, content):
    path = tmp_path / "grid.txt"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff. . +1\r\n# . -1\r\nS . .\r\n",
        ". . +1\r# . -1\rS . .",
        "\n  .   .\t1\n\n#\xa0. −1.0  \ns . .\n\n",
        ".\t\t.\t\t+1.0\n#\t\t.\t\t–1\nS\t\t.\t\t.",
        "My grid:\n\n```text\n. . +1\n# . -1\nS . .\n```\nThanks",
        '".",".","+1"\n"#",".","-1"\n"S",".","."\n',
        "sep=;\n;;;;\n;.;.;1;\n;#;.;-1;\n;S;.;.;\n;;;;\n",
        "| . | . | +1 |\n|---|:-:|---|\n| # | . | -1 |\n| S | . | . |",
    ],
)
def test_a_grid_as_people_save_it(tmp_path, text):
    assert board(load(saved(tmp_path, text))) == board(load("3x3"))


@pytest.mark.parametrize("seed", range(100))
def test_any_grid_in_any_dress_is_the_same_grid(tmp_path, seed):
    rng = np.random.default_rng(seed)
    cells = random_cells(rng)
    gap = str(rng.choice([" ", "   ", "\t", " \t", ",", ", ", ";", " | "]))
    spellings = {"S": ["S", "s"], "+1": ["1", "+1.0", "1e0"], "-1": ["−1", "-1."], "2.5": ["5/2"]}
    rows = [gap.join(rng.choice(spellings.get(cell, [cell])) for cell in row) for row in cells]
    text = str(rng.choice(["\n", "\r\n", " \n", "\n\n"])).join(rows)
    text = str(rng.choice(["{}", "\ufeff{}\n", "```\n{}\n```"])).format(text)
    problem = load(saved(tmp_path, text))
    assert (problem.grid.state_at < 0).tolist() == [[cell == "#" for cell in row] for row in cells]
    open_cells = [cell for row in cells for cell in row if cell != "#"]
    numbers = [np.nan if cell in ".S" else float(cell) for cell in open_cells]
    np.testing.assert_array_equal(problem.grid.terminal_number, numbers)
    assert open_cells[problem.start] == "S"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("S . 0,5", "row 1, column 3: '0,5' has a decimal comma"),
        ("S;.\n.;1,000", "row 2, column 2: '1,000' has a decimal comma or a thousands"),
        ("..+1\nS..", "row 1, column 1: .*no spaces"),
        ("Week four\nS 1", "row 1, column 1: .*title line"),
        ("S . .\n. 1", "row 2, column 3: rows of unequal length"),
        ("S .\n. s", "row 2, column 2: a second start; the first is at row 1, column 1"),
        ("S . nan", "row 1, column 3: 'nan' is not a finite"),
        ("S . -inf", "row 1, column 3: '-inf' is not a finite"),
        ("S . 1e999", "row 1, column 3: '1e999' is not a finite"),
        ("S . 1/0", "divides by zero"),
        ("S . 10²", "row 1, column 3: '10²' is not a cell"),
        ("S . G", "row 1, column 3: the letter 'G'"),
        ("S,,1", "row 1, column 2: the cell is blank"),
        ("S\t\t1\n\t.\t1", "row 1, column 2: the cell is blank"),
        ("# #", "every cell is a wall"),
        (" \n", "no rows"),
        ("S . 1".encode("utf-16"), "line 1, column 1: .*UTF-8"),
        ("S . 1".encode("utf-16-le"), "line 1, column 2: .*UTF-8"),
        ("S .\n. –1".encode("cp1252"), "line 2, column 3: .*UTF-8"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause_and_place(tmp_path, content, message):
    with pytest.raises(BadInput, match=f"grid.txt.*{message}"):
        load(saved(tmp_path, content))


@pytest.mark.parametrize(
    ("size", "text"),
    [("5x3", ". . . . 1\n# . . . -1\nS . . . ."), ("2x3", ". 1\n. .\nS ."), ("3x1", "S . 1")],
)
def test_a_size_gives_the_pattern_of_the_3x3(size, text):
    assert board(load(size)) == board(parse(text))


def test_a_file_goes_before_a_built_in_name_which_goes_before_a_size(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert load("4x3").slip == 0.2
    (tmp_path / "4x3").write_text("S 1")
    assert load("4x3").grid.cols == 2


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ("clif", "did you mean 'cliff'"),
        ("0x3", "at least one row"),
        ("100000x100000", "over the limit of 160,000"),
        ("x" * 5000, "is not a file"),
        (".", "is a folder"),
    ],
    ids=range(5),
)
def test_what_names_no_problem(grid, message):
    with pytest.raises(BadInput, match=f"--grid.*{message}"):
        load(grid)


def test_a_file_over_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 4)
    with pytest.raises(BadInput, match="limit of 4 bytes"):
        load(saved(tmp_path, "S . 1"))

import pickle

import numpy as np
import pytest
from bs4 import BeautifulSoup

from bellman_core import BadInput, SolveOptions, from_values, parse, solve


def test_a_trace_is_a_table_in_a_notebook():
    values, arrows = BeautifulSoup(solve("3x3", gamma=0.5)._repr_html_(), "html.parser")("table")
    assert [cell.text for cell in values("tr")[2]] == ["0.063", "0.125", "0.063"]
    assert [cell.text for cell in arrows("tr")[2]] == ["→", "↑", "←"]


def test_names_stay_text_in_a_notebook():
    problem = parse(
        'title = "<b>"\nstart = "<script>"\ntransitions = [["<script>", "<i>", 0, 1, 1]]'
    )
    page = BeautifulSoup(solve(problem)._repr_html_(), "html.parser")
    assert not page(["script", "b", "i"])
    assert [cell.text for cell in page("tr")[1]] == ["<script>", "1.000", "<i>"]


def test_a_trace_survives_being_sent_to_another_process():
    trace = solve("cliff")
    assert str(pickle.loads(pickle.dumps(trace))) == str(trace)


def test_a_students_own_arrays_become_a_trace():
    ours = solve("3x3")
    boards = np.where(
        ours.problem.grid.state_at < 0, np.nan, ours.values[:, ours.problem.grid.state_at]
    )
    for recorded in (boards, ours.values.tolist()):
        theirs = from_values("3x3", recorded)
        assert theirs.converged and theirs.walk() == ours.walk()
        assert theirs.residuals.tolist() == ours.residuals.tolist()


def test_a_faulty_solver_that_stops_changing_has_not_converged():
    assert not from_values("3x3", solve("3x3", gamma=0.5).values).converged
    with pytest.raises(
        BadInput, match=r"\(sweeps \+ 1, 8\) or \(sweeps \+ 1, 3, 3\), not \(2, 9\)"
    ):
        from_values("3x3", np.zeros((2, 9)))


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("gamma", 1.1),
        ("slip", float("nan")),
        ("step_reward", float("inf")),
        ("terminal", "last"),
        ("in_place", "no"),
        ("sweeps", 2.5),
        ("tol", 0),
        ("algorithm", "ppo"),
        ("seed", -1),
        ("alpha", 0),
        ("epsilon", 2),
        ("episodes", 0),
        ("runs", True),
    ],
)
def test_python_callers_get_the_commands_errors(field, value):
    with pytest.raises(BadInput, match="^--" + field.replace("_", "-")):
        SolveOptions(**{field: value})

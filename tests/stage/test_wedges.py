import numpy as np
import pytest

from bellman_core.errors import BadInput
from bellman_core.explain.direction import Direction
from bellman_core.problems.loading import load, parse
from bellman_core.solvers.backup import action_values, state_values
from bellman_core.solvers.options import SolveOptions
from bellman_core.stage.frame import CONTENT
from bellman_core.stage.pictures.wedges import wedges_of
from bellman_core.stage.shapes import bounds

BOX = CONTENT.cut_left(6.4)[0]


def shown(problem, **options):
    solve = SolveOptions(problem, **options)
    trace = solve.trace(solve.problem())
    return trace, wedges_of(trace.problem, trace.values, BOX, Direction(solve=solve))


@pytest.mark.parametrize("options", [{}, {"slip": 0.2}, {"in_place": True}, {"policy": "uniform"}])
def test_after_each_sweep_the_wedges_combine_to_the_tiles_value(options):
    trace, view = shown("3x3", **options)
    for values in trace.values[1:8]:
        view.to_values(values).finish()
        assert state_values(trace.problem.mdp, view.q, trace.policy) == pytest.approx(values)
        assert [n.wording for n in view.q_numbers.values()] == list(map(view.say_q, view.q))


def test_rows_that_are_not_sweeps_show_their_own_action_values():
    problem = load("3x3")
    rows = np.random.default_rng(0).uniform(-1, 1, (3, len(problem.mdp.states)))
    view = wedges_of(problem, rows, BOX, Direction())
    view.set_values(rows[2])
    assert view.q == pytest.approx(action_values(problem.mdp, rows[2]))


@pytest.mark.parametrize(
    "moves", [["left", "right"], ["up", "right", "down", "left"], ["up", "up-left", "stay"]]
)
def test_each_number_stands_in_its_own_wedge(moves):
    _, view = shown(parse(f'moves = {moves}\ngrid = """\n+1 . .\n. . S\n"""'))
    assert len(view.q_numbers) == 5 * len(moves)
    for pair, label in view.q_numbers.items():
        assert bounds(view.wedges[pair]).holds(bounds(label))


def test_small_tiles_lose_decimals_then_numbers_then_are_refused():
    assert shown("3x3")[1].say_q.decimals > shown("5x4")[1].say_q.decimals
    assert not shown("8x8")[1].q_numbers
    with pytest.raises(BadInput, match="too small"):
        shown("60x60")

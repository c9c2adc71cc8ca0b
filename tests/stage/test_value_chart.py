import numpy as np
import pytest
from layout_check import play
from random_tables import random_table

from bellman_core import solve
from bellman_core.errors import BadInput
from bellman_core.explain.direction import Direction
from bellman_core.stage.frame import CONTENT, Box
from bellman_core.stage.pictures.value_chart import ValueChart
from bellman_core.stage.shapes import bounds
from bellman_core.stage.views import view_of


@pytest.fixture(scope="module")
def gambler():
    return solve("gambler")


def chart_of(trace, box=CONTENT):
    chart = view_of(trace.problem, trace.values, box, Direction())
    assert isinstance(chart, ValueChart)
    return chart


def test_the_gamblers_curve_has_the_textbooks_heights(gambler):
    chart = chart_of(gambler)
    chart.set_values(gambler.values[-1])
    heights = [(chart.spot(s).y - chart.plot.bottom) / chart.plot.height for s in (25, 50, 75)]
    assert heights == pytest.approx([0.16, 0.4, 0.64])
    for state in (25, 50, 75):
        assert np.linalg.norm(chart.now.points - chart.center_of(state), axis=1).min() < 1e-9


def test_only_earlier_sweeps_are_left_behind(gambler):
    chart = chart_of(gambler)
    assert len(chart.earlier.points) == 0
    chart.set_values(gambler.values[1])
    first = chart.now.points.copy()
    chart.set_values(gambler.values[2])
    assert np.array_equal(chart.earlier.points[: len(first)], first)
    assert bounds(chart.earlier).top <= bounds(chart.now).top


def test_the_boldest_stake_stands_tallest(gambler):
    chart = chart_of(gambler)
    marks = chart.arrow_outlines(np.flatnonzero(gambler.best()))
    assert marks[marks[:, 1].argmax(), 0] == pytest.approx(chart.spot(50).x, abs=0.06)


@pytest.mark.parametrize(("width", "height"), [(6.3, 4.5), (3.1, 4), (6, 1.9)])
def test_a_small_box_holds_the_chart(gambler, width, height):
    box = Box.around(CONTENT.center, width, height)
    assert box.grown(0.05).holds(bounds(chart_of(gambler, box)))


@pytest.mark.parametrize("grid", ["gambler", "gym:Taxi-v4"])
def test_rings_is_readable_on_the_textbook_charts(grid):
    assert play("rings", grid=grid).faults == []


@pytest.mark.parametrize("states", [13, [f"東京の中央駅 platform {i}" for i in range(20)]])
def test_rings_is_readable_on_random_tables(tmp_path, states):
    assert play("rings", grid=random_table(tmp_path, 0, states), sweeps=3).faults == []


def test_action_values_are_refused(gambler):
    with pytest.raises(BadInput, match="--show q"):
        view_of(gambler.problem, gambler.values, CONTENT, Direction(show="q"))

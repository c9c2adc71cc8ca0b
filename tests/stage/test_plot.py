import itertools

import numpy as np
import pytest

from bellman_core.explain.axis import Axis
from bellman_core.explain.numbers import parsed
from bellman_core.stage.frame import Box
from bellman_core.stage.plot import Plot
from bellman_core.stage.shapes import bounds
from bellman_core.stage.text import Label

BOX = Box(0, -2, 5, 2)


@pytest.mark.parametrize(
    "data", [(0, 1), (-104, -13), (3, 3), (0, 0), (1e-9, 4e-9), (-2e9, 5e9), (0.991, 0.999)]
)
def test_labels_stay_apart_and_inside_the_box(data):
    plot = Plot(BOX, Axis(*data, "across"), Axis.round(data, "up"), ends=1)
    ends = plot.end_labels([(data[0], name, "ink") for name in ("a", "b", "c")])
    boxes = [bounds(m) for m in (*plot, *ends) if isinstance(m, Label)]
    assert len(boxes) >= 8
    assert all(BOX.grown(0.05).holds(box) for box in boxes)
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))


@pytest.mark.parametrize("axis", [Axis(-0.3, 0.7), Axis(1e-9, 10, log=True), Axis(1e-9, 4e-9)])
def test_a_tick_says_where_it_stands(axis):
    ticks = next(axis.tick_choices(6))
    assert len(ticks) >= 3
    assert [float(parsed(words)) for words in ticks.values()] == pytest.approx(list(ticks), abs=0)


def test_a_log_axis_spaces_powers_evenly_and_puts_zero_at_its_foot():
    plot = Plot(BOX, Axis(0, 3, whole=True), Axis.round([0, 0.01, 1], log=True))
    heights = plot.at([0, 1, 2, 3], [1, 0.1, 0.01, 0])[:, 1]
    area = plot.area
    assert np.allclose(heights, [area.top, area.y, area.bottom, area.bottom])

import numpy as np
import pytest

from bellman_core.problems.loading import load
from bellman_core.solvers.planning import iterate
from bellman_core.solvers.scan import Scan


def scan_of(grid, parameter, first, last):
    problem = load(grid)
    watched = ~problem.mdp.is_terminal
    return Scan(lambda x: problem.changed(**{parameter: x}), first, last, watched, most_flips=20)


def test_stops_and_flips_agree_with_value_iteration():
    scan = scan_of("3x3", "slip", 0, 0.6)
    for stop in scan.stops[::20]:
        assert np.allclose(stop.values, iterate(stop.problem).values[-1])
    assert len(scan.flips) == 3
    for flip in scan.flips:
        before, after = (iterate(load("3x3", slip=flip.at.setting - d)).q() for d in (0.001, 0))
        assert before[flip.old] >= before[flip.new]
        assert after[flip.old] < after[flip.new]


def test_the_4x3_flips_where_russell_and_norvig_say():
    flips = [flip.at.setting for flip in scan_of("4x3", "step_reward", -0.5, -0.01).flips]
    for threshold in (-0.0850, -0.0221):
        assert pytest.approx(threshold, abs=0.0011) in flips

import re
from fractions import Fraction

import numpy as np

from bellman_core import load, solve
from bellman_core.explain.display import Format, Scale
from bellman_core.explain.sums import lookahead, number, wording
from bellman_core.explain.worked import WorkedBackup


def calculator(text):
    plain = text.replace("−", "-").replace("×", "*")
    return eval(re.sub(r"[\d.]+(e-?\d+)?", r"Fraction('\g<0>')", plain), {"Fraction": Fraction})


def test_signs_and_brackets():
    assert wording(lookahead(0, 0.9, "−1").equals("−0.900")) == "0 + 0.9 × (−1) = −0.900"
    assert wording((number("0.8") * (number("1") + number("−2"))).pieces) == "0.8 × (1 − 2)"


def test_rounded_operands_that_miss_the_result_get_an_approximate_sign():
    assert lookahead(0, 0.5, "0.063").sign_for("0.031") == "="
    assert lookahead(0, 0.9, "0.276").sign_for("0.249") == "≈"


def test_every_worked_line_marked_equal_works_on_a_calculator():
    rng = np.random.default_rng(1)
    signs = set()
    for slip in (0, 0.2, 2 / 3):
        problem = load("4x3", slip=slip, gamma=rng.uniform(0.5, 1), step_reward=-0.04)
        values = solve(problem).values[-1]
        for state in np.flatnonzero(~problem.mdp.is_terminal):
            worked = WorkedBackup(problem, values, state, Format(3))
            for entry in worked.actions(5) + worked.outcomes(5):
                if entry.working:
                    miss = abs(calculator(wording(entry.working.pieces)) - calculator(entry.result))
                    signs.add(sign := entry.working.sign_for(entry.result))
                    assert miss <= (Fraction(1, 2000) if sign == "=" else Fraction(1, 400))
    assert signs == {"=", "≈"}


def test_one_huge_terminal_does_not_wash_out_the_board(tmp_path):
    (tmp_path / "pit.txt").write_text("S . +1\n. . -100")
    trace = solve(load(tmp_path / "pit.txt"))
    assert Scale.of((trace.problem, trace.values)).limit == 1

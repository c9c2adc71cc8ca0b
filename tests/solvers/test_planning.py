import numpy as np
import pytest
from random_problems import random_arrays, random_grid

from bellman_core import BadInput, NotSettling, from_quantecon, load, parse, solve
from bellman_core.explain.report import best_actions
from bellman_core.problems import limits
from bellman_core.solvers import sweeps
from bellman_core.solvers.backup import epsilon_greedy, state_values, uniform_policy
from bellman_core.solvers.planning import iterate


def best_at(trace, state):
    return best_actions(trace)[trace.problem.mdp.index(state)]


def test_rings_spread_for_four_sweeps_and_the_fifth_changes_nothing():
    trace = solve("3x3")
    assert trace.residuals == pytest.approx([0.9, 0.81, 0.729, 0.6561, 0])
    assert [trace.changed(k).sum() for k in range(6)] == [0, 1, 2, 1, 2, 0]
    assert trace.converged
    assert best_at(trace, "2,2") == ["left"]
    assert solve("3x3", slip=0.2).sweeps == 29


@pytest.mark.parametrize(
    ("terminal", "first", "last"),
    [("held", 1, [0.81, 0.9, 1]), ("exit", 0, [0.81, 0.9, 1]), ("entry", 0, [0.9, 1, 0])],
)
def test_terminal_conventions(terminal, first, last):
    trace = solve(parse("S . +1"), terminal=terminal)
    assert trace.values[0].tolist() == [0, 0, first]
    assert trace.values[-1] == pytest.approx(last)


def test_in_place_reads_new_values():
    problem = parse("+1 . . S")
    assert solve(problem).values[1] == pytest.approx([1, 0.9, 0, 0])
    trace = solve(problem, in_place=True)
    assert trace.values[1] == pytest.approx([1, 0.9, 0.81, 0.729])
    assert trace.operands(1, 3) == pytest.approx([1, 0.9, 0.81, 0])
    assert {problem.mdp.action_name(p) for p in np.flatnonzero(trace.won(1))} == {"left"}


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize("seed", range(15))
def test_each_recorded_value_is_the_backup_of_its_operands(seed, in_place):
    problem = random_grid(seed)
    mdp = problem.mdp
    chances = uniform_policy(mdp) if seed % 2 else None
    trace = iterate(problem, policy=chances, in_place=in_place, sweeps=4)
    for k in range(1, 5):
        for s in np.flatnonzero(~mdp.is_terminal):
            v = trace.operands(k, s)
            q = [
                sum(p * (r + mdp.gamma * v[t]) for p, t, r in mdp.outcomes(a)) for a in mdp.pairs(s)
            ]
            assert trace.values[k, s] == pytest.approx(max(q) if chances is None else np.mean(q))
            assert trace.won(k)[mdp.pairs(s)].tolist() == [x > max(q) - 1e-12 for x in q]


@pytest.mark.parametrize("seed", range(10))
def test_evaluation_equals_a_linear_solve(seed):
    R, Q = random_arrays(seed)
    problem = from_quantecon(R, Q, 0.9)
    mdp = problem.mdp
    chances = epsilon_greedy(mdp, np.random.default_rng(seed).random(12), 0.3)
    pi = np.zeros_like(R)
    pi[mdp.pair_state, mdp.pair_action] = chances
    paid, onward = (pi * np.nan_to_num(R, neginf=0)).sum(axis=1), np.einsum("sa,sat->st", pi, Q)
    exact = np.linalg.solve(np.eye(12) - 0.9 * onward, paid)
    assert iterate(problem, policy=chances).values[-1] == pytest.approx(exact, abs=1e-6)


def test_optimal_values_equal_quantecons():
    from quantecon.markov import DiscreteDP

    for seed in range(10):
        R, Q = random_arrays(seed)
        theirs = DiscreteDP(R, Q, 0.9).solve("policy_iteration")
        problem = from_quantecon(R, Q, 0.9)
        for options in ({}, {"in_place": True}, {"algorithm": "policy-iteration"}):
            trace = solve(problem, **options)
            assert trace.values[-1] == pytest.approx(theirs.v, abs=1e-6)
            assert problem.mdp.pair_action[trace.best()].tolist() == theirs.sigma.tolist()


@pytest.mark.parametrize("seed", range(10))
def test_the_largest_gap_shrinks_by_gamma(seed):
    problem = from_quantecon(*random_arrays(seed), 0.8)
    guesses = np.random.default_rng(seed).normal(0, 50, (2, 12))
    one, other = (iterate(problem, start_values=guess, sweeps=30).values for guess in guesses)
    gaps = np.abs(one - other).max(axis=1)
    assert gaps[0] > 1
    assert (gaps[1:] <= 0.8 * gaps[:-1] + 1e-12).all()


@pytest.mark.parametrize("policy", [None, "uniform"])
def test_the_sparse_sweep_equals_the_plain_one(monkeypatch, policy):
    hub = [["hub", a, f"s{a}", 1, a] for a in range(30)]
    ragged = parse(f"transitions = {hub + [[f's{a}', 0, 'hub', 1, -1] for a in range(29)]}")
    long_row = load(parse("S" + " ." * 9 + " +1"), gamma=1, step_reward=-0.1)
    problems = [*map(random_grid, range(20)), ragged, load("gambler"), long_row]
    plain = [solve(problem, policy=policy, sweeps=12) for problem in problems]
    monkeypatch.setattr(sweeps, "SPARSE_FROM", 1)
    for expected in plain:
        found = solve(expected.problem, policy=policy, sweeps=12)
        np.testing.assert_allclose(found.values, expected.values, atol=1e-12)
    assert solve(long_row).values[-1, 0] == 0


def test_a_guess_leaves_terminals_alone():
    trace = iterate(parse("S . +1"), start_values=5)
    assert trace.values[0].tolist() == [5, 5, 1]
    assert trace.values[-1] == pytest.approx([0.81, 0.9, 1])


@pytest.mark.parametrize(
    "wrong", [{"start_values": [1, 2]}, {"start_values": np.nan}, {"policy": np.ones(8)}]
)
def test_bad_arrays_are_refused(wrong):
    with pytest.raises(BadInput, match=next(iter(wrong))):
        iterate(parse("S . +1"), **wrong)


def test_ties_survive_rounding():
    trace = solve(parse(". +1\nS ."), slip=0.3, step_reward=-0.04)
    assert best_at(trace, "1,0") == ["up", "right"]


def test_ties_in_the_limit_survive_an_uneven_order_of_sweeping():
    ties = [solve("sutton-4x4", policy="uniform", in_place=way) for way in (False, True)]
    assert best_at(ties[1], "1,1") == ["up", "left"]
    assert best_actions(ties[0]) == best_actions(ties[1])


def test_tiny_values_keep_spreading_and_are_not_ties():
    trace = solve("30x30", gamma=0.5)
    assert trace.values[-1, trace.problem.start] == 0.5**58
    assert best_at(trace, "29,0") == ["right"]
    assert best_at(trace, "29,5") == ["up", "right"]


def test_news_keeps_spreading_under_a_step_reward():
    assert best_at(solve("19x19", gamma=0.5, step_reward=-1), "18,0") == ["right"]


@pytest.mark.parametrize("size", [1e-9, 1e9])
def test_the_stopping_rule_follows_the_size_of_the_rewards(size):
    scaled = solve(parse(f". . {size}\n# . {-size}\nS . ."), slip=0.2)
    assert scaled.values / size == pytest.approx(solve("3x3", slip=0.2).values)


def test_terms_that_cancel_give_exactly_zero():
    problem = load(parse("S" + " ." * 9 + " +1"), gamma=1, step_reward=-0.1)
    for options in ({}, {"in_place": True}, {"algorithm": "policy-iteration"}):
        assert solve(problem, **options).values[-1, 0] == 0


def test_gamma_zero_and_one():
    assert solve("corridor", gamma=0).values[-1].tolist() == [1, 2, 10, 0]
    assert solve("corridor", gamma=1).values[-1].tolist() == [13, 12, 10, 0]


@pytest.mark.parametrize(
    ("text", "options", "reason"),
    [
        ("S # +1", {"gamma": 1, "step_reward": -1}, "0,0 never ends.*falling for ever"),
        ("S . +1", {"gamma": 1, "step_reward": 0.2}, "rising for ever"),
        ("S . .", {"gamma": 0.9999999, "step_reward": -1}, "past the limit"),
        ("S # +1", {"gamma": 1, "step_reward": -1, "policy": "uniform"}, "falling"),
        ("transitions = [[0, 0, 1, 1, 1], [1, 0, 0, 1, -1]]", {"gamma": 1}, "cycle"),
        ("transitions = [[0, 0, 1, 1, 3], [1, 0, 0, 1, -1]]", {"gamma": 1}, "rising"),
    ],
)
def test_values_that_cannot_settle_are_recognised(text, options, reason):
    with pytest.raises(NotSettling, match=f"{reason}.*--sweeps N"):
        solve(parse(text), **options)
    shown = solve(parse(text), **options, sweeps=70)
    assert (shown.sweeps, shown.converged) == (70, False)


def test_sweeps_that_stop_on_more_than_any_policy_earns_are_not_called_converged():
    problem = parse("""gamma = 1
        transitions = [["home", "wait", "home", 1, 0], ["home", "borrow", "debt", 1, 1],
                       ["debt", "repay", "end", 1, -2]]""")
    with pytest.raises(NotSettling, match=r"state home .*policy-iteration"):
        solve(problem)
    assert solve(problem, algorithm="policy-iteration").values[-1].tolist() == [0, -2, 0]


def test_a_long_fall_that_ends_is_not_mistaken_for_one_that_does_not():
    trace = solve(parse("S" + " ." * 299 + " 0"), gamma=1, step_reward=-1)
    assert trace.values[-1, 0] == -300


def test_a_tolerance_finer_than_floats_still_ends():
    trace = solve("sutton-5x5", policy="uniform", tol=1e-300)
    mdp = trace.problem.mdp
    assert trace.values[-1] == pytest.approx(state_values(mdp, trace.q(), trace.policy), abs=1e-13)


def test_sweeps_are_exact_even_when_settled():
    assert [(t.sweeps, t.converged) for t in (solve(sweeps=n) for n in (0, 4, 9))] == [
        (0, False),
        (4, False),
        (9, True),
    ]


def test_the_record_is_bounded(monkeypatch):
    monkeypatch.setattr(limits, "RECORDED_NUMBERS", 8 * 11)
    with pytest.raises(NotSettling, match="after 10 sweeps"):
        solve("3x3", slip=0.2)
    with pytest.raises(BadInput, match=r"--sweeps.*0 to 10"):
        solve("3x3", sweeps=11)

import numpy as np
import pytest

from bellman_core import BadInput, load, parse, solve
from bellman_core.solvers.backup import uniform_policy
from bellman_core.solvers.episodes import sample_episode
from bellman_core.solvers.learning import learn
from bellman_core.solvers.options import LEARNERS


@pytest.mark.parametrize(
    ("algorithm", "expected"), [("q-learning", -50), ("sarsa", -28), ("expected-sarsa", -21)]
)
def test_the_cliff_separates_the_learners(algorithm, expected):
    run = learn(load("cliff"), algorithm, alpha=0.5, epsilon=0.1, episodes=500, runs=30)
    assert run.returns[:, 100:].mean() == pytest.approx(expected, rel=0.06)
    if algorithm == "q-learning":
        assert run.exact_start == -13 == -len(run.trace.walk().pairs)
    if algorithm == "expected-sarsa":  # it earns what the best exploring policy is worth
        assert run.returns[:, 300:].mean() == pytest.approx(run.exact_start, rel=0.05)


def test_td_finds_the_random_walks_sixths():
    run = learn(load("random-walk"), "td", alpha=0.05, episodes=200, start_values=0.5)
    assert run.exact == pytest.approx(np.arange(7) / 6)
    assert run.errors[:, 0] == pytest.approx(np.sqrt(2) / 6)
    assert run.errors[:, -1].mean() < 0.06
    assert run.returns.mean() == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("grid", ["4x3", "student"])
@pytest.mark.parametrize("algorithm", LEARNERS)
def test_the_record_replays_by_hand(algorithm, grid):
    problem = load(grid, gamma=0.9)
    mdp = problem.mdp
    run = learn(problem, algorithm, alpha=0.3, epsilon=0.2, episodes=8, runs=3, seed=4)
    q, v = np.zeros(len(mdp.pair_state)), mdp.terminal_value.copy()
    for u in run.updates:
        onward = q[mdp.pairs(u.next_state)]
        if algorithm == "td" or u.next_pair is None:
            term = v[u.next_state]
        else:
            mean = 0.8 * onward.max() + 0.2 * onward.mean()
            term = {"sarsa": q[u.next_pair], "q-learning": onward.max()}.get(algorithm, mean)
        table, entry = (v, u.state) if algorithm == "td" else (q, u.pair)
        old, target = table[entry], u.reward + 0.9 * term
        table[entry] += 0.3 * (target - old)
        assert (u.old, u.next_term, u.target, u.new) == pytest.approx(
            (old, term, target, table[entry])
        )
        assert (u.next_state, u.reward) in [outcome[1:] for outcome in mdp.outcomes(u.pair)]
    assert table == pytest.approx(run.trace.values[-1] if algorithm == "td" else run.trace.q())
    assert [u.pair for u in run.updates] == [pair for path in run.paths for pair in path.pairs]
    assert run.returns[0] == pytest.approx([path.returns()[0] for path in run.paths])
    assert run.start_values[0] == pytest.approx(run.trace.values[:, problem.start])


def test_a_run_depends_on_its_seed_alone():
    def returns(**options):
        return learn(load("4x3"), "sarsa", episodes=10, **options).returns.tolist()

    assert returns(seed=1, runs=5)[:2] == returns(seed=1, runs=2)
    assert returns(seed=1, runs=2) != returns(seed=2, runs=2)
    assert returns(seed=1, runs=2)[0] != returns(seed=1, runs=2)[1]


def test_episodes_that_cannot_end_are_cut_short():
    run = learn(load("sutton-5x5"), "q-learning", episodes=2, runs=2)
    assert [(len(path.pairs), path.ended) for path in run.paths] == [(run.max_steps, False)] * 2


@pytest.mark.parametrize(
    ("grid", "options", "message"),
    [
        (parse("+1"), {}, "no episodes"),
        ("cliff", {"episodes": 100_000}, "--episodes.*limit"),
        ("100x100", {}, "states are slow.*--episodes"),
        ("300x300", {"episodes": 500}, "recorded numbers"),
    ],
)
def test_refusals(grid, options, message):
    with pytest.raises(BadInput, match=message):
        solve(grid, algorithm="sarsa", **options)


def test_sampled_returns_average_to_the_value():
    problem = load("3x3", slip=0.2, step_reward=-0.1)
    chances = uniform_policy(problem.mdp)
    start = problem.mdp.index("1,1")
    episodes = [
        sample_episode(problem, chances, seed=seed, start=start, max_steps=200)
        for seed in range(500)
    ]
    value = solve(problem, policy="uniform").values[-1, start]
    assert np.mean([episode.returns()[0] for episode in episodes]) == pytest.approx(value, abs=0.07)
    assert sample_episode(problem, chances, seed=7, start=start, max_steps=200) == episodes[7]


def test_an_episode_cut_short_can_be_given_a_tail():
    problem = load(parse("S ."), step_reward=1, gamma=0.5)
    episode = sample_episode(problem, uniform_policy(problem.mdp), seed=0, max_steps=2)
    assert not episode.ended
    assert episode.returns().tolist() == [1.5, 1, 0]
    assert episode.returns(tail=2).tolist() == [2, 2, 2]

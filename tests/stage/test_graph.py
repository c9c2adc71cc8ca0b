import itertools

import numpy as np
import pytest
from layout_check import play
from random_tables import random_table

from bellman_core import solve
from bellman_core.explain.direction import Direction
from bellman_core.stage.frame import CONTENT, Box
from bellman_core.stage.pictures import graph_places, graph_plan
from bellman_core.stage.pictures.graph import Graph
from bellman_core.stage.shapes import bounds
from bellman_core.stage.text import Label
from bellman_core.stage.views import Layout, view_of

HARD_NAMES = ["東京の中央駅", "a very long name for a state indeed", "Zürich", '#read("x")', "終"]


def drawn(grid, box=None, **direction):
    trace = solve(grid)
    box = box or Layout.of(trace.problem).view
    graph = view_of(trace.problem, trace.values, box, Direction(**direction))
    graph.set_values(trace.values[-1])
    assert isinstance(graph, Graph)
    return graph


def words(group):
    return " ".join(m.wording for m in group.get_family() if isinstance(m, Label)).split()


@pytest.mark.parametrize("grid", ["race-car", "student", "corridor"])
def test_a_textbook_graph_labels_every_move_reward_and_chance(grid):
    graph = drawn(grid)
    mdp = graph.problem.mdp
    for pair, group in enumerate(graph.actions):
        outcomes = mdp.outcomes(pair)
        reward = f"{outcomes[0].reward:+g}".replace("-", "−").replace("+0", "0")
        chances = [f"{o.probability:g}" for o in outcomes if o.probability < 1]
        assert sorted(words(group)) == sorted([mdp.action_name(pair), reward, *chances])


def test_action_values_stand_at_the_dots():
    graph = drawn("student", show="q")
    mdp = graph.problem.mdp
    shown = {
        (mdp.states[mdp.pair_state[pair]], mdp.action_name(pair)): float(label.wording)
        for pair, label in graph.q_numbers.items()
    }
    assert shown == {  # David Silver's lecture 2, whose 8.4 for the pub is a misprint
        ("FB", "facebook"): 5, ("FB", "quit"): 6, ("C1", "facebook"): 5, ("C1", "study"): 6,
        ("C2", "sleep"): 0, ("C2", "study"): 8, ("C3", "study"): 10, ("C3", "pub"): 9.4,
    }  # fmt: skip
    for pair, label in graph.q_numbers.items():
        assert bounds(label).grown(0.45).covers(graph_places.as_points(graph.plan.routes[pair].dot))


def test_the_files_positions_are_kept():
    graph = drawn("student")
    fb, c1, c2, c3, sleep = (
        graph.spot(graph.problem.mdp.index(name)) for name in ("FB", "C1", "C2", "C3", "Sleep")
    )
    assert c1.x < c2.x < c3.x == pytest.approx(sleep.x)
    assert sleep.y == pytest.approx(fb.y)
    assert fb.y > c1.y == pytest.approx(c3.y)


@pytest.mark.parametrize(
    ("seed", "states", "options"),
    [(0, 2, {}), (1, 4, {"show": "q"}), (2, 7, {}), (3, 12, {}), (4, HARD_NAMES, {})],
)
def test_rings_is_readable_on_random_tables(tmp_path, seed, states, options):
    played = play("rings", grid=random_table(tmp_path, seed, states), sweeps=3, **options)
    assert played.faults == []
    assert played.beats["sweep-3"].numbers[0]


@pytest.mark.parametrize(("width", "height"), [(6.3, 4.5), (3.1, 4), (6, 1.9), (2.5, 2)])
def test_a_small_box_holds_the_graph_and_its_edges_join_the_right_states(tmp_path, width, height):
    box = Box.around(CONTENT.center, width, height)
    graph = drawn(random_table(tmp_path, 5, 5), box)
    mdp, nodes = graph.problem.mdp, graph.plan.nodes
    assert box.grown(0.05).holds(bounds(graph))
    assert not any(a.overlaps(b) for a, b in itertools.combinations(map(graph.spot, range(5)), 2))
    for pair, route in enumerate(graph.plan.routes):
        assert abs(nodes.distance(mdp.pair_state[pair], route.stem[0])) < 0.1
        assert set(route.branches) == {outcome.next_state for outcome in mdp.outcomes(pair)}
        for landing, way in route.branches.items():
            assert abs(nodes.distance(landing, way[-1])) < 0.1


def test_the_same_table_is_drawn_the_same_way_twice(tmp_path):
    first = drawn(random_table(tmp_path, 6, 6))
    graph_plan._planned.cache_clear()
    graph_places.lattice_places.cache_clear()
    second = drawn(random_table(tmp_path, 6, 6))
    assert np.array_equal(first.get_all_points(), second.get_all_points())


def test_the_walk_follows_the_edges():
    graph = drawn("student")
    mdp = graph.problem.mdp
    pub = next(pair for pair in mdp.pairs(mdp.index("C3")) if mdp.action_name(pair) == "pub")
    way = graph.link(mdp.index("C3"), mdp.index("C1")).way
    dot = graph_places.as_points(graph.plan.routes[pub].dot)
    assert np.linalg.norm(way - dot, axis=1).min() < 0.03

"""Seeded random problems for the solver's property tests."""

import numpy as np

from bellman_core import load, parse


def random_arrays(seed, states=12, actions=3):
    """R[s, a] and Q[s, a, s'] with few successors, and some actions missing (-inf)."""
    rng = np.random.default_rng(seed)
    Q = rng.random((states, actions, states)) * (rng.random((states, actions, states)) < 0.25)
    Q[:, :, 0] += Q.sum(axis=2) == 0
    R = rng.normal(size=(states, actions))
    R[:, 1:][rng.random((states, actions - 1)) < 0.2] = -np.inf
    return R, Q / Q.sum(axis=2, keepdims=True)


def random_cells(rng):
    shape = rng.integers(1, 6, 2)
    cells = rng.choice([".", "#", "+1", "-1", "0", "2.5"], shape, p=[0.7, 0.14, *[0.04] * 4])
    cells[tuple(rng.integers(shape))] = "S"
    return cells.tolist()


def random_grid(seed):
    rng = np.random.default_rng(seed)
    return load(
        parse("\n".join(map(" ".join, random_cells(rng)))),
        gamma=rng.choice([0, 0.5, 0.9, 1, 1]),
        slip=rng.choice([0, 0, 0.2, 0.6, 1]),
        step_reward=rng.choice([0, 0, -0.1, -1, 0.2]),
        terminal=rng.choice(["held", "exit", "entry"]),
    )

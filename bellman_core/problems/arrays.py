"""A problem from numpy arrays, laid out as pymdptoolbox or QuantEcon has them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bellman_core.errors import BadInput
from bellman_core.problems import limits, settings
from bellman_core.problems.mdp import Floats, Ints, Transitions, build_mdp
from bellman_core.problems.problem import Problem

Names = Sequence[str] | None


def from_mdptoolbox(
    transitions: Any,
    rewards: Any,
    gamma: float,
    *,
    states: Names = None,
    actions: Names = None,
    start: str | int | None = None,
    title: str = "MDP",
) -> Problem:
    """`transitions[a][s, s']`, dense or sparse; `rewards` as [s], [s, a] or [a][s, s']."""
    matrices = [_entries(matrix, f"transitions[{a}]") for a, matrix in enumerate(transitions)]
    shapes = {shape for shape, *_ in matrices}
    if len(shapes) != 1 or len(set(*shapes)) != 1:
        raise BadInput(f"transitions: expected shape (A, S, S), not matrices of {sorted(shapes)}")
    count = matrices[0][0][0]
    state, reached, chance = (np.concatenate([m[i] for m in matrices]) for i in (1, 2, 3))
    action = np.repeat(np.arange(len(matrices)), [len(m[1]) for m in matrices])
    if isinstance(rewards, list | tuple) or getattr(rewards, "dtype", None) == np.dtype(object):
        rewards = [_dense(matrix) for matrix in rewards]
    paid = finite_array(_dense(rewards), "rewards")
    layouts = {
        (count,): (state,),
        (count, len(matrices)): (state, action),
        (len(matrices), count, count): (action, state, reached),
    }
    if paid.shape not in layouts:
        raise BadInput(f"rewards: expected a shape among {list(layouts)}, not {paid.shape}")
    table = Transitions(state, action, reached, chance, paid[layouts[paid.shape]])
    every_pair = np.divmod(np.arange(count * len(matrices)), len(matrices))
    names = _names(states, count, "states"), _names(actions, len(matrices), "actions")
    return _problem(table, every_pair, names, gamma, start, title)


def from_quantecon(
    R: Any,
    Q: Any,
    beta: float,
    s_indices: Any = None,
    a_indices: Any = None,
    *,
    states: Names = None,
    actions: Names = None,
    start: str | int | None = None,
    title: str = "MDP",
) -> Problem:
    """The arguments of `DiscreteDP`: `R[s, a]` and `Q[s, a, s']`, or a row of each for a pair.

    A reward of -inf marks an action that its state does not have.
    """
    given = as_floats(R, "R")
    feasible = ~np.isneginf(given).ravel()
    reward = finite_array(np.where(feasible, given.ravel(), 0), "R")
    if s_indices is None and a_indices is None:
        Q = as_floats(Q, "Q")
        if given.ndim != 2 or Q.shape != (*given.shape, len(given)) or not Q.size:
            raise BadInput(f"expected R of (S, A) and Q of (S, A, S), not {given.shape}, {Q.shape}")
        state, action = np.divmod(np.arange(given.size), given.shape[1])
        Q = Q.reshape(given.size, -1)
    else:
        state, action = _indices(s_indices, "s_indices"), _indices(a_indices, "a_indices")
    (rows, count), pair, reached, chance = _entries(Q, "Q")
    if not len(reward) == len(state) == len(action) == rows or state.max() >= count:
        raise BadInput("R, Q, s_indices and a_indices must each have a row for every pair")
    used = feasible[pair]
    pair = pair[used]
    table = Transitions(state[pair], action[pair], reached[used], chance[used], reward[pair])
    names = _names(states, count, "states"), _names(actions, int(action.max()) + 1, "actions")
    return _problem(table, (state[feasible], action[feasible]), names, beta, start, title)


def finite_array(given: Any, where: str) -> Floats:
    """A copy as floats, so that later changes to the caller's array do not reach us."""
    array = as_floats(given, where)
    for index in np.argwhere(~(np.abs(np.atleast_1d(array)) < limits.MAGNITUDE)):
        raise BadInput(f"{where}{index.tolist()}: not a finite number within ±1e100")
    return array


def as_floats(given: Any, where: str) -> Floats:
    try:
        return np.array(given, dtype=float)
    except (TypeError, ValueError):
        raise BadInput(f"{where}: expected a rectangular array of numbers") from None


def _indices(given: Any, where: str) -> Ints:
    array = np.asarray(given)
    if array.ndim != 1 or array.dtype.kind not in "iu" or not len(array) or array.min() < 0:
        raise BadInput(f"{where}: expected a list of indices from 0")
    return array.astype(np.int64)


def _dense(matrix: Any) -> Any:
    return matrix.toarray() if hasattr(matrix, "toarray") else matrix


def _entries(matrix: Any, where: str) -> tuple[tuple[int, ...], Ints, Ints, Floats]:
    """The shape of a dense or sparse matrix of chances, and its non-zero entries."""
    from scipy.sparse import coo_array, issparse

    if not issparse(matrix):
        matrix = as_floats(matrix, where)
    if matrix.ndim != 2 or 0 in matrix.shape:
        raise BadInput(f"{where}: expected a matrix, not shape {matrix.shape}")
    found = coo_array(matrix, dtype=float)
    for i in np.flatnonzero(~(found.data >= 0) | np.isinf(found.data)):
        at = f"{where}[{found.row[i]}, {found.col[i]}]"
        raise BadInput(f"{at}: {found.data[i]} is not a probability")
    return found.shape, found.row.astype(np.int64), found.col.astype(np.int64), found.data


def _names(given: Names, count: int, what: str) -> list[str]:
    limits.check(count, limits.STATES, what, "the arrays")
    names = [str(name) for name in (range(count) if given is None else given)]
    if len(names) != count or len(set(names)) != count:
        raise BadInput(f"{what}: expected {count} different names")
    return names


def _problem(
    table: Transitions,
    pairs: tuple[Ints, Ints],
    names: tuple[list[str], list[str]],
    gamma: float,
    start: str | int | None,
    title: str,
) -> Problem:
    states, actions = names
    # A row of no chance for every pair, so that one with no outcomes fails the check of its sum.
    nothing = np.zeros(len(pairs[0]))
    blanks = Transitions(*pairs, pairs[0], nothing, nothing)
    table = Transitions._make(map(np.concatenate, zip(table, blanks, strict=True)))
    gamma = settings.proportion(gamma, "gamma")
    first = None
    if isinstance(start, str):
        first = states.index(settings.choice(start, states, "start"))
    elif start is not None:
        first = settings.whole(start, "start", 0, len(states) - 1)
    build_mdp(states, actions, gamma, table, where=title)

    # Both libraries spell a terminal as a state that every action keeps in place, unpaid.
    eventful = (table.probability > 0) & ((table.next_state != table.state) | (table.reward != 0))
    kept = np.isin(table.state, table.state[eventful])
    table = Transitions._make(column[kept] for column in table)
    mdp = build_mdp(states, actions, gamma, table, where=title, start=first)
    return Problem("mdp", title, "", mdp, start=first)

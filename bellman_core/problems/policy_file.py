"""A policy from a file: a grid of arrows, or TOML with a line for each state."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from bellman_core.errors import BadInput
from bellman_core.problems import settings
from bellman_core.problems.grid import ARROWS, Grid
from bellman_core.problems.mdp import MDP, SUM_TOLERANCE, Floats
from bellman_core.problems.problem import Problem
from bellman_core.problems.text import is_toml, parse_toml, place, read_text, split_cells, unfenced

MOVES = {arrow: move for move, arrow in ARROWS.items()} | {
    "^": "up",
    ">": "right",
    "v": "down",
    "V": "down",
    "<": "left",
}
_EMOJI_STYLE = str.maketrans("⬆➡⬇⬅", "↑→↓←", "\ufe0e\ufe0f")


def load_policy(path: str | Path, problem: Problem) -> Floats:
    """[P] the chance of each action in its state."""
    where = "standard input" if path == "-" else str(path)
    text = unfenced(read_text(path))
    if is_toml(text, where):
        return policy_from_names(parse_toml(text, where), problem.mdp, where)
    if problem.grid is None:
        raise BadInput(f'{where}: {problem.name} is no grid, so write lines of state = "action"')
    return _from_arrows(split_cells(text, where), problem.mdp, problem.grid, where)


def policy_from_names(choices: Mapping[str, object], mdp: MDP, where: str) -> Floats:
    """For each state an action, a list of actions to mix evenly, or a table of chances."""
    settings.check_keys(choices, dict.fromkeys(mdp.states), where)
    chances = np.zeros(len(mdp.pair_state))
    for s, state in enumerate(mdp.states):
        pairs, at = mdp.pairs(s), f"{where}, state {settings.quoted(state)}"
        if state in choices and pairs:
            _assign(chances, mdp, s, _mix(choices[state], at), at)
        elif len(pairs) > 1:
            names = ", ".join(map(mdp.action_name, pairs[:8]))
            raise BadInput(f"{at}: the policy gives it no action; it has {names}")
        else:
            chances[pairs] = 1
    return chances


def _mix(given: object, where: str) -> dict[str, float]:
    if isinstance(given, Mapping):
        return {str(name): settings.proportion(p, f"{where}, {name}") for name, p in given.items()}
    names = set(map(str, given if isinstance(given, list | tuple) else [given]))
    return {name: 1 / len(names) for name in sorted(names)}


def _assign(chances: Floats, mdp: MDP, s: int, mix: Mapping[str, float], where: str) -> None:
    pairs = {mdp.action_name(pair): pair for pair in mdp.pairs(s)}
    total = sum(mix.values())
    if abs(total - 1) > SUM_TOLERANCE:
        raise BadInput(f"{where}: the chances sum to {total:.7g}, not 1")
    for name, chance in mix.items():
        pair = pairs[settings.choice(name, pairs, where)]
        chances[pair] = chance / total if abs(total - 1) > 1e-14 else chance


def _from_arrows(rows: list[list[str]], mdp: MDP, grid: Grid, where: str) -> Floats:
    chances = np.zeros(len(mdp.pair_state))
    shape = f"the problem has {grid.rows} rows of {grid.cols} cells, with spaces between"
    for r, row in enumerate(rows):
        if len(row) != grid.cols or r >= grid.rows:
            at = place(where, r, min(len(row), grid.cols) if r < grid.rows else 0)
            raise BadInput(f"{at}: {settings.quoted(' '.join(row))} does not fit; {shape}")
        for c, cell in enumerate(row):
            s, at = int(grid.state_at[r, c]), place(where, r, c)
            arrows = cell.translate(_EMOJI_STYLE)
            if s < 0 or mdp.is_terminal[s]:
                continue
            if arrows and set(arrows) <= set(MOVES):
                _assign(chances, mdp, s, _mix([MOVES[arrow] for arrow in arrows], at), at)
            elif s in grid.jumps and cell in (".", grid.letters[s]):
                chances[mdp.pairs(s)] = 1 / len(mdp.pairs(s))  # no choice is made in these
            else:
                raise BadInput(f"{at}: expected arrows (^ > v <), not {settings.quoted(cell)}")
    if len(rows) < grid.rows:
        raise BadInput(f"{place(where, len(rows), 0)}: the row is missing; {shape}")
    return chances

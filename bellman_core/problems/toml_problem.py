"""A problem from a TOML document: a grid with its rules, or a table of transitions."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal, TypeVar

from bellman_core.errors import BadInput
from bellman_core.problems import limits, settings
from bellman_core.problems.grid import COMPASS, STEPS, Cell, JumpRule, World
from bellman_core.problems.grid_text import parse_grid
from bellman_core.problems.mdp import Transitions, build_mdp
from bellman_core.problems.problem import Problem
from bellman_core.problems.settings import quoted

Document = Mapping[str, Any]
Kind = TypeVar("Kind")

COMMON_KEYS = ("title", "source", "gamma")
GRID_KEYS = ("grid", "slip", "step_reward", "bump_reward", "terminal", "wind", "moves", "cells")
TABLE_KEYS = ("transitions", "start", "positions")
JUMP_KEYS = ("on", "reward", "to")
TRIGGERS: tuple[Literal["enter", "leave"], ...] = ("enter", "leave")


def problem_from_toml(document: Document, name: str, where: str) -> Problem:
    settings.check_keys(document, COMMON_KEYS + GRID_KEYS + TABLE_KEYS, where)
    if ("grid" in document) == ("transitions" in document):
        raise BadInput(
            f"{where}: a problem needs either `grid` or `transitions`, above any [table]"
        )
    kind, foreign = ("grid", TABLE_KEYS) if "grid" in document else ("transitions", GRID_KEYS)
    for key in foreign:
        if key in document:
            raise BadInput(f"{where}: `{key}` does not go with `{kind}`")
    title = _typed(document.get("title", name), str, "text in quotes", f"{where}, title")
    source = _typed(document.get("source", ""), str, "text in quotes", f"{where}, source")
    gamma = settings.proportion(document.get("gamma", settings.DEFAULT_GAMMA), f"{where}, gamma")
    if kind == "grid":
        return Problem.from_world(name, title, source, _world(document, where), gamma)
    return replace(_table(document, name, gamma, where), title=title, source=source)


def _typed(value: object, kind: type[Kind], wanted: str, where: str) -> Kind:
    if not isinstance(value, kind):
        raise BadInput(f"{where}: expected {wanted}, not {quoted(value)}")
    return value


def _world(document: Document, where: str) -> World:
    text = document["grid"]
    if isinstance(text, list) and all(isinstance(row, str) for row in text):
        text = "\n".join(text)
    text = _typed(text, str, 'rows of cells between """ marks', f"{where}, grid")
    cells = _typed(document.get("cells", {}), dict, "tables such as [cells.A]", f"{where}, cells")
    for letter, rule in cells.items():
        if not (len(letter) == 1 and letter.isalpha()) or letter == "S":
            raise BadInput(f"{where}, cells: {quoted(letter)} must be one letter, other than S")
        at = f"{where}, cells.{letter}"
        settings.check_keys(_typed(rule, dict, "a table of on, reward and to", at), JUMP_KEYS, at)
        if not (isinstance(rule.get("to"), str) and rule["to"].isalpha()):
            raise BadInput(f'{at}: a jump needs `to`, a letter in the grid, as in to = "S"')
    # A target that is missing is reported before the letters it leaves unexplained.
    for letter, rule in cells.items():
        if rule["to"] not in text and rule["to"] != "S":
            raise _jump_to_nowhere(rule["to"], f"{where}, cells.{letter}")
    world = parse_grid(text, f"{where}, grid", {*cells, *(rule["to"] for rule in cells.values())})
    bump = document.get("bump_reward")
    return replace(
        world,
        rules={letter: _rule(letter, rule, world, where) for letter, rule in cells.items()},
        slip=settings.proportion(document.get("slip", 0), f"{where}, slip"),
        step_reward=settings.number(document.get("step_reward", 0), f"{where}, step_reward"),
        bump_reward=None if bump is None else settings.number(bump, f"{where}, bump_reward"),
        terminal=settings.choice(
            document.get("terminal", "held"), settings.TERMINALS, f"{where}, terminal"
        ),
        wind=_wind(document["wind"], world, f"{where}, wind") if "wind" in document else (),
        moves=_moves(document.get("moves", list(COMPASS)), f"{where}, moves"),
    )


def _jump_to_nowhere(target: str, where: str) -> BadInput:
    return BadInput(f"{where}: it jumps to {quoted(target)}, which is not a letter in the grid")


def _rule(letter: str, rule: Document, world: World, where: str) -> JumpRule:
    where = f"{where}, cells.{letter}"
    if letter not in world.letters.values():
        raise BadInput(f"{where}: the grid has no cell {letter}")
    targets: list[Cell] = [cell for cell, mark in world.letters.items() if mark == rule["to"]]
    if rule["to"] == "S" and world.start:
        targets = [world.start]
    if not targets:
        raise _jump_to_nowhere(rule["to"], where)
    if len(targets) > 1:
        raise BadInput(f"{where}: it jumps to {rule['to']}, which marks {len(targets)} cells")
    reward = settings.number(rule["reward"], f"{where}.reward") if "reward" in rule else None
    on = settings.choice(rule.get("on", "enter"), TRIGGERS, f"{where}.on")
    return JumpRule(on, reward, targets[0])


def _wind(value: object, world: World, where: str) -> tuple[int, ...]:
    pushes = _typed(value, list, "a list with one push for each column", where)
    if len(pushes) != (cols := world.walls.shape[1]):
        raise BadInput(f"{where}: {len(pushes)} pushes for a grid of {cols} columns")
    return tuple(
        settings.whole(push, f"{where}, column {c}", 0, limits.STATES)
        for c, push in enumerate(pushes, 1)
    )


def _moves(value: object, where: str) -> tuple[str, ...]:
    names = _typed(value, list, 'a list such as ["left", "right"]', where)
    moves = tuple(settings.choice(name, STEPS, where) for name in names)
    if not moves or len(set(moves)) < len(moves):
        raise BadInput(f"{where}: list at least one move, and each only once")
    return moves


def _name(value: object, where: str) -> str:
    """States and actions may be numbered as well as named."""
    if isinstance(value, bool) or not isinstance(value, str | int) or not str(value).strip():
        raise BadInput(f"{where}: {quoted(value)} is not a name")
    return str(value).strip()


def _table(document: Document, name: str, gamma: float, where: str) -> Problem:
    layout = "[state, action, next state, probability, reward]"
    given = document["transitions"]
    if not (isinstance(given, list) and given):
        raise BadInput(f"{where}, transitions: expected a list of rows, each {layout}")
    rows = []
    for r, row in enumerate(given, 1):
        at = f"{where}, transitions, row {r}"
        if not (isinstance(row, list) and len(row) == 5):
            raise BadInput(f"{at}: expected five entries, {layout}, not {quoted(row)}")
        state, action, reached = (_name(row[c], f"{at}, column {c + 1}") for c in range(3))
        chance = settings.proportion(row[3], f"{at}, column 4 (probability)")
        reward = settings.number(row[4], f"{at}, column 5 (reward)")
        rows.append((state, action, reached, chance, reward))

    _check_spelling(rows, where)
    states = _numbered([row[0] for row in rows] + [row[2] for row in rows])
    actions = _numbered([row[1] for row in rows])
    table = [(states[s], actions[a], states[t], p, r) for s, a, t, p, r in rows]
    start = None
    if "start" in document:
        at = f"{where}, start"
        start = states[settings.choice(_name(document["start"], at), states, at)]
    mdp = build_mdp(
        list(states), list(actions), gamma, Transitions.from_rows(table), where=where, start=start
    )
    positions = _positions(document.get("positions", {}), states, f"{where}, positions")
    return Problem(name, name, "", mdp, positions=positions, start=start)


def _check_spelling(rows: list[tuple[str, str, str, float, float]], where: str) -> None:
    """A next state with a stray capital would otherwise become a terminal, unnoticed."""
    acting = {row[0] for row in rows}
    spelling = {state.casefold(): state for state in acting if len(state) > 2}
    for r, (_, _, reached, _, _) in enumerate(rows, 1):
        if reached not in acting and (meant := spelling.get(reached.casefold())):
            raise BadInput(
                f"{where}, transitions, row {r}, column 3: {quoted(reached)} has no rows, "
                f"so it would be a terminal; did you mean {quoted(meant)}?"
            )


def _numbered(names: list[str]) -> dict[str, int]:
    """Indices in order of first mention; in numerical order, if every name is a whole number."""
    distinct = list(dict.fromkeys(names))
    if all(re.fullmatch(r"-?[0-9]{1,18}", name) for name in distinct):
        distinct.sort(key=int)
    return {name: index for index, name in enumerate(distinct)}


def _positions(value: object, states: dict[str, int], where: str) -> dict[int, tuple[float, float]]:
    given = _typed(value, dict, "a table of state = [x, y]", where)
    settings.check_keys(given, states, where)
    positions = {}
    for state, point in given.items():
        at = f"{where}, {quoted(state)}"
        if not (isinstance(point, list) and len(point) == 2):
            raise BadInput(f"{at}: expected [x, y], not {quoted(point)}")
        positions[states[state]] = settings.number(point[0], at), settings.number(point[1], at)
    return positions

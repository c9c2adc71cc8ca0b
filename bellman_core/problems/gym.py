"""Gymnasium's tabular environments, read from their table `P[state][action]`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bellman_core.errors import BadInput, needing_extra
from bellman_core.problems import limits, settings
from bellman_core.problems.grid import COMPASS, JumpRule, World
from bellman_core.problems.mdp import MDP, Transitions, build_mdp
from bellman_core.problems.problem import Problem

# Each environment numbers its actions in its own way.
ACTION_NAMES = {
    "FrozenLakeEnv": ("left", "down", "right", "up"),
    "CliffWalkingEnv": ("up", "right", "down", "left"),
    "TaxiEnv": ("south", "north", "east", "west", "pickup", "dropoff"),
}


def load_gym(text: str) -> Problem:
    """`gym:FrozenLake-v1,map_name=8x8,is_slippery=false`."""
    name, *given = (part.strip() for part in text.removeprefix("gym:").split(","))
    where = f"--grid gym:{name}"
    arguments = dict(_argument(part, where) for part in given)
    env = _make(name, arguments, where)
    mdp = _mdp(env, where)
    slug = re.sub(r"[^\w.+-]+", "-", "-".join([name, *given]))[:60]
    start = int(np.argmax(mdp.start_distribution))
    if world := _world(env, arguments):
        board = Problem.from_world(slug, name, "Gymnasium", world, mdp.gamma)
        return replace(board, mdp=mdp, start=start)
    return Problem(slug, name, "Gymnasium", mdp, start=start)


def _argument(part: str, where: str) -> tuple[str, object]:
    key, equals, value = (piece.strip() for piece in part.partition("="))
    if not (equals and key.isidentifier()) or key == "render_mode":
        raise BadInput(f"{where}: {part!r} is not a setting of the problem, as name=value")
    if key == "desc":
        rows = value.split("/")
        if set(value) - set("SFHG/") or "S" not in value or len(set(map(len, rows))) > 1:
            raise BadInput(f"{where}: desc takes equal rows of S, F, H and G, such as SFF/FHG")
        limits.check(len(value), limits.STATES, "cells", where)
        return key, rows
    if key == "reward_schedule":
        return key, tuple(settings.number(r, f"{where}, {key}") for r in value.split(":"))
    if value.lower() in ("true", "false"):
        return key, value.lower() == "true"
    if re.fullmatch(r"[-+]?[0-9]{1,18}", value):
        return key, int(value)
    if settings.looks_numeric(value):
        return key, settings.number(value, f"{where}, {key}")
    if key.startswith(("is_", "fickle_")):  # any other text would count as true
        raise BadInput(f"{where}, {key}: must be true or false, not {value!r}")
    return key, value


def _make(name: str, arguments: Mapping[str, Any], where: str) -> Any:
    with needing_extra("gym", where):
        import gymnasium
    # Gymnasium imports the module in `module:Env`, and whatever an entry point names. So it is
    # handed only a spec: one of its tabular ones, or one that this process registered itself.
    specs = {
        key: spec
        for key, spec in gymnasium.registry.items()
        if str(spec.entry_point).startswith("gymnasium.envs.toy_text.")
        or not str(getattr(spec.entry_point, "__module__", spec.entry_point)).startswith(
            "gymnasium"
        )
    }
    spec = specs[settings.choice(name, specs, "--grid gym:ID")]
    if arguments.get("fickle_passenger"):
        raise BadInput(f"{where}: fickle_passenger acts outside the environment's table")
    try:
        env = gymnasium.make(spec, disable_env_checker=True, **arguments).unwrapped
    except (TypeError, ValueError, LookupError, AssertionError, gymnasium.error.Error) as error:
        reason = str(error).partition(" was raised from")[0]
        raise BadInput(f"{where}: Gymnasium refused its arguments: {reason}") from None
    if not hasattr(env, "P"):
        raise BadInput(f"{where}: this environment has no table of transitions")
    return env


def _mdp(env: Any, where: str) -> MDP:
    count = len(env.P)
    own_names = ACTION_NAMES.get(type(env).__name__) or tuple(map(str, range(env.action_space.n)))
    actions = COMPASS if set(own_names) == set(COMPASS) else own_names

    def outcomes(s: int, a: int) -> Any:
        listed = env.P[s][a]  # a slippery board lists the intended move between the two slips
        return [listed[i] for i in (1, 0, 2)] if actions is COMPASS and len(listed) == 3 else listed

    rows = [
        (s, actions.index(own_names[a]), int(reached), chance, reward, bool(terminated))
        for s in range(count)
        for a in range(len(env.P[s]))
        for chance, reached, reward, terminated in outcomes(s, a)
    ]
    if any(row[3] < 0 for row in rows):
        raise BadInput(f"{where}: these arguments give a negative probability")
    # `terminated` belongs to a transition. A state only ever entered that way is a terminal. Where
    # play can also pass through it (Taxi), the terminated transitions lead to an added state.
    ending = {reached for _, _, reached, _, _, terminated in rows if terminated}
    passed = {reached for s, _, reached, _, _, ends in rows if not ends and s not in ending}
    while more := {t for s, _, t, _, _, ends in rows if not ends and s in passed} - passed:
        passed |= more
    starts = np.asarray(getattr(env, "initial_state_distrib", np.arange(count) == 0), dtype=float)
    terminals = ending - passed
    table = [
        (s, a, count if terminated and reached not in terminals else reached, chance, reward)
        for s, a, reached, chance, reward, terminated in rows
        if s not in terminals
    ]
    states = [*map(str, range(count)), *(["end"] if ending & passed else [])]
    return build_mdp(
        states,
        actions,
        settings.DEFAULT_GAMMA,
        Transitions.from_rows(table),
        where=where,
        start=np.pad(starts, (0, len(states) - count)),
    )


def _world(env: Any, arguments: Mapping[str, Any]) -> World | None:
    """The board that an environment is played on, if it is one that we can draw."""
    kind = type(env).__name__
    if kind not in ("FrozenLakeEnv", "CliffWalkingEnv"):
        return None
    shape: Sequence[int] = env.desc.shape if kind == "FrozenLakeEnv" else env.shape
    row, col = divmod(int(np.argmax(env.initial_state_distrib)), shape[1])
    world = World(
        np.zeros(shape, dtype=bool), np.full(shape, np.nan), (row, col), numbered_states=True
    )
    first_move = env.P[row * shape[1] + col][0]
    slippery = len(first_move) > 1
    if kind == "CliffWalkingEnv":
        world.numbers[-1, -1] = 0
        return replace(
            world,
            letters={(shape[0] - 1, c): "C" for c in range(1, shape[1] - 1)},
            rules={"C": JumpRule("enter", -100.0, (row, col))},
            slip=2 / 3 if slippery else 0.0,
            step_reward=-1.0,
        )
    goal, hole, frozen = arguments.get("reward_schedule", (1.0, 0.0, 0.0))
    world.numbers[env.desc == b"G"], world.numbers[env.desc == b"H"] = goal, hole
    slip = 2 * first_move[0][0] if slippery else 0.0
    return replace(world, slip=slip, step_reward=frozen, terminal="entry")

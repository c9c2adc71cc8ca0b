"""A grid world: its rules as written (`World`), compiled to an MDP and a picture (`Grid`).

Every step below works on all cells at once, so a large board costs no Python loop over cells.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from bellman_core.problems.mdp import (
    MDP,
    Bools,
    Floats,
    Ints,
    Transitions,
    build_mdp,
    freeze_arrays,
)
from bellman_core.problems.settings import Terminal

Cell = tuple[int, int]  # (row, col), from 0 at the top left

STEPS: Mapping[str, Cell] = {
    "up": (-1, 0),
    "right": (0, 1),
    "down": (1, 0),
    "left": (0, -1),
    "up-right": (-1, 1),
    "down-right": (1, 1),
    "down-left": (1, -1),
    "up-left": (-1, -1),
    "stay": (0, 0),
}
COMPASS = ("up", "right", "down", "left")
ARROWS: Mapping[str, str] = dict(zip(STEPS, "↑→↓←↗↘↙↖o", strict=True))


class Jump(NamedTuple):
    on: Literal["enter", "leave"]
    reward: float
    to: int  # a state


class JumpRule(NamedTuple):
    """What the cells of one letter do. With no reward of its own, a jump pays the step reward."""

    on: Literal["enter", "leave"]
    reward: float | None
    to: Cell


@dataclass(frozen=True, eq=False)
class World:
    walls: Bools  # [rows, cols]
    numbers: Floats  # [rows, cols], nan where there is no terminal
    start: Cell | None = None
    letters: Mapping[Cell, str] = field(default_factory=dict)
    rules: Mapping[str, JumpRule] = field(default_factory=dict)
    slip: float = 0.0
    step_reward: float = 0.0
    bump_reward: float | None = None
    terminal: Terminal = "held"
    wind: tuple[int, ...] = ()
    moves: tuple[str, ...] = COMPASS
    numbered_states: bool = False  # "7" as in Gymnasium, not "1,3"


@dataclass(frozen=True, eq=False)
class Grid:
    rows: int
    cols: int
    state_at: Ints  # [rows, cols], -1 for a wall
    cell_of: Ints  # [S, 2]
    terminal_number: Floats  # [S] as written in the file; nan where not terminal
    letters: Mapping[int, str]  # by state; the start's S is not among them
    jumps: Mapping[int, Jump]  # by state
    wind: tuple[int, ...]  # the upward push in each column; empty when there is none
    steps: tuple[Cell, ...]  # (drow, dcol) for each of the MDP's actions
    aimed: Ints  # [P] where a pair ends up when it does not slip, after any wind and jump
    blocked: Bools  # [P] whether that move hits a wall or the edge

    def __post_init__(self) -> None:
        freeze_arrays(self)


class _Move(NamedTuple):
    """What one step does from every cell that is not terminal."""

    next_state: Ints
    reward: Floats
    blocked: Bools


class _Board:
    """A world's cells by state, and what a step does on them."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.cell_of = np.argwhere(~world.walls)
        self.state_at = np.full(world.walls.shape, -1)
        self.state_at[~world.walls] = np.arange(len(self.cell_of))
        self.bordered = np.pad(self.state_at, 1, constant_values=-1)
        self.numbers = world.numbers[~world.walls]
        self.live = np.flatnonzero(np.isnan(self.numbers))
        self.jumps = {
            int(self.state_at[cell]): self._jump(world.rules[letter])
            for cell, letter in world.letters.items()
            if letter in world.rules
        }

    def _jump(self, rule: JumpRule) -> Jump:
        reward = self.world.step_reward if rule.reward is None else rule.reward
        return Jump(rule.on, reward, int(self.state_at[rule.to]))

    def _neighbour(self, states: Ints, drow: int | Ints, dcol: int) -> Ints:
        row, col = self.cell_of[states].T
        return np.asarray(self.bordered[row + 1 + drow, col + 1 + dcol])

    def _travel(self, step: Cell) -> tuple[Ints, Bools]:
        """Where the step and then the wind take each cell, and whether the step was blocked."""
        wind = np.array(self.world.wind or (0,) * self.world.walls.shape[1])
        push = wind[self.cell_of[self.live, 1]]
        # A step down cancels one unit of wind before either meets a wall, as in Sutton & Barto.
        cancelled = ((push > 0) & (step[0] > 0)).astype(np.int64)
        ahead = self._neighbour(self.live, step[0] - cancelled, step[1])
        blocked = ahead < 0
        landed = np.where(blocked, self.live, ahead)
        if push.any():
            rows = np.arange(len(self.state_at))[:, None]
            ceiling = np.maximum.accumulate(np.where(self.world.walls, rows + 1, 0))
            row, col = self.cell_of[landed].T
            landed = self.state_at[np.maximum(row - push + cancelled, ceiling[row, col]), col]
        return landed, blocked

    def move(self, step: Cell) -> _Move:
        world = self.world
        landed, blocked = self._travel(step)
        reward = np.full(len(landed), world.step_reward, dtype=float)
        if world.bump_reward is not None:
            reward[blocked] = world.bump_reward
        if world.terminal == "entry":
            reward = np.where(np.isnan(self.numbers[landed]), reward, self.numbers[landed])
        for on, trigger in (("enter", landed), ("leave", self.live)):
            target, pay = np.full(len(self.numbers), -1), np.zeros(len(self.numbers))
            for s, jump in self.jumps.items():
                if jump.on == on:
                    target[s], pay[s] = jump.to, jump.reward
            jumping = target[trigger] >= 0
            landed = np.where(jumping, target[trigger], landed)
            reward = np.where(jumping, pay[trigger], reward)
            blocked = blocked & ~jumping
        return _Move(landed, reward, blocked)


def compile_world(world: World, gamma: float, where: str) -> tuple[MDP, Grid]:
    board = _Board(world)
    steps = tuple(STEPS[name] for name in world.moves)
    # Straight on, then a slip to the left-hand side and to the right-hand side.
    chances = [1 - world.slip, world.slip / 2, world.slip / 2] if world.slip else [1.0]
    ways = [[(dr, dc), (-dc, dr), (dc, -dr)][: len(chances)] for dr, dc in steps]
    moves = {step: board.move(step) for step in {step for way in ways for step in way}}

    # Each column of the table is shaped [cell, action, way], then flattened.
    next_state = np.array([[moves[step].next_state for step in way] for way in ways])
    reward = np.array([[moves[step].reward for step in way] for way in ways])
    next_state, reward = np.moveaxis(next_state, 2, 0), np.moveaxis(reward, 2, 0)
    table = Transitions(
        state=np.repeat(board.live, len(steps) * len(chances)),
        action=np.tile(np.repeat(np.arange(len(steps)), len(chances)), len(board.live)),
        next_state=next_state.ravel(),
        probability=np.tile(chances, len(board.live) * len(steps)),
        reward=reward.ravel(),
    )
    cells = enumerate(board.cell_of.tolist())
    mdp = build_mdp(
        [str(s) if world.numbered_states else f"{row},{col}" for s, (row, col) in cells],
        world.moves,
        gamma,
        table,
        where=where,
        terminal_value=None if world.terminal == "entry" else np.nan_to_num(board.numbers),
        start=None if world.start is None else int(board.state_at[world.start]),
    )
    grid = Grid(
        rows=world.walls.shape[0],
        cols=world.walls.shape[1],
        state_at=board.state_at,
        cell_of=board.cell_of,
        terminal_number=board.numbers,
        letters={int(board.state_at[cell]): letter for cell, letter in world.letters.items()},
        jumps=board.jumps,
        wind=world.wind if any(world.wind) else (),
        steps=steps,
        aimed=next_state[:, :, 0].ravel(),
        blocked=np.array([moves[step].blocked for step in steps]).T.ravel(),
    )
    return mdp, grid

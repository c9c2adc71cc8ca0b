"""A problem: an MDP, with what it is called and how it is drawn."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from bellman_core.errors import BadInput
from bellman_core.problems import settings
from bellman_core.problems.grid import Grid, World, compile_world
from bellman_core.problems.mdp import MDP, Floats
from bellman_core.problems.settings import Terminal


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    name: str  # short, and safe in a file name
    title: str
    source: str
    mdp: MDP
    grid: Grid | None = None
    positions: Mapping[int, tuple[float, float]] = field(default_factory=dict)
    start: int | None = None
    world: World | None = None  # the rules behind `grid`, kept so that they can be varied

    @classmethod
    def from_world(
        cls, name: str, title: str, source: str, world: World, gamma: float
    ) -> "Problem":
        mdp, grid = compile_world(world, gamma, name)
        start = None if world.start is None else int(grid.state_at[world.start])
        return cls(name, title, source, mdp, grid, start=start, world=world)

    def __repr__(self) -> str:
        return f"<Problem {self.name}: {len(self.mdp.states)} states, gamma {self.mdp.gamma}>"

    @property
    def slip(self) -> float:
        return self.world.slip if self.world else 0.0

    @property
    def step_reward(self) -> float:
        return self.world.step_reward if self.world else 0.0

    @property
    def terminal(self) -> Terminal:
        return self.world.terminal if self.world else "held"

    @property
    def initial_values(self) -> Floats:
        """[S] the values at sweep 0."""
        values = self.mdp.terminal_value
        return np.zeros_like(values) if self.terminal == "exit" else values.copy()

    def changed(
        self,
        *,
        gamma: float | None = None,
        slip: float | None = None,
        step_reward: float | None = None,
        terminal: str | None = None,
    ) -> "Problem":
        """The same problem with the given settings in place of its own."""
        gamma = self.mdp.gamma if gamma is None else settings.proportion(gamma, "--gamma")
        world = self.world
        if slip is not None:
            slip = settings.proportion(slip, "--slip")
            world = replace(self._needs(world, "--slip"), slip=slip)
        if step_reward is not None:
            step_reward = settings.number(step_reward, "--step-reward")
            world = replace(self._needs(world, "--step-reward"), step_reward=step_reward)
        if terminal is not None:
            convention = settings.choice(terminal, settings.TERMINALS, "--terminal")
            world = replace(self._needs(world, "--terminal"), terminal=convention)
        if world is not None and world is not self.world:
            return self.from_world(self.name, self.title, self.source, world, gamma)
        if gamma == self.mdp.gamma:
            return self
        return replace(self, mdp=replace(self.mdp, gamma=gamma))

    def with_terminal(self, s: int, number: float) -> "Problem":
        """The same grid with state `s` turned into a terminal worth `number`."""
        world = self._needs(self.world, "a new terminal")
        row, col = np.argwhere(~world.walls)[s].tolist()
        if (row, col) == world.start:
            raise BadInput(f"{self.name}: the start cannot become a terminal")
        numbers = world.numbers.copy()
        numbers[row, col] = settings.number(number, "the new terminal")
        letters = {cell: letter for cell, letter in world.letters.items() if cell != (row, col)}
        world = replace(world, numbers=numbers, letters=letters)
        return self.from_world(self.name, self.title, self.source, world, self.mdp.gamma)

    def _needs(self, world: World | None, what: str) -> World:
        if world is None:
            raise BadInput(f"{what} needs a grid, and {self.name} is a table of transitions")
        return world

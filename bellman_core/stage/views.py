"""Chooses the picture that fits a problem, and shares out the frame round it."""

from dataclasses import dataclass

import numpy as np

from bellman_core.errors import BadInput
from bellman_core.explain.direction import Direction
from bellman_core.explain.display import Format, Scale, occupied
from bellman_core.explain.numbers import signed
from bellman_core.explain.scores import Scores
from bellman_core.problems.mdp import Floats
from bellman_core.problems.problem import Problem
from bellman_core.stage.equation import Equation
from bellman_core.stage.frame import CONTENT, Box
from bellman_core.stage.pictures.blocks import blocks_of
from bellman_core.stage.pictures.board import Board, number_room
from bellman_core.stage.pictures.graph import Graph, suits_a_graph
from bellman_core.stage.pictures.graph_places import given_places
from bellman_core.stage.pictures.grid_view import Cells
from bellman_core.stage.pictures.heat_map import HeatMap
from bellman_core.stage.pictures.value_chart import ValueChart
from bellman_core.stage.pictures.wedges import wedges_of
from bellman_core.stage.text import SMALL, width_of
from bellman_core.stage.view import View

STRETCHES = (1, 1.2, 1.45)


def view_of(
    problem: Problem, seen: Floats, box: Box, direction: Direction, scale: Scale | None = None
) -> View:
    """A picture inside `box`, with room for every row of values in `seen`, showing the first."""
    if direction.view == "blocks":
        if direction.show == "q":
            raise BadInput("--show q does not go with --view blocks: a block has one height")
        return blocks_of(problem, seen, box, direction, scale)
    if direction.show == "q" and problem.grid is not None:
        return wedges_of(problem, seen, box, direction, scale)
    seen = np.atleast_2d(seen)
    scale = scale or Scale.of((problem, seen))
    written = occupied(problem) & ~problem.mdp.is_terminal
    say = Format.of(seen[:, written], direction.digits)
    view: View
    if problem.grid is not None:
        board = _board(problem, seen[:, written], box, scale, say)
        view = board or HeatMap(problem, box, scale, say, seen)
    elif suits_a_graph(problem):
        view = _graph(problem, seen, box, scale, direction)
    elif direction.show == "q":
        raise BadInput(f"--show q: {problem.name} is too large to draw with its action values")
    else:
        view = ValueChart(problem, box, scale, say, seen)
    view.set_values(seen[0])
    return view


def _graph(problem: Problem, seen: Floats, box: Box, scale: Scale, direction: Direction) -> Graph:
    mdp, scores = problem.mdp, Scores(problem.mdp, seen, direction)
    figures = [seen[:8, ~mdp.is_terminal], seen[-1, ~mdp.is_terminal]]
    if direction.show == "q" or not mdp.deterministic:
        # Whole values may still be made of fractions, which the working has to show.
        figures += [scores.sample(), mdp.probability * mdp.reward]
    say = Format.of(np.concatenate([part.ravel() for part in figures]), direction.digits)
    return Graph(problem, box, scale, say, seen, scores if direction.show == "q" else None)


def _needed(words: str) -> float:
    # A leading zero is the first thing to go where the arrows would touch it.
    return width_of(words, SMALL) + 0.08 * ("0." in words[:3])


def _board(problem: Problem, seen: Floats, box: Box, scale: Scale, say: Format) -> View | None:
    """The squarest tiles that keep the most decimals; None if numbers do not fit."""
    assert problem.grid is not None
    choices = []
    for stretch in STRETCHES:
        cells = Cells(problem.grid, box, stretch)
        if (room := number_room(cells)) <= 0:
            return None
        if fit := say.narrowed(seen, lambda words: _needed(words) <= room):
            choices.append((fit, cells))
    if not choices:
        return None
    jumps = [jump.reward for jump in problem.grid.jumps.values() if jump.on == "enter"]
    payoffs = [*problem.grid.terminal_number[problem.mdp.is_terminal], *jumps]
    widest = max((width_of(signed(payoff), SMALL) for payoff in payoffs), default=0)
    fit, cells = max(
        choices, key=lambda c: (c[0].decimals, c[1].width >= widest + 0.2, not c[0].bare_point)
    )
    return Board(problem, cells, scale, fit, seen)


@dataclass(frozen=True)
class Layout:
    """Room for a problem's picture, an equation, and the working."""

    view: Box
    equation: Box
    work: Box

    @staticmethod
    def of(problem: Problem, *, averaged: bool = False) -> "Layout":
        """The picture at the left; or, if that gives larger cells, across the top."""
        grid = problem.grid
        left = CONTENT.cut_left(float(np.clip(0.88 * grid.cols, 6.4, 7.3)) if grid else 7)[0]
        top, below = CONTENT.cut_top(3.05, gap=0.2)
        across = Layout(top, *below.cut_left(6.1, gap=0.3))
        if grid is None and _is_a_row(problem):
            return across
        if grid is not None:
            beside, above = Cells(grid, left, STRETCHES[-1]), Cells(grid, top, STRETCHES[-1])
            if _roominess(above) > 1.1 * _roominess(beside):
                return across
            if grid.cols <= 3 and grid.rows >= grid.cols:
                left = left.cut_left(5.7)[0]
        panel = CONTENT.trimmed(left=left.width + 0.25)
        return Layout(left, *panel.cut_top(Equation.height_for(problem, averaged), gap=0.15))

    @property
    def panel(self) -> Box:
        """The equation's room and the working's, as one."""
        return Box(self.equation.left, self.work.bottom, self.work.right, self.equation.top)


def _roominess(cells: Cells) -> float:
    """A cell's size for holding a number; past a point, more is no better."""
    return min(cells.height, cells.width / 1.3, 0.9)


def _is_a_row(problem: Problem) -> bool:
    places = given_places(problem)
    if places is None or not suits_a_graph(problem):
        return False
    return len(places) > 2 and bool(np.ptp(places.imag) <= 0.1 * np.ptp(places.real))

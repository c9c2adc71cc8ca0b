"""A key to a problem's picture and rules, for a scene's first beat."""

from collections.abc import Iterator

import numpy as np
from manim import Group, Mobject

from bellman_core.explain.numbers import trimmed
from bellman_core.explain.sums import Piece
from bellman_core.problems.problem import Problem
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, point
from bellman_core.stage.pictures.graph import Graph
from bellman_core.stage.pictures.value_chart import ValueChart
from bellman_core.stage.pictures.wedges import Wedges
from bellman_core.stage.shapes import Arrow, Shape
from bellman_core.stage.text import SMALL, row, text
from bellman_core.stage.view import View

_ICON = Box.around(point(0, 0), 0.56, 0.56)
_PITCH = 0.85
_COLUMN = 6.2
_ENDS = Piece("a terminal: the game ends")


def legend(view: View, box: Box) -> list[Group]:
    """A line for each thing that needs explaining, in as many columns as `box` needs."""
    entries = list(_entries(view))
    columns = box.columns(max(1, int(box.width / _COLUMN)))
    rows = -(-len(entries) // len(columns))
    pitch = min(_PITCH, box.height / rows)
    labels = [row(pieces, 0.4 if columns[0].width > 6 else SMALL) for _, pieces in entries]
    width = 0.85 + max(label.advance for label in labels)
    lines = []
    for i, ((icon, _), label) in enumerate(zip(entries, labels, strict=True)):
        left, y = columns[i // rows].x - width / 2, box.y + pitch * ((rows - 1) / 2 - i % rows)
        icon.shift(point(left + _ICON.right, y))
        lines.append(Group(icon, label.on(point(left + 0.85, y), "left")))
    return lines


def _entries(view: View) -> Iterator[tuple[Mobject, list[Piece]]]:
    problem = view.problem
    mdp, grid = problem.mdp, problem.grid
    if grid is not None:
        if problem.start is not None:
            yield _start(view), [Piece("the start")]
        if mdp.is_terminal.any():
            yield _terminal()
        if (grid.state_at < 0).any():
            hatching = outlines.joined(
                [outlines.rectangle(_ICON, 0.07), outlines.hatching(_ICON, 0.2)]
            )
            yield (
                Shape(hatching, stroke="line", width=1.4),
                [Piece("a wall: bump it and stay put")],
            )
        pay = Piece(f"r = {trimmed(problem.step_reward)}", "reward")
        yield _arrows("ink", *grid.steps), [Piece("a step pays "), pay]
        if (bump := _bump_reward(problem)) != problem.step_reward:
            cost = Piece(trimmed(bump), "reward")
            yield _arrows("ink", (0, 1)).add(_barrier()), [Piece("a blocked step pays "), cost]
        if isinstance(view, Wedges):
            yield _cut_tile(), [Piece("a wedge: one move's score")]
        if problem.slip:
            chance = Piece(trimmed(problem.slip, 3), "chance")
            yield _arrows("chance", (-1, 0), (1, 0)), [Piece("chance to slip sideways: "), chance]
        if grid.jumps:
            yield (
                _arrows("reward", (0, 1)),
                [Piece("a jump, with its own "), Piece("reward", "reward")],
            )
        if any(grid.wind):
            yield _arrows("muted", (-1, 0)), [Piece("wind pushes you, in cells")]
    if isinstance(view, Graph):
        yield from _graph_entries(view)
    if isinstance(view, ValueChart):
        yield from _chart_entries(view)
    discount = Piece(trimmed(mdp.gamma, 8), "discount")
    yield text("γ", 0.5, "discount").on(point(0, 0.08)), [Piece("a step later counts × "), discount]


def _bump_reward(problem: Problem) -> float:
    mdp, grid = problem.mdp, problem.grid
    assert grid is not None
    state = mdp.pair_state[mdp.outcome_pair]
    bumps = grid.blocked[mdp.outcome_pair] & (mdp.next_state == state)
    rewards = mdp.reward[bumps & ~np.isin(state, list(grid.jumps))]
    # A slip into a cliff may also end where it began.
    return float(rewards[0]) if np.unique(rewards).size == 1 else problem.step_reward


def _barrier() -> Shape:
    ends = point(_ICON.right + 0.04, -0.22), point(_ICON.right + 0.04, 0.22)
    return Shape(outlines.polyline(ends), stroke="ink", width=3)


def _cut_tile() -> Group:
    wedge = [point(0, 0), point(_ICON.right, _ICON.bottom), point(_ICON.right, _ICON.top)]
    return Group(_tile(), Shape(outlines.polygons(wedge), fill="value"))


def _graph_entries(graph: Graph) -> Iterator[tuple[Mobject, list[Piece]]]:
    mdp = graph.problem.mdp
    disc = Shape(outlines.circle(point(0, 0), 0.28), fill="zero", stroke="muted", width=1.6)
    yield disc, [Piece("a state, and its value")]
    if mdp.is_terminal.any():
        yield _terminal()
    dot = Shape(outlines.circle(point(-0.08, 0), 0.065), fill="muted")
    yield (
        Group(_arrows("muted", (0, 1)), dot),
        [Piece("a move, and its "), Piece("reward", "reward")],
    )
    if graph.q_numbers:
        yield (
            text("𝑞", 0.5, "value").on(point(0, 0.08)),
            [Piece("a move's own "), Piece("value", "value")],
        )
    if not mdp.deterministic:
        ways = ([point(-0.15, 0), point(0.4, y)] for y in (-0.22, 0.22))
        fork = Group(*(Arrow(way, "muted", width=2.5, head=0.13) for way in ways)).add(
            Shape(outlines.circle(point(-0.15, 0), 0.065), fill="muted")
        )
        yield fork.shift(point(-0.1, 0)), [Piece("an outcome, and its "), Piece("chance", "chance")]


def _chart_entries(chart: ValueChart) -> Iterator[tuple[Mobject, list[Piece]]]:
    yield chart.swatch(_ICON), [Piece("each state's "), Piece("value", "value")]
    yield chart.swatch(_ICON, earlier=True), [Piece("the values it had before")]
    if chart.problem.mdp.is_terminal.any():
        square = Shape(outlines.rectangle(_ICON.grown(-0.2)), stroke="ink", width=1.5)
        yield square, [_ENDS]


def _terminal() -> tuple[Mobject, list[Piece]]:
    inner = Shape(outlines.rectangle(_ICON.grown(-0.08), 0.04), stroke="ink", width=1.8)
    return Group(_tile(), inner), [_ENDS]


def _tile() -> Shape:
    return Shape(outlines.rectangle(_ICON, 0.07), fill="zero", stroke="line", width=1)


def _start(view: View) -> Group:
    if view.letters_start:
        return Group(_tile(), text("S", 0.4).on(point(0, 0)))
    return Group(_tile(), Shape(outlines.folded_corner(_ICON.grown(-0.03), 0.24), fill="ink"))


def _arrows(colour: str, *steps: tuple[int, int]) -> Group:
    headings = [point(right, -down) for down, right in steps if down or right]
    tips = [0.3 * heading / np.linalg.norm(heading) for heading in headings]
    tail = -1 if len(tips) == 1 else 0
    return Group(*(Arrow([tail * tip, tip], colour, width=2.5, head=0.12) for tip in tips))

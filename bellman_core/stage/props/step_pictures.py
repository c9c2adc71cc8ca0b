"""Pictures of action values, as wedges or on a graph's dots, and marks for one step on them."""

from dataclasses import replace

import numpy as np
from manim import Mobject

from bellman_core.errors import BadInput
from bellman_core.explain.direction import Direction
from bellman_core.explain.stories.next_terms import Transition
from bellman_core.solvers.trace import Trace
from bellman_core.stage.frame import Box, Layer
from bellman_core.stage.pictures.graph import Graph, suits_a_graph
from bellman_core.stage.pictures.wedges import Wedges, wedges_of
from bellman_core.stage.props.target_card import MOST_CHIPS
from bellman_core.stage.shapes import Shape
from bellman_core.stage.views import view_of

Picture = Wedges | Graph


def picture_of(trace: Trace, box: Box, direction: Direction) -> Picture:
    """The action values at the end of `trace`."""
    problem, values = trace.problem, trace.values[-1]
    if problem.grid is not None:
        return wedges_of(problem, values, box, direction, seen_q=trace.q())
    if not suits_a_graph(problem) or np.diff(problem.mdp.pair_start).max() > MOST_CHIPS:
        raise BadInput(
            f"--grid: {problem.name} has too many states or moves to draw each move's value; "
            "try a smaller problem, such as student"
        )
    graph = view_of(problem, values, box, replace(direction, show="q"))
    assert isinstance(graph, Graph)
    return graph


def move_mark(picture: Picture, pair: int) -> Shape:
    if isinstance(picture, Wedges):
        return picture.highlight_pairs([pair])
    edges = picture.arrow_outlines(np.array([pair]))
    return Shape(edges, fill="ink", layer=Layer.MARK + 0.1, is_arrow=True)


def step_marks(picture: Picture, step: Transition) -> list[Mobject]:
    """The move that was taken, the way it led, and the state where it landed."""
    state, landing = step.walk[-2:]
    reached = picture.highlight([landing], "value")
    if isinstance(picture, Graph):
        return [picture.highlight([state]), picture.along_action(step.pair, landing), reached]
    way = [picture.link(state, landing)] if state != landing else []
    tags = [picture.tag(s, name) for s, name in {landing: "s'", state: "s"}.items()]
    return [move_mark(picture, step.pair), *way, reached, *tags]

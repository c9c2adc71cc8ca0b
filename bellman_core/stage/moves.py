"""Pieces of choreography that several scenes share."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from manim import Group, Mobject

from bellman_core.solvers.walk import Walk
from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Layer
from bellman_core.stage.motion import Motion, along, appear, arrive, during, linear, smooth, within
from bellman_core.stage.shapes import Shape, evenly_spaced, set_presence
from bellman_core.stage.text import Label
from bellman_core.stage.view import View
from bellman_core.stage.working import Line


def gather(label: Label, origins: Mapping[str, Mobject | Box]) -> list[Motion]:
    """Each part with an origin flies in from it; the others fade in."""
    return [
        arrive(part, origins[part.key]).during(0.05, 0.8)
        if part.key in origins
        else appear(part).during(0.4, 0.8)
        for part in label.parts
    ]


def work_out(line: Line, origins: Mapping[str, Mobject | Box]) -> list[Motion]:
    answer = [appear(label).during(0.7, 1) for label in (line.sign, line.result)]
    return [appear(line.title).during(0, 0.3), *gather(line.working, origins), *answer]


def fill_in(line: Line, view: View) -> list[Motion]:
    """A line of working appears; the value it reads flies in from its tile; then the result."""
    source = line.entry.source
    return work_out(line, {} if source is None else {"value": view.spot(source)})


def walk_along(view: View, states: Sequence[int]) -> Motion:
    """A walker steps through `states`, leaving an arrow for each step and an outline at the end."""
    steps = [(a, b) for a, b in pairwise(states) if a != b]
    links = [view.link(a, b) for a, b in steps]
    size = view.spot(states[0]).height
    dot = outlines.circle(np.zeros(3), float(np.clip(0.13 * size, 0.05, 0.2)))
    walker = Shape(fill="ink", stroke="background", width=3, layer=Layer.FLYING)
    rim = view.highlight([states[0]])
    rim.stroke_width *= 0.7
    visited = [states[0], *(b for _, b in steps)]
    ways = [
        evenly_spaced(np.vstack([view.center_of(a), link.way, view.center_of(b)]))
        for (a, b), link in zip(steps, links, strict=True)
    ]
    drawn = [0.0] * len(links)
    for link in links:
        link.reach(0)
    set_presence(rim, 0)

    def step(t: float) -> None:
        done, rest = divmod(within(t, 0.08, 0.92) * len(links), 1)
        travelled = done + (smooth(rest) if len(links) <= 16 else rest)
        leg = min(int(travelled), len(ways) - 1)
        walker.points = dot + (
            along(ways[leg], travelled - leg) if ways else view.center_of(states[0])
        )
        walker.set_presence(within(t, 0, 0.08) * (1 - within(t, 0.9, 1)))
        for i, link in enumerate(links):
            if (share := within(travelled, i, i + 1)) != drawn[i]:
                drawn[i] = share
                link.reach(share)
        # Between small cells the arrows are stubs or less, so the path keeps its outlines.
        passed = visited[: 1 + round(travelled)]
        rim.enclose(passed if 0.3 < size < 1.2 or size < 0.08 else passed[-1:])
        rim.set_presence(within(t, 0, 0.08))

    return Motion(Group(*links, rim, walker), step, ease=linear)


def final_walk(view: View, walk: Walk) -> list[Motion]:
    """Its long arrows stand in for the short ones, where it goes the way they point."""
    unwalked = view.arrows.copy()
    if walk.kind != "likeliest":
        unwalked[np.array(walk.pairs)[np.diff(walk.states) != 0]] = False
    return [
        walk_along(view, walk.states),
        *during(0, 0.15, [view.to_arrows(unwalked), view.dim_arrows()]),
    ]

"""Policy iteration's loop: a policy is evaluated into values, which improve the policy."""

import numpy as np
from manim import Group

from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Layer, point
from bellman_core.stage.motion import Motion, along
from bellman_core.stage.shapes import Arrow, Shape
from bellman_core.stage.text import text
from bellman_core.stage.theme import mix


class Cycle(Group):
    """A bead runs round it. Whole turns count rounds; the first half of one is `evaluate`."""

    def __init__(self, box: Box) -> None:
        across, up = min(2.2, box.width / 2 - 1), min(0.95, box.height / 2 - 0.08)
        angle = np.linspace(np.pi, -np.pi, 161)
        self._track = box.center + np.stack(
            [across * np.cos(angle), up * np.sin(angle), 0 * angle], axis=1
        )
        self._pills, self._arcs, self._verbs = [], [], []
        super().__init__()
        halves = (("policy", "ink", "evaluate", -1), ("values", "value", "improve", 1))
        pills = [Box.around(box.center + point(side * across, 0), 1.6, 0.64) for side in (-1, 1)]
        for (noun, role, verb, side), pill, way in zip(
            halves, pills, (self._track[:81], self._track[80:]), strict=True
        ):
            rim = outlines.rectangle(pill, 0.32)
            self._pills.append(
                Shape(rim, fill="zero", stroke=role, width=2.5, layer=Layer.MARK + 0.2)
            )
            self._arcs.append(Arrow(way, "line", avoid=[each.grown(0.05) for each in pills]))
            self._verbs.append(
                text(verb, colour="muted").on(box.center - point(0, side * up * 0.48))
            )
            self.add(text(noun, colour=role).on(pill.center + point(0, 0.04)))
        self._bead = Shape(fill="ink", layer=Layer.MARK + 0.1)
        self.add(*self._pills, *self._arcs, *self._verbs, self._bead)
        self._light((0, 0))

    def set_turns(self, turns: float) -> None:
        self._bead.points = outlines.circle(along(self._track, turns % 1), 0.12)

    def _light(self, levels: tuple[float, float]) -> None:
        self._levels = levels
        for arc, verb, level in zip(self._arcs, self._verbs, levels, strict=True):
            colour = mix("line", "ink", level)
            arc.shaft.paint(stroke=colour)
            arc.tip.paint(colour)
            verb.parts[0].paint(mix("muted", "ink", level))

    def evaluate(self) -> Motion:
        return self._half(0)

    def improve(self) -> Motion:
        return self._half(1)

    def announce_improve(self) -> Motion:
        """The second half lights up, while the bead waits."""
        return Motion(self, lambda t: self._light((1 - t, t)))

    def _half(self, half: int) -> Motion:
        is_lit = self._levels[half] == 1

        def step(t: float) -> None:
            self.set_turns((half + t) / 2)
            lit = 1 if is_lit else min(1, 8 * t)
            self._light((1 - lit, lit) if half else (lit, 1 - lit))

        return Motion(self, step)

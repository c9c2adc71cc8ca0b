"""The base scene: a heading, a caption, and a story told in named beats."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

from manim import Camera, ManimColor, Scene, Wait, config

from bellman_core.errors import BadInput
from bellman_core.explain.captions import Line, Remark, Script, reading_seconds, two_lines
from bellman_core.explain.direction import Direction
from bellman_core.explain.sums import Piece
from bellman_core.problems.problem import Problem
from bellman_core.problems.settings import flag
from bellman_core.solvers.trace import Trace
from bellman_core.stage import theme
from bellman_core.stage.frame import CONTENT, FRAME
from bellman_core.stage.heading import Heading
from bellman_core.stage.motion import Motion, relabel, vanish
from bellman_core.stage.text import SMALL, text, width_of

CAPTION_SIZE = 0.42
CAPTION_FADE = 0.3


class Lesson(Scene):
    """Write `construct` as a list of `with self.beat(...)` blocks.

    A beat is a Manim section and its caption a subcaption, so stock Manim plays it too.
    """

    direction = Direction()
    default_grid: ClassVar[str] = "3x3"
    takes: ClassVar[frozenset[str]] = frozenset()
    """Which of `Direction.extras` the scene reads. Any other one given is refused."""

    description = ""
    """Alt text; a scene sets it from its trace."""

    def render(self, preview: bool = False) -> bool:
        with theme.using(self.direction.theme):
            return super().render(preview)

    def setup(self) -> None:
        for option in sorted(self.direction.extras() - self.takes):
            raise BadInput(f"{flag(option)} does not apply to this scene")
        camera = self.camera
        assert isinstance(camera, Camera)
        camera.background_color = ManimColor(theme.rgb("background"))
        # A picture wider than 16:9 gains side margins instead of losing its heading.
        zoom = max(FRAME.width / camera.frame_width, FRAME.height / camera.frame_height)
        camera.frame_width *= zoom
        camera.frame_height *= zoom
        self.script = Script(self.direction.rewritten, self.direction.skip)
        self.heading = Heading(self.direction.title)
        self.caption = [text(""), text("")]
        self.add(self.heading, *self.caption)
        self._frames = 0
        self._caption_change: list[Motion] = []

    def tear_down(self) -> None:
        self.script.check_names()

    def load(self) -> Problem:
        """The problem that the user asked for, or the scene's own."""
        given = self.direction.trace
        return (
            given.problem if given is not None else self.direction.solve.problem(self.default_grid)
        )

    def solve(self) -> Trace:
        """That problem, solved as the user asked."""
        return self.direction.trace or self.direction.solve.trace(self.load())

    def head(self, title: str | list[Piece], problem: Problem | None = None) -> None:
        """Set the title at once, and show the problem's parameters across from it."""
        self.heading.set_up(title, problem)

    @contextmanager
    def beat(
        self,
        name: str,
        caption: str | Remark,
        /,
        *,
        nth: int | None = None,
        hold: float = 0.8,
        **facts: object,
    ) -> Iterator[None]:
        """One step of the story: the block's motion under `caption`, then a hold.

        `{placeholders}` in the caption are filled from `facts`, so that a lecture can reword it.
        Beats of one kind share a name and differ in `nth`: `sweep-1`, `sweep-2`.
        """
        template, known = Remark(caption, {}) if isinstance(caption, str) else caption
        line = self.script.add(name, nth, template, {**known, **facts})
        self.next_section(line.name, skip_animations=line.skipped)
        start = self._frames
        if self.direction.captions and not line.skipped:
            self._caption_change = self._show_caption(line)
        yield
        if self._caption_change:
            self.play(run_time=CAPTION_FADE)
        to_read = reading_seconds(line.caption) + CAPTION_FADE if self.direction.captions else 0
        rate = config.frame_rate
        unread = math.ceil(to_read * rate) - (self._frames - start)
        self.wait(max(hold, unread / rate * self.direction.speed), frozen_frame=True)
        if line.caption and not line.skipped:
            seconds = (self._frames - start) / rate
            self.add_subcaption(line.caption, duration=seconds, offset=-seconds)

    def play(self, *motions: Any, **options: Any) -> None:
        """As Manim's, at the user's speed and in whole frames. Lists of motions are welcome."""
        captioning, self._caption_change = self._caption_change, []
        animations = self.compile_animations(*motions, **options)
        animations = animations or [Wait(options.get("run_time", 1), frozen_frame=True)]
        longest = max(animation.run_time for animation in animations)
        frames = max(2, round(longest / self.direction.speed * config.frame_rate))
        self._frames += frames
        if captioning and len(animations) == 1 and isinstance(animations[0], Wait):
            animations = []
        # Manim rounds a still wait down to whole frames, and all else up.
        is_still = len(animations) == 1 and getattr(animations[0], "is_static_wait", False)
        seconds = (frames + (0.5 if is_still else -0.5)) / config.frame_rate
        for animation in animations:
            animation.run_time *= seconds / longest
        for change in captioning:
            change.during(0, min(1, CAPTION_FADE / seconds)).run_time = seconds
        # When frames are skipped, motions of one thing must still finish in order.
        animations.sort(key=lambda a: a.window[1] if isinstance(a, Motion) else 0)
        super().play(*animations, *captioning)

    def wait(
        self, duration: float = 1, stop_condition: Any = None, frozen_frame: Any = None
    ) -> None:
        moving = self.updaters or any(m.updaters for m in self.get_mobject_family_members())
        frozen = not (moving or stop_condition) if frozen_frame is None else frozen_frame
        self.play(Wait(duration, stop_condition=stop_condition, frozen_frame=frozen))

    def clear_stage(self) -> list[Motion]:
        """Motions that take away everything but the heading and the caption."""
        return [vanish(m) for m in self.mobjects if m not in (self.heading, *self.caption)]

    def _show_caption(self, line: Line) -> list[Motion]:
        lines = two_lines(line.caption)
        widest = max(width_of(words, 1) for words in lines) or 1
        size = min(CAPTION_SIZE, CONTENT.width / widest)
        if size < SMALL:
            raise BadInput(f"the caption of beat {line.name!r} does not fit on two lines")
        baselines = (-3.08, -3.58) if lines[1] else (-3.3, -3.58)
        return [
            relabel(label, text(words, size).at(0, baseline))
            for label, words, baseline in zip(self.caption, lines, baselines, strict=True)
        ]

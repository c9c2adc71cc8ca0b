"""Plays a scene without drawing it, and inspects the held frame of every beat."""

import itertools
import runpy
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from unittest import mock

import numpy as np
from manim import config, tempconfig

from bellman_core.catalogue import scene_path
from bellman_core.explain.captions import two_lines
from bellman_core.explain.direction import Direction
from bellman_core.explain.numbers import parsed
from bellman_core.solvers.options import SolveOptions
from bellman_core.solvers.trace import Trace
from bellman_core.stage.frame import FRAME, SAFE
from bellman_core.stage.lesson import Lesson
from bellman_core.stage.shapes import Shape, bounds, leaves
from bellman_core.stage.text import DIGIT_HEIGHT, Label
from bellman_core.stage.view import View

VISIBLE = 0.05
TOUCH = 0.01  # boxes may share this much without their ink meeting
LONGEST_LINE = 48


@dataclass
class Held:
    """What one beat ends on."""

    caption: str
    seconds: float
    texts: list[str]
    numbers: list[dict[int, str]]  # for each view on stage, each state's number
    arrows: list[np.ndarray]
    faults: list[str]


@dataclass
class Played:
    scene: Lesson
    beats: dict[str, Held] = field(default_factory=dict)

    @property
    def faults(self):
        return [f"{name}: {fault}" for name, held in self.beats.items() for fault in held.faults]

    @property
    def seconds(self):
        return sum(held.seconds for held in self.beats.values())


def scene_class(name):
    found = runpy.run_path(str(scene_path(name)), run_name="scene").values()
    return next(
        c
        for c in found
        if isinstance(c, type) and c.__module__ == "scene" and issubclass(c, Lesson)
    )


def play(scene, true_values=(), **options):
    """`options` are fields of Direction or SolveOptions.

    Every number in a view must be that state's value in a trace made during the run, or in
    `true_values`: arrays of rows of values that the test worked out for itself.
    """
    solving = {f.name: options.pop(f.name) for f in fields(SolveOptions) if f.name in options}
    evidence = [np.atleast_2d(rows) for rows in true_values]
    if "trace" in options:
        evidence.append(options["trace"].values)
    made = Trace.__post_init__

    def record(trace):
        made(trace)
        evidence.append(trace.values)

    class Inspected(scene_class(scene) if isinstance(scene, str) else scene):
        direction = Direction(solve=SolveOptions(**solving), **options)

        @contextmanager
        def beat(self, *args, **kwargs):
            start = self.renderer.time
            with super().beat(*args, **kwargs):
                yield
                moved = self.renderer.time > start
            line = self.script.lines[-1]
            if not line.skipped:
                held = inspect(self, line.caption, self.renderer.time - start, evidence)
                held.faults += [] if moved else ["nothing moves"]
                played.beats[line.name] = held

    quiet = {"dry_run": True, "progress_bar": "none", "verbosity": "ERROR", "frame_rate": 30}
    with tempconfig(quiet | {"pixel_width": 64, "pixel_height": 36}):
        played = Played(Inspected(skip_animations=True))
        renderer = played.scene.renderer
        renderer.update_frame = lambda *_, **__: None
        played.scene.get_moving_and_static_mobjects = lambda _: ([], [])
        with mock.patch.object(Trace, "__post_init__", record):
            played.scene.render()
    return played


def inspect(scene, caption, seconds, evidence):
    family = scene.get_mobject_family_members()
    labels = [m for m in family if isinstance(m, Label) and _ink(m)]
    views = [m for m in family if isinstance(m, View) and any(map(_shows, leaves(m)))]
    numbers = [{s: n.wording for s, n in view.numbers.items() if _ink(n)} for view in views]
    arrows = [m for m in family if isinstance(m, Shape) and m.is_arrow and _shows(m)]
    faults = [*_misplaced(labels), *_collisions(labels, arrows)]
    for view, shown in zip(views, numbers, strict=True):
        faults += _untrue(view, shown, evidence)
    # Skipped plays count half a frame short of their length.
    if scene.direction.captions and seconds + 3 / config.frame_rate < len(caption) / 17:
        faults.append(f"the caption is held for only {seconds:.1f} s")
    if max(map(len, two_lines(caption))) > LONGEST_LINE:
        faults.append(f"the caption is too long: {caption!r}")
    texts = [label.wording for label in labels]
    return Held(caption, seconds, texts, numbers, [view.arrows.copy() for view in views], faults)


def _shows(shape):
    return shape.presence > VISIBLE and len(shape.points) > 0


def _ink(label):
    """A box round each run of glyphs; a part such as a pair of brackets may have several."""
    boxes = []
    for part in filter(_shows, label.parts):
        curves = part.points.reshape(-1, 4, 3)
        leaps = np.abs(curves[1:, 0] - curves[:-1, 3])[:, 0] > 1.5 * label.size
        for run in np.split(curves, np.flatnonzero(leaps) + 1):
            boxes.append(SAFE.of(run[:, 0]).grown(-TOUCH))
    return boxes


def _misplaced(labels):
    for label in labels:
        box = bounds(*_ink(label))
        if not SAFE.grown(0.02).holds(box):
            yield f"{label.wording!r} leaves the frame's margin"
        if label.home and not label.home.holds(box):
            yield f"{label.wording!r} leaves its tile"
        if label.size * DIGIT_HEIGHT < 0.03 * FRAME.height:
            yield f"{label.wording!r} is too small"


def _collisions(labels, arrows):
    inked = [(label, ink, bounds(*ink)) for label in labels for ink in [_ink(label)]]
    for (a, a_ink, a_box), (b, b_ink, b_box) in itertools.combinations(inked, 2):
        if a_box.overlaps(b_box) and any(x.overlaps(y) for x in a_ink for y in b_ink):
            yield f"{a.wording!r} overlaps {b.wording!r}"
    if arrows:
        t = np.linspace(0, 1, 12)[:, None]
        basis = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
        points = np.concatenate([basis @ arrow.points.reshape(-1, 4, 3) for arrow in arrows])
        for label, ink, _ in inked:
            if any(box.covers(points).any() for box in ink):
                yield f"an arrow crosses {label.wording!r}"


def _untrue(view, shown, evidence):
    """All of a view's numbers must come from one sweep, or from two in a row while it changes."""
    if not shown:
        return []
    states = list(shown)
    read = [parsed(shown[s].replace("≈", "")) for s in states]
    last_digit = [
        -view.say.decimals if shown[s] == "≈0" else n.as_tuple().exponent
        for s, n in zip(states, read, strict=True)
    ]
    slack = 0.5 * 10.0 ** np.array(last_digit) * [shown[s] != "0" for s in states]
    for rows in evidence:
        if rows.shape[1] == len(view.values):
            agrees = np.abs(rows[:, states] - np.array(read, float)) <= slack * (1 + 1e-6)
            if (agrees | np.roll(agrees, 1, axis=0)).all(axis=1).any():
                return []
    return [f"the numbers {list(shown.values())[:12]} are in no trace"]

"""Runs a Manim scene, counts its frames as Manim does, and draws those that a screen wants."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from manim import AnimationGroup, Scene, Wait
from manim.renderer.cairo_renderer import CairoRenderer
from manim.scene.scene_file_writer import SceneFileWriter
from manim.utils.sounds import get_full_sound_file_path

from bellman_core.errors import BadInput, suggestion
from bellman_core.film.canvas import Canvas, family
from bellman_core.film.shot import MAX_SECONDS, Shot
from bellman_core.film.studio import studio
from bellman_core.film.timeline import Beat, Sound, Timeline

_MANY_PLAYS, _MAX_PLAYS = 200, 20_000
_LONG = 120  # seconds; a film that passes this is measured before any more is drawn


class Screen:
    """Where frames go. This one wants none, so a scene runs on it without drawing."""

    def wanted(self, frames: range) -> range:
        """Which of the film's next `frames` to `show`."""
        return range(0)

    def show(self, canvas: Canvas, count: int, opens_beat: bool) -> None:
        """The canvas's last look lasts `count` frames. Nothing is painted unless asked for."""

    def hold(self, canvas: Canvas, beat: Beat) -> None:
        """`beat` is over, and the canvas's last look is its held frame."""


def run(shot: Shot, screen: Screen) -> Timeline:
    if shot.last is not None and screen.wanted(range(1)):
        rehearse(shot)  # or a misspelt last beat would be found only after drawing them all
    with studio(shot.picture):
        scene = shot.scene()
        renderer = scene.renderer = _Renderer(scene, shot, screen)
        scene.render()
    description = str(getattr(scene, "description", ""))
    return Timeline(shot.picture.fps, tuple(renderer.beats), tuple(renderer.sounds), description)


def rehearse(shot: Shot) -> Timeline:
    """The shot's beats, found without drawing."""
    return run(shot, Screen())


def no_such_beat(option: str, name: str, names: list[str]) -> BadInput:
    return BadInput(f"{option}: the scene has no beat {name!r}; {suggestion(name, names)}")


class _Cues(SceneFileWriter):
    """Stands where Manim sends sections, subcaptions and sounds, and writes no file."""

    def __init__(self, scene: Scene, renderer: "_Renderer") -> None:
        self.renderer = renderer
        super().__init__(scene.file_writer_settings)

    def next_section(self, name: str, type_: str, skip_animations: bool) -> None:
        if name != "autocreated":
            self.renderer.next_section(name, skip_animations)

    def add_sound(
        self, sound_file: Any, time: float | None = None, gain: float | None = None, **kwargs: Any
    ) -> None:
        path = get_full_sound_file_path(sound_file, self.settings.assets_dir)
        self.renderer.add_sound(path, time, gain or 0.0)


class _Renderer(CairoRenderer):
    """Until the scene opens a section, each play is a beat, with the waits that follow it.

    `time` is the scene's clock, as under Manim. `frame` is the film's: it stands still outside
    the cut and in skipped sections, and runs on through lengthened holds.
    """

    def __init__(self, scene: Scene, shot: Shot, screen: Screen) -> None:
        stock: Any = scene.renderer
        super().__init__(camera_class=lambda: stock.camera)  # type: ignore[arg-type]
        self.shot, self.screen, self.fps = shot, screen, shot.picture.fps
        self.canvas = Canvas(self.camera)
        self.beats: list[Beat] = []
        self.sounds: list[Sound] = []
        self.frame = 0
        self._names: list[str] = []  # of every beat so far, within the cut or not
        self._section: str | None = None
        self._beat: Beat | None = None
        self._in_cut = shot.first is None
        self._unmeasured = shot.last is None and bool(screen.wanted(range(1)))
        self.file_writer = _Cues(scene, self)

    def next_section(self, name: str, skip: bool) -> None:
        self._close_beat()
        self._section, self.skip_animations = name, skip

    def add_sound(self, path: Path, time: float | None, gain: float) -> None:
        if self._in_cut or self._section == self.shot.first:
            ahead = 0.0 if time is None else time - self.time
            self.sounds.append(Sound(path, self.frame / self.fps + ahead, gain))

    def play(self, scene: Scene, *args: Any, **kwargs: Any) -> None:
        scene.compile_animation_data(*args, **kwargs)
        animations = scene.animations or []
        if self._section is None and not all(isinstance(each, Wait) for each in animations):
            self._close_beat()
        if self._beat is None and not self.skip_animations:
            self._open_beat()
        if self.num_plays == _MAX_PLAYS:
            raise BadInput(f"the scene has over {_MAX_PLAYS:,} plays and waits, the limit")
        if scene.stop_condition is None:
            self._check_length(scene.duration)

        # Scene.begin_animations, without its slow search for the mobjects that might move.
        for animation in animations:
            animation._setup_scene(scene)
            animation.begin()
        if self.skip_animations:
            self.time += scene.duration
            if not scene.is_current_animation_frozen_frame():
                scene.play_internal(skip_rendering=True)
        elif scene.is_current_animation_frozen_frame():
            count = int(scene.duration / (1 / self.fps))
            self.time += count / self.fps
            self.canvas.look(scene)
            self._advance(count)
        else:
            self._move(scene)
        self.num_plays += 1
        if self.num_plays > _MANY_PLAYS:  # each wait leaves an empty mobject, to slow all the rest
            empty: list[Any] = [each.mobject for each in animations if isinstance(each, Wait)]
            scene.remove(*empty)

    def scene_finished(self, scene: Scene) -> None:
        if not self.num_plays:  # a scene that only adds things is a film of one frame
            self._open_beat()
        if self._section is None or not self.num_plays:
            self.canvas.look(scene)  # as under Manim, a still shows what was added last
        self._close_beat()
        for option, name in (("--from", self.shot.first), ("--to", self.shot.last)):
            if name is not None and name not in self._names:
                raise no_such_beat(option, name, self._names)
        if not self.beats:
            raise BadInput("every beat of the scene is skipped")

    def _move(self, scene: Scene) -> None:
        times = np.arange(0, scene.duration, 1 / self.fps).tolist()
        coming = range(self.frame, self.frame + len(times))
        wanted = self.screen.wanted(coming) if self._in_cut else range(0)
        # Updaters may depend on every step, so they get them all, drawn or not.
        stepwise = scene.updaters or scene.stop_condition or any(m.updaters for m in family(scene))
        # A group may bring on a mobject with updaters part of the way through.
        grouped = any(isinstance(each, AnimationGroup) for each in scene.animations or [])
        for time in times:
            if stepwise or (grouped and self.frame in wanted):
                scene.update_to_time(time)
            elif self.frame in wanted:  # the same, without a visit to every mobject
                step, scene.last_t = time - scene.last_t, time
                for animation in scene.animations or []:
                    animation.update_mobjects(step)
                    animation.interpolate(time / animation.run_time)
            if self.frame in wanted:
                self.canvas.look(scene)
            self.time += 1 / self.fps
            self._advance(1)
            if scene.stop_condition is not None and scene.stop_condition():
                break
        for animation in scene.animations or []:
            animation.finish()
            animation.clean_up_from_scene(scene)
        scene.update_mobjects(0)
        self.canvas.look(scene)

    def _advance(self, count: int) -> None:
        if not self._in_cut or self._beat is None:
            return
        self._check_length(count / self.fps)
        if wanted := self.screen.wanted(range(self.frame, self.frame + count)):
            self.screen.show(self.canvas, len(wanted), self.frame == self._beat.start)
            if self.shot.progress:
                self.shot.progress(self.frame + count)
        self.frame += count

    def _check_length(self, more_seconds: float) -> None:
        if not self.frame / self.fps + more_seconds <= MAX_SECONDS:
            raise BadInput(f"the film would last over {MAX_SECONDS // 60} minutes, the limit")
        if self._unmeasured and self.frame / self.fps + more_seconds > _LONG:
            self._unmeasured = False
            rehearse(replace(self.shot, min_seconds=None))

    def _open_beat(self) -> None:
        name = self._section or f"play-{len(self._names) + 1}"
        if name in self._names:
            name = f"{name}-{len(self._names) + 1}"
        self._names.append(name)
        if name == self.shot.first:
            if self.shot.last in self._names[:-1]:
                raise BadInput(f"--to: beat {self.shot.last!r} comes before {name!r}")
            self._in_cut = True
        self._beat = Beat(name, self.frame, 0)

    def _close_beat(self) -> None:
        subcaptions = self.file_writer.subcaptions
        now = math.inf if self.skip_animations else self.time - 0.5 / self.fps
        begun = [each for each in subcaptions if each.start.total_seconds() < now]
        subcaptions[:] = [each for each in subcaptions if each not in begun]
        if self._beat is not None and self._in_cut:
            caption = " ".join(each.content for each in begun)
            beat = replace(self._beat, frames=self.frame - self._beat.start, caption=caption)
            seconds = self.shot.min_seconds(beat) if self.shot.min_seconds else 0.0
            frames = max(beat.frames, math.ceil(seconds * self.fps - 1e-9), 1)
            self._advance(frames - beat.frames)
            self.beats.append(replace(beat, frames=frames))
            self.screen.hold(self.canvas, self.beats[-1])
            self._in_cut = beat.name != self.shot.last
        self._beat = None

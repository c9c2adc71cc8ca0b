"""The layout check must fail on each fault that it looks for."""

import pytest
from layout_check import play

from bellman_core.stage import lesson
from bellman_core.stage.frame import CONTENT, point
from bellman_core.stage.motion import appear
from bellman_core.stage.shapes import Arrow
from bellman_core.stage.text import text
from bellman_core.stage.views import view_of

FAULTS = {
    "overlaps": lambda scene, view: scene.add(text("stray").on(view.center_of(0))),
    "an arrow crosses": lambda scene, view: scene.add(
        Arrow([view.center_of(0), view.center_of(1)])
    ),
    "leaves the frame": lambda scene, view: scene.add(text("stray").on(point(6.6, 0))),
    "leaves its tile": lambda scene, view: view.numbers[0].shift(point(-1, 0)),
    "too small": lambda scene, view: scene.add(text("7", 0.3).on(point(5, 0))),
    "in no trace": lambda scene, view: view.write(0, 0.812),
}


def faults_with(plant, caption="A board."):
    class Planted(lesson.Lesson):
        def construct(self):
            trace = self.solve()
            view = view_of(trace.problem, trace.values, CONTENT, self.direction)
            with self.beat("only", caption):
                self.play(appear(view), view.to_values(trace.values[-1]))
                plant(self, view)

    return play(Planted).faults


def test_a_sound_scene_passes():
    assert faults_with(lambda scene, view: None) == []


@pytest.mark.parametrize("complaint", FAULTS)
def test_a_planted_fault_is_found(complaint):
    assert any(complaint in fault for fault in faults_with(FAULTS[complaint]))


def test_a_hurried_caption_is_found(monkeypatch):
    monkeypatch.setattr(lesson, "reading_seconds", lambda caption: 0)
    (fault,) = faults_with(lambda scene, view: None, "Quite a few words to read. " * 3)
    assert "held for only" in fault

"""One setting slides over a range while the solved world follows, pausing where a move flips."""

import numpy as np
from manim import Mobject

from bellman_core.explain.stories.dialling import Dialling, Leg
from bellman_core.explain.stories.varying import steady_settings
from bellman_core.solvers.scan import Flip
from bellman_core.stage import outlines
from bellman_core.stage.frame import CONTENT
from bellman_core.stage.lesson import Lesson
from bellman_core.stage.motion import Motion, appear, arrive, draw, linear, move, pop, vanish
from bellman_core.stage.props.bold_arrows import bold_arrows
from bellman_core.stage.props.dial import Dial, Race
from bellman_core.stage.props.panels import settings_label
from bellman_core.stage.shapes import Shape, bounds
from bellman_core.stage.views import Layout, view_of

SECONDS_END_TO_END = 11


class TurnTheDial(Lesson):
    takes = frozenset({"vary"})

    def construct(self) -> None:
        self.set_the_stage()
        story, view = self.story, self.view

        # The dial has the whole panel to itself until the chart comes.
        home = bounds(self.dial).center
        self.dial.shift(bounds(self.race_box, self.dial).center - home)

        with self.beat("world", story.opening()):
            self.play(view.reveal(), run_time=1.2)
            self.play(appear(self.dial), view.to_arrows(story.stops[0].best), run_time=0.8)

        with self.beat("rivals", story.rivals(story.legs[0])):
            self.play(move(self.dial, home), run_time=0.7)
            self.watch(story.legs[0])

        for nth, leg in enumerate(story.legs, 1):
            with self.beat("slide", story.slide(leg), nth=nth, hold=0.3):
                if nth > 1:
                    self.watch(leg)
                self.slide_to(leg.end)
            if leg.flip:
                self.pause_on(leg.flip, nth)

        with self.beat("ending", story.ending(view.noun), hold=2):
            if self.marks:
                self.play(self.clear_marks(), run_time=0.3)
            if self.stop < len(story.stops) - 1:
                self.slide_to(len(story.stops) - 1)
            turned = view.highlight(story.turned())
            self.play(vanish(self.focus), appear(turned), run_time=0.5)
            arrows = bold_arrows(view, story.turned())
            self.play(appear(arrows) if story.turned() else view.stress_arrows(), run_time=0.7)

    def set_the_stage(self) -> None:
        story = self.story = Dialling(self.load(), self.direction.solve, self.direction.vary)
        layout, first = Layout.of(story.problem), story.stops[0]
        seen = np.array([stop.values for stop in story.stops])
        self.view = view_of(first.problem, seen, layout.view, self.direction)
        is_wide = layout.view.width == CONTENT.width
        dial_box, self.race_box = (
            layout.panel.cut_left(5.4, gap=0.5) if is_wide else layout.panel.cut_top(1.7, gap=0.25)
        )
        self.dial = Dial(story.knob, story.settings, story.scan.decimals, dial_box)
        self.stop, self.has_said_why = 0, False
        self.passing: list[Mobject] = []
        self.marks: list[Mobject] = []  # true only while the dial stands still
        self.description = story.description()
        self.head("Turn the dial", story.problem)
        steady = steady_settings([story.problem], story.parameter)
        self.heading.parameters.rewrite(settings_label(steady))

    def clear_marks(self) -> list[Motion]:
        marks, self.marks = self.marks, []
        return [vanish(mark) for mark in marks]

    def watch(self, leg: Leg) -> None:
        """Mark a state, and chart its rival moves up to where the dial now stands."""
        story = self.story
        if self.passing:
            self.play([vanish(thing) for thing in self.passing], self.clear_marks(), run_time=0.4)
        scores = np.array([stop.q[list(leg.pairs)] for stop in story.stops])
        names = [story.move(pair) for pair in leg.pairs]
        title = f"move scores from {story.place(leg)}"
        self.race = Race(title, names, story.knob, story.settings, scores, self.race_box)
        self.race.run_to(self.stop)
        self.focus = self.view.highlight([leg.state])
        self.passing = [self.race, self.focus]
        self.play(pop(self.focus), appear(self.race), run_time=0.8)

    def slide_to(self, last: int) -> None:
        """Every frame shows a setting that was solved; nothing is blended."""
        first, stops = self.stop, self.story.stops

        def turn(t: float) -> None:
            if (stop := first + round(t * (last - first))) != self.stop:
                self.stop = stop
                self.view.set_values(stops[stop].values)
                self.view.set_arrows(stops[stop].best)
                self.dial.turn_to(stops[stop].setting)
                self.race.run_to(stop)

        self.play(
            Motion(self.view, turn, ease=linear),
            [Motion(thing, lambda _: None) for thing in (self.dial, self.race, self.focus)],
            run_time=max(0.8, SECONDS_END_TO_END * (last - first) / len(stops)),
        )

    def pause_on(self, flip: Flip, nth: int) -> None:
        with self.beat("flip", self.story.flip(flip), nth=nth, hold=1.2):
            crossing = Shape(outlines.circle(self.race.head_at(self.stop), 0.2), stroke="ink")
            self.passing.append(crossing)
            self.marks = [bold_arrows(self.view, [flip.state])]
            self.play(pop(crossing), appear(self.marks[0]), run_time=0.6)
            pin = self.dial.pin(flip.at.setting)
            onward = Motion(self.race, lambda t: self.race.run_to(self.stop, t))
            self.play(arrive(pin, crossing), onward, run_time=1.2)
        if not self.has_said_why and (danger := self.story.danger(flip)):
            self.has_said_why, (pit, remark) = True, danger
            with self.beat("why", remark, hold=1.5):
                link, rim = (
                    self.view.link(flip.state, pit, "chance"),
                    self.view.highlight([pit], "chance"),
                )
                self.marks += [link, rim]
                self.play(draw(link), appear(rim).during(0.6, 1), run_time=1)

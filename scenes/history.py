"""Where the equation comes from: Richard Bellman at RAND, and his book of 1957."""

from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Layer, point
from bellman_core.stage.lesson import Lesson
from bellman_core.stage.motion import appear, arrive, draw, during, move, pop
from bellman_core.stage.props.history_art import Stages, Timeline, book
from bellman_core.stage.shapes import Shape, bounds
from bellman_core.stage.text import SMALL, text

PUBLISHED = 1957
CARD = Box(-4, -2.5, 4, 3)  # what stands here steps aside for the book


class History(Lesson):
    description = (
        "A timeline of the 1950s: Richard Bellman, at the RAND Corporation, solves decisions in "
        f"stages from the last one backward, and publishes Dynamic Programming in {PUBLISHED}."
    )

    def construct(self) -> None:
        self.head("Where it began")
        stages = Stages(Box(-3.3, -1.15, 3.3, 1.05))

        caption = "In the 1950s, at RAND, Richard Bellman studied decisions made in stages."
        with self.beat("bellman", caption, hold=1.1):
            name = text("Richard Bellman", 0.72).at(0, 2.3)
            workplace = text("RAND Corporation, Santa Monica", SMALL, "value").at(0, 1.72)
            self.play(appear(name), run_time=0.7)
            self.play(appear(workplace), run_time=0.6)
            self.play(pop(stages.places(0)), appear(stages.name(0, "start")), run_time=0.3)
            for stage in range(len(stages)):
                roads = [draw(road) for road in stages.roads(stage)]
                reached = appear(stages.places(stage + 1)).during(0.6, 1)
                self.play(roads, reached, appear(stages.number(stage)), run_time=0.65)
            self.play(appear(stages.name(len(stages), "goal")), run_time=0.3)

        caption = "His idea: settle the last stage first, then work back, one step at a time."
        with self.beat("backward", caption, hold=1.4):
            self.play(pop(stages.places(len(stages), solved=True)), run_time=0.5)
            for stage in reversed(range(len(stages))):
                choices = during(0.3, 1, map(draw, stages.choices(stage)))
                self.play(appear(stages.places(stage, solved=True)), choices, run_time=0.95)

        caption = "He named it dynamic programming. His book of that name came out in {year}."
        with self.beat("book", caption, hold=2.5, year=PUBLISHED):
            # Under the book alone: beneath the stages, it would seem to date them.
            timeline = Timeline(1949, 1961, Box(1.9, -2.1, 6.4, -1.3))
            foot = timeline.at(PUBLISHED)
            cover = Box(2.4, -1.05, 6.05, 2.7)
            volume = book(cover, ["Dynamic", "Programming"], "Richard Bellman")
            pin = Shape(outlines.circle(foot, 0.14), fill="ink", layer=Layer.MARK + 0.2)
            year = text(str(PUBLISHED), 0.46).on(foot - point(0, 0.45))
            way = [foot, point(foot[0], cover.bottom)]
            drawn = [m for m in self.mobjects if m.family_members_with_points()]
            above = [m for m in drawn if CARD.holds(bounds(m))]
            axis = [draw(timeline.line), draw(timeline.ticks), *map(appear, timeline.years)]
            self.play(
                [move(thing, bounds(thing).center - point(2.5, 0)) for thing in above],
                during(0.6, 1, axis),
                run_time=0.9,
            )
            self.play(
                draw(timeline.span(1950, PUBLISHED)),
                arrive(pin, Box.around(timeline.at(1950), 0, 0), 0),
                run_time=0.7,
            )
            self.play(appear(year), draw(Shape(outlines.polyline(way), stroke="ink")), run_time=0.4)
            self.play(pop(volume), run_time=0.7)

"""A road trip shows that best plans are made of best sub-plans."""

from collections.abc import Sequence

import numpy as np
from manim import Group, Mobject

from bellman_core.explain.settled import settled
from bellman_core.explain.stories.detour import Detour, check_is_road_map
from bellman_core.solvers.reach import steps_to
from bellman_core.stage import outlines
from bellman_core.stage.frame import CONTENT, point
from bellman_core.stage.lesson import Lesson
from bellman_core.stage.motion import (
    appear,
    arrive,
    draw,
    fade,
    move,
    pop,
    pulse,
    recolour,
    relabel,
    send,
    vanish,
)
from bellman_core.stage.moves import gather
from bellman_core.stage.props.road_map import RoadMap
from bellman_core.stage.props.trip_bar import Span, TripBar, WrappedSum
from bellman_core.stage.shapes import Arrow, Shape, bounds, frame_around, set_presence
from bellman_core.stage.text import SMALL, Label, fitted, maths, text
from bellman_core.stage.theme import themed

MAP, PANEL = CONTENT.cut_left(8.2, gap=0.15)
EQUATION, SCORES = PANEL.trimmed(left=0.15).cut_top(1.2, gap=0.1)
OPTIMAL = (
    r"<value:result|v(s)> = limits(max)_a \[<reward|r> + <discount|gamma> thin <value|v(s')>\]"
)


class Optimality(Lesson):
    default_grid = "road-map"

    def construct(self) -> None:
        self.set_the_stage()
        detour, roads = self.detour, self.map
        worse_role = str(themed("#F5A04A", "#C93A00"))
        upper, lower = PANEL.trimmed(top=0.25, left=0.1, right=0.1).rows(2, gap=0.3)
        plan = TripBar("this plan", detour, detour.worse, worse_role, upper)
        better = TripBar("with the better ending", detour, detour.best, "value", lower)

        with self.beat("map", detour.roads()):
            self.add(roads.picture.shift(-MAP.center * (1, 0, 0)))
            self.play(roads.unfold(), run_time=3)

        caption = "Here is one plan, worth {before} in all. Could it be the best?"
        with self.beat("plan", detour.remark(caption)):
            aside = bounds(roads.picture).center + MAP.center * (1, 0, 0)
            self.play(move(roads.picture, aside), appear(plan.title).during(0.7, 1), run_time=0.8)
            first = self.drive(detour.first_part, "reward", plan.first)
            rest = self.drive(detour.worse.pairs, "reward", plan.rest)
            total = text(detour.say(detour.worse.total), 0.42).at(
                upper.right, upper.top - 0.35, "right"
            )
            self.play(pop(total), run_time=0.4)

        with self.beat("cut", detour.cut(), hold=1.2):
            ring = Shape(outlines.circle(roads.towns[detour.fork], 0.19), stroke="ink", width=4)
            self.play(pop(ring), recolour(rest, worse_role), recolour(plan.rest, worse_role))
            plan.rest.paint(stroke="background")
            sources = {"first": first, "rest": rest, "result": total}
            self.add(plan.sum)
            self.play(
                plan.sum.gather(sources),
                vanish(total).during(0, 0.1),
                run_time=1.5,
            )

        with self.beat(
            "better",
            detour.remark("But from {fork} there is a better way on: {better}, not {worse}."),
        ):
            self.play(fade(roads.car, 0), run_time=0.3)
            roads.car.park(roads.towns[detour.fork], point(1, 0))
            self.play(fade(roads.car, 1), appear(better.title), run_time=0.3)
            best_rest = self.drive(detour.best.pairs, "value", better.rest)
            self.add(better.sum)
            set_presence(better.sum, 0)
            self.play(arrive(better.sum.part("rest"), best_rest))

        with self.beat("swap", detour.swap(), hold=1.4):
            self.play(
                arrive(better.first, plan.first, 0),
                arrive(better.sum.part("first"), plan.sum.part("first"), 0),
                fade(rest, 0.25),
                run_time=1.3,
            )
            self.play(
                [appear(part) for part in better.sum.parts if part.key not in ("first", "rest")],
                run_time=0.6,
            )
            gain = Group()
            if abs(plan.end - better.end) > 0.1:
                gain.add(Arrow([point(bar.end, better.lane.y) for bar in (plan, better)]))
            self.play(appear(gain), pulse(better.sum.part("result"), 1.12))

        with self.beat("principle", detour.moral(), hold=1.4):
            self.play(fade(roads.car, 0), vanish(rest), vanish(ring), run_time=0.4)
            trip = (*detour.first_part, *detour.best.pairs)
            whole = roads.route(trip, "value")
            self.play(
                draw(whole),
                roads.drive(trip),
                fade(roads.car, 1).during(0, 0.1),
                appear(frame := frame_around(better.title, better.lane, better.sum, pad=0.1)),
                run_time=3,
            )
            self.remove(first, best_rest)

        bars = [
            thing for bar in (plan, better) for thing in (bar.title, bar.first, bar.rest, bar.sum)
        ]
        self.values()
        self.equation([*bars, gain, frame])

    def set_the_stage(self) -> None:
        problem = self.load()
        check_is_road_map(problem)
        self.trace = settled(self.direction, problem)
        self.detour = Detour(self.trace, self.direction.digits)
        self.map = RoadMap(problem, MAP, [self.detour.say(v) for v in self.trace.values[-1]])
        self.options = self.detour.options(most=3)
        self.scores: list[tuple[Label, WrappedSum]] = []
        for option, box in zip(self.options, SCORES.rows(3), strict=False):
            name = fitted(f"via {problem.mdp.action_name(option.pair)}", box.width, SMALL, "muted")
            working = WrappedSum(option.line, box, box.top - 0.72, 0.38)
            self.scores.append((name.at(box.left, box.top - 0.3, "left"), working))
        self.description = self.detour.description()
        self.head("The principle of optimality", problem)

    def drive(self, pairs: Sequence[int], role: str, bar: Span) -> Shape:
        """The car paints its route, and the bar grows with it."""
        route = self.map.route(pairs, role)
        bar.paint(role)
        seconds = min(3.5, 0.5 + 0.8 * len(pairs))
        self.play(draw(route), self.map.drive(pairs), bar.lengthen(), run_time=seconds)
        return route

    def values(self) -> None:
        """From the goal backward, each town gets its number and its best roads.

        The start's number is left to be worked out.
        """
        roads, mdp, best = self.map, self.trace.problem.mdp, self.trace.best()
        steps = steps_to(mdp, mdp.is_terminal, best)
        start = roads.values[self.detour.start]
        start.label.rewrite(text("?", SMALL, "value").on(start.where))
        caption = "So each stop needs just one number, its value: the best total from there on."
        with self.beat("values", caption, hold=1.2):
            self.play(vanish(roads.car), run_time=0.3)
            for distance in np.unique(steps):
                towns = np.flatnonzero(steps == distance)
                onward = roads.route(
                    np.flatnonzero(best & np.isin(mdp.pair_state, towns)).tolist(), "value", 5
                )
                self.play(appear(onward), [pop(roads.values[town]) for town in towns], run_time=0.7)

    def equation(self, leftovers: list[Mobject]) -> None:
        detour, roads = self.detour, self.map
        options, lines = self.options, self.scores
        caption = "Score each road out of {start}: its reward, plus γ times the value ahead."
        with self.beat("choice", detour.remark(caption)):
            self.play([vanish(thing) for thing in leftovers], run_time=0.5)
            for option, (name, working) in zip(options, lines, strict=True):
                look = roads.route([option.pair], "ink")
                tags = {"reward": roads.tolls[option.pair], "value": roads.values[option.town]}
                self.add(working)
                self.play(
                    appear(name).during(0, 0.3),
                    draw(look).during(0, 0.3),
                    working.gather(tags),
                    vanish(look).during(0.8, 1),
                    run_time=1.4,
                )

        caption = "The best road, a, gives the value, {after}: the Bellman optimality equation."
        with self.beat("equation", detour.remark(caption), hold=2.5):
            winners = [line for line, o in zip(lines, options, strict=True) if o.is_best]
            self.play(
                [appear(frame_around(*line, pad=0.12)) for line in winners],
                [fade(part, 0.6) for line in lines if line not in winners for part in line],
                run_time=0.6,
            )
            start, best = roads.values[detour.start], detour.say(detour.best.total)
            score = bounds(winners[0][1].part("result"))
            self.play(
                send(text(best).on(score.center), start.where),
                relabel(start.label, text(best, SMALL, "value").on(start.where)).during(0.6, 1),
                run_time=1.4,
            )
            size = EQUATION.width / maths(OPTIMAL, 1).advance
            equation, numbers = maths(OPTIMAL, size).on(EQUATION.center), winners[0][1]
            origins = {key: numbers.part(key) for key in ("result", "reward", "discount", "value")}
            self.add(equation)
            self.play(gather(equation, origins), run_time=1.6)

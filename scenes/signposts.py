"""Signposts on a mountain trail: each reads only the next, and the answers chain backward."""

from manim import Group

from bellman_core.errors import BadInput
from bellman_core.explain.numbers import trimmed
from bellman_core.explain.stories.trail import Trail, with_legs
from bellman_core.stage.frame import point
from bellman_core.stage.lesson import Lesson
from bellman_core.stage.motion import (
    appear,
    arrive,
    draw,
    during,
    fade,
    move,
    pulse,
    relabel,
    staggered,
    vanish,
)
from bellman_core.stage.props.trail_view import SKY, TrailView, sky_line
from bellman_core.stage.shapes import bounds
from bellman_core.stage.text import SMALL, Label, maths, text


class Signposts(Lesson):
    default_grid = "trail"
    takes = frozenset({"legs"})

    def construct(self) -> None:
        self.set_the_stage()
        trail, view = self.trail, self.view
        downhill = list(enumerate(reversed(range(len(trail.legs))), 1))

        with self.beat(
            "trail", "How far is the summit? Each sign knows only its distance to the next."
        ):
            self.add(view.scenery)
            self.play(view.lay_out(), run_time=3)

        summit = view.signs[-1]
        with self.beat("summit", "One sign is easy: at the summit, 0 km are left."):
            self.focus = summit.highlight()
            self.play(
                appear(self.focus).during(0, 0.3),
                summit.write(trail.distances[-1] + view.unit).during(0.2, 0.6),
                view.flag.wave(),
                run_time=1.8,
            )

        for nth, post in downhill:
            self.fill_in(post, nth, discounted=False)
        self.look_back()
        self.hike()

        self.discount()
        if trail.gamma < 1:
            for nth, post in downhill:
                self.fill_in(post, nth, discounted=True)
        self.rename()
        self.equation()

    def set_the_stage(self) -> None:
        problem, legs = self.load(), self.direction.legs
        if legs is not None:
            if self.direction.solve.grid is not None or self.direction.trace is not None:
                raise BadInput("--legs and --grid both say what the trail is; give only one")
            problem = with_legs(problem, legs)
        self.trail = Trail(problem, self.direction)
        self.view = TrailView(self.trail)
        self.description = self.trail.description()
        self.walked = sky_line(self.trail.walked())
        self.leftovers: list[Label] = []
        self.head("Signposts")

    def fill_in(self, post: int, nth: int, *, discounted: bool) -> None:
        """Look ahead, copy that number back, add the leg. Slow once, then faster."""
        view, sign = self.view, self.view.signs[post]
        reading = self.trail.reading(post, discounted=discounted)
        pace = 1.25 if nth == 1 else min(1, 3.6 / len(view.legs))
        name = "discounted" if discounted else "sign"
        with self.beat(name, reading.remark, nth=nth, hold=0.7 * pace):
            going, self.leftovers = [vanish(m) for m in (self.focus, *self.leftovers)], []
            glance, self.focus = view.glance(post), sign.highlight()
            line, make_room = view.enter(reading.line)
            self.play(going, appear(self.focus), draw(glance), make_room, run_time=0.6 * pace)

            total = view.hovering_sum(post, reading)
            gamma = trimmed(self.trail.gamma, 8) if discounted else None
            self.add(total, line)
            *working, equals, result = line.parts
            answer = [appear(equals), appear(result)]
            self.play(
                view.carry(post, reading, total, gamma),
                vanish(glance).during(0, 0.3),
                [appear(part).during(0.7, 1) for part in working],
                run_time=(2 if discounted else 1.4) * pace,
            )
            self.wait(0.3 * pace)
            self.play(
                move(total, sign.board.center, scale=0.6).during(0, 0.7),
                vanish(total).during(0.3, 0.7),
                sign.write(reading.result + ("" if discounted else view.unit)).during(0.3, 1),
                during(0.6, 1, answer),
                run_time=0.8 * pace,
            )

    def look_back(self) -> None:
        view = self.view
        self.glances = [view.glance(post) for post in range(len(view.legs))]
        with self.beat(
            "chain", "Nobody walked the whole trail. Each sign only asked the next one."
        ):
            self.play(vanish(self.focus), staggered(map(draw, self.glances), 0.4), run_time=2)
        with self.beat("end", "The asking stops because the trail ends: the summit asks no one."):
            self.focus = view.signs[-1].highlight()
            self.play(
                appear(self.focus).during(0, 0.3),
                pulse(view.signs[-1].number).during(0.2, 0.7),
                view.flag.wave(),
                run_time=2,
            )

    def hike(self) -> None:
        view, trail = self.view, self.trail
        caption = "Walk it to check: {distance} km, just as your sign said."
        with self.beat("check", caption, distance=trail.distances[0]):
            self.play(view.wipe_ledger(), [*map(vanish, [self.focus, *self.glances])], run_time=0.4)
            self.add(self.walked)
            *added, equals, result = self.walked.parts
            motions = [appear(equals).during(0.9, 1), appear(result).during(0.9, 1)]
            for i, part in enumerate(added):  # legs, with a plus between each two
                passed = 0.9 * (i // 2 + 1) / len(view.legs)
                is_leg = i % 2 == 0
                motion = arrive(part, view.legs[i // 2].box) if is_leg else appear(part)
                motions.append(motion.during(passed - 0.14 * is_leg, passed + 0.05))
            self.play(view.climb().during(0, 0.9), motions, run_time=5)
            self.focus = view.signs[0].highlight()
            self.play(appear(self.focus), pulse(view.signs[0].number), pulse(result), run_time=0.8)

    def discount(self) -> None:
        view, trail = self.view, self.trail
        with self.beat("discount", trail.discount()):
            self.play(vanish(self.walked), fade(view.hiker, 0), run_time=0.5)
            view.hiker.stand(view.trailhead)
            if trail.gamma < 1:
                signs = [sign.write("?", "muted") for sign in view.signs[:-1]]
                signs.append(view.signs[-1].write(trail.values[-1]))
                signs.insert(0, vanish(self.focus))
            else:
                signs = [sign.write(v) for sign, v in zip(view.signs, trail.values, strict=True)]
                signs.append(appear(view.enter(trail.reading(0, discounted=True).line)[0]))
            self.play(
                fade(view.hiker, 1),
                staggered(signs),
                self.heading.describe(trail.problem).during(0, 0.3),
                run_time=1.2,
            )
            if trail.gamma < 1:
                gamma = maths(f'<discount|gamma = "{trimmed(trail.gamma, 8)}">', 0.9).on(SKY.center)
                self.play(arrive(gamma, self.heading.parameters, 0))
                self.leftovers.append(gamma)

    def rename(self) -> None:
        view = self.view
        with self.beat("reward", "Now read “km” as reward. Then each sign is its state's value."):
            rewordings = [
                during(0.5 * i / len(view.legs), 0.5 + 0.5 * i / len(view.legs), motions)
                for i, (tag, leg) in enumerate(zip(view.legs, self.trail.legs, strict=True))
                for motions in [tag.reword(view.leg_label(f"reward {leg}"))]
            ]
            self.play(*rewordings, run_time=1.6)
            self.play(staggered(pulse(sign.number) for sign in view.signs), run_time=1.4)

    def equation(self) -> None:
        """Each symbol drops out of the number it stands for."""
        view, line = self.view, self.view.ledger.pop()
        here, ahead = view.signs[:2]
        caption = "Call this state s and the next one s′. That sum is the Bellman equation."
        with self.beat("equation", caption, hold=3):
            top = point(SKY.left + max(3.3, line.advance / 2), SKY.top - 0.24)
            self.play(
                during(0, 0.4, view.wipe_ledger()),
                move(line, top).during(0.3, 1),
                relabel(here.title, maths("s", 0.42).on(here.plate.center)),
                relabel(ahead.title, maths("s'", 0.42).on(ahead.plate.center - point(0, 0.02))),
                draw(view.glance(0)),
            )
            source = "<value:name|v(s)> = <reward|r> + <discount|gamma> thin <value|v(s')>"
            equation = maths(source, 0.7).at(top[0], SKY.top - 1.17)
            signs, *symbols = equation.parts
            notes = Group(
                *(
                    text(words, SMALL, "muted").at(bounds(equation.part(key)).x, SKY.top - 1.68)
                    for key, words in (
                        ("name", "value here"),
                        ("reward", "reward"),
                        ("value", "next value"),
                    )
                )
            )
            self.add(equation)
            self.play(
                during(0, 0.85, staggered(arrive(s, line.part(s.key), 0) for s in symbols)),
                appear(signs).during(0.4, 0.8),
                appear(notes).during(0.8, 1),
                run_time=2.4,
            )

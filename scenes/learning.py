"""Values learned from walks alone, with no map: one update, many episodes, then many runs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from manim import Mobject

from bellman_core.explain.axis import Axis
from bellman_core.explain.spread import fast_forward
from bellman_core.explain.stories.learner_story import LearnerStory, Replay
from bellman_core.explain.stories.learning_curves import Curves, in_view, learned
from bellman_core.explain.sums import Piece
from bellman_core.problems.mdp import Floats
from bellman_core.stage import outlines
from bellman_core.stage.frame import CONTENT, Box, Layer
from bellman_core.stage.legend import legend
from bellman_core.stage.lesson import Lesson
from bellman_core.stage.motion import (
    Motion,
    appear,
    draw,
    during,
    linear,
    reshape,
    send,
    staggered,
    vanish,
)
from bellman_core.stage.moves import final_walk, gather
from bellman_core.stage.plot import Plot
from bellman_core.stage.props.learner_board import LearnerBoard
from bellman_core.stage.props.td_desk import Desk, WorkedStep, step_arrows
from bellman_core.stage.shapes import Shape
from bellman_core.stage.text import SMALL, width_of
from bellman_core.stage.theme import Colour, mix
from bellman_core.stage.views import Layout

MOST_RUNS_DRAWN = 30
CORNERS_OF_A_RUN = 100

Ends = Sequence[tuple[float, str, Colour]]


class Learning(Lesson):
    takes = frozenset(
        {"algorithm", "policy", "seed", "alpha", "epsilon", "episodes", "runs", "show"}
    )

    def construct(self) -> None:
        self.set_the_stage()
        story, view = self.story, self.board.view

        with self.beat("world", story.world()):
            self.play(view.reveal(), run_time=1.2)
            self.leftovers: list[Mobject] = [*legend(view, self.panel)]
            self.play(staggered(map(appear, self.leftovers), 0.3), run_time=1.4)

        with self.beat("wander", story.wander()):
            for episode in story.early_episodes():
                self.replay(episode, story.replay(episode), pace=0.25)
            self.replay(story.episode, self.lead_in, pace=0.4)

        self.one_update()
        self.more_episodes()
        if walk := story.greedy_walk():
            with self.beat("greedy", story.greedy(walk), hold=1.5):
                self.play(final_walk(view, walk), run_time=min(4, 1 + 0.4 * len(walk.pairs)))
        self.many_runs()
        if story.learns_q:
            self.earnings()
        else:
            self.errors()

    def set_the_stage(self) -> None:
        given = self.direction.solve
        algorithm = given.algorithm or ("q-learning" if given.policy is None else "td")
        options, problem = replace(given, algorithm=algorithm), self.load()
        options.refuse_unused()
        story = self.story = LearnerStory(learned(options, problem))
        self.desk, self.panel = Desk.of(problem), Layout.of(problem).panel
        self.lead_in = story.replay(story.episode, last=story.index)
        self.the_step = story.replay(story.episode, story.index, story.index + 1)
        moments = [self.lead_in.steps, self.the_step.steps]
        self.board = LearnerBoard(story.trace, moments, self.desk.view, self.direction)
        story.noun = self.board.view.noun
        self.curves = Curves(story.run, self.direction.digits, story.noun)
        self.description = self.curves.description()
        self.head(self.title_at(story.early_episodes().start + 1), problem)

    def replay(self, episode: int, replay: Replay, pace: float) -> None:
        """`pace` is the seconds for a step, unless there are too many."""
        self.play(
            self.heading.retitle(self.title_at(episode + 1)).during(0, 0.2),
            self.board.walk(replay),
            run_time=0.3 + pace * min(9, len(replay.states) - 1),
        )
        self.wait(0.2)

    def one_update(self) -> None:
        story, board, view, step = self.story, self.board, self.board.view, self.story.step
        say = step.format(view.say, self.direction.digits)
        home = board.place_of(step)
        is_on_show = not story.learns_q or self.direction.show == "q"
        worked = WorkedStep(
            step, say, self.desk, home if is_on_show else None, view.spot(step.landing)
        )
        link = step_arrows(view, step)

        with self.beat("target", story.target()):
            self.play(list(map(vanish, self.leftovers)), run_time=0.4)
            self.add(worked)
            self.play(list(map(draw, link)), worked.expect)
            self.play(worked.look_ahead, run_time=1.3)
            self.play(worked.aim, run_time=0.8)

        def write_back() -> None:
            self.play(
                send(worked.answer.twin(), home.center),
                during(0.55, 1, board.to(self.the_step.steps, 1)),
                run_time=1.2,
            )

        with self.beat("update", story.nudge(say)):
            self.play(worked.measure, run_time=1.2)
            self.play(worked.nudge, run_time=1.4)
            if is_on_show:
                write_back()
        if not is_on_show:
            after = self.the_step.steps.values[1][step.state]
            with self.beat("value", story.tile(view.say(after))):
                write_back()

        with self.beat("equation", story.equation()):
            source = f'"target" = <reward|r> + <discount|gamma> thin <value|{story.method.formula}>'
            formula = self.desk.written(source)
            origins = {p.key: p for p in worked.target_line.working.parts if p.key != "ink"}
            self.add(formula)
            self.play(gather(formula, origins), run_time=1.6)
        self.leftovers = [worked, formula, *link]

    def more_episodes(self) -> None:
        """The curve grows beside the board; every frame shows the end of one true episode."""
        story, board, view = self.story, self.board, self.board.view
        own = story.run.start_values[0]
        plot = self.plot_of(self.panel, own, f"{self.curves.measure}, by episode")
        curve, shown = Shape(stroke="value", width=3.5), story.episode
        self.curve = curve

        def reach(episodes: int) -> None:
            nonlocal shown
            shown = episodes
            curve.points = plot.line(np.arange(episodes + 1), own[: episodes + 1])
            if view.shows_arrows:
                view.set_arrows(story.arrows(episodes))

        with self.beat("episodes", "Every step of every walk makes one such update.", hold=0.5):
            self.play(
                during(0, 0.5, map(vanish, self.leftovers)),
                appear(plot).during(0.5, 1),
                run_time=0.6,
            )
            self.add(curve)
            for episode in (story.episode, *story.slow_episodes()):
                replay = story.replay(episode, story.index + 1 if episode == story.episode else 0)
                self.replay(episode, replay, pace=0.2)
                reach(episode + 1)
        first = shown

        def advance(t: float) -> None:
            if (episodes := fast_forward(first, story.episodes, t)) != shown:
                reach(episodes)
                board.show(story.trace, episodes)
                self.heading.set_title(self.title_at(episodes))

        if first < story.episodes:
            with self.beat("fast-forward", self.curves.fast_forward()):
                self.play(
                    vanish(board.walker).during(0, 0.08),
                    Motion(view, advance, ease=linear),
                    [Motion(thing, lambda _: None) for thing in (curve, self.heading)],
                    run_time=float(np.clip(0.3 * (story.episodes - first), 1.5, 6)),
                )

    def many_runs(self) -> None:
        """This run's curve moves to the middle, and the others join it."""
        curves, run = self.curves, self.curves.run
        drawn, x = run.start_values[:MOST_RUNS_DRAWN], np.arange(curves.episodes + 1)
        ends = [
            (
                curves.mean[-1],
                f"{'average' if curves.runs > 1 else 'this run'} {curves.say(curves.mean[-1])}",
                "value",
            ),
            (run.exact_start, f"{curves.method.exact} {curves.say(run.exact_start)}", "ink"),
        ]
        everything = np.r_[drawn.ravel(), curves.mean, run.exact_start]
        plot = self.plot_of(CONTENT, everything, curves.measure, ends)
        average, exact = plot.end_labels(ends)
        others = [m for m in self.mobjects if m not in (self.heading, *self.caption, self.curve)]

        def open_up() -> None:
            self.play(
                during(0, 0.4, map(vanish, others)),
                self.heading.retitle(self.title_of_all()).during(0, 0.4),
                reshape(self.curve, plot.line(x, drawn[0])).during(0.2, 1),
                appear(plot).during(0.6, 1),
                run_time=1.4,
            )

        if curves.runs > 1:
            with self.beat("runs", curves.many_runs()):
                open_up()
                faint, mean = self.faint(plot, drawn), plot.curve(x, curves.mean, width=6)
                self.play(appear(faint), vanish(self.curve), run_time=1)
                self.play(draw(mean), appear(average).during(0.8, 1), run_time=1.8)

        with self.beat("exact", curves.exact(), hold=1.5):
            if curves.runs == 1:
                open_up()
                self.play(appear(average), run_time=0.4)
            level = plot.level(run.exact_start, "ink").set_z_index(Layer.TEXT)
            self.play(draw(level), appear(exact).during(0.7, 1))

    def earnings(self) -> None:
        curves, best = self.curves, self.curves.run.exact_start
        curve = curves.run.returns.mean(axis=0)
        ends: list[tuple[float, str, Colour]] = [
            (curves.earned, f"earned {curves.say(curves.earned)}", "reward")
        ]
        if curves.returns_are_whole:
            ends.append((best, f"{curves.method.exact} {curves.say(best)}", "ink"))
        first, seen = in_view(curve, ends[-1][0], curves.settled_from)
        with self.beat("returns", curves.earnings(), hold=2):
            plot = self.next_plot(seen, "return of an episode" + self.averaged(), ends)
            x = np.arange(first, curves.episodes) + 1
            self.play(
                draw(plot.curve(x, curve[first:], mix("background", "reward", 0.65), 2)), run_time=2
            )
            levels = [plot.level(best, "ink")] if curves.returns_are_whole else []
            levels.append(
                plot.curve([curves.settled_from + 1, curves.episodes], curves.earned, "reward", 8)
            )
            self.play(list(map(draw, levels)), during(0.6, 1, map(appear, plot.end_labels(ends))))

    def errors(self) -> None:
        curves, errors = self.curves, self.curves.run.errors
        mean, drawn = errors.mean(axis=0), errors[:MOST_RUNS_DRAWN]
        ends = [(mean[-1], curves.say(mean[-1]), "value")]
        with self.beat("errors", curves.errors(), hold=2):
            title = "root-mean-square error" + self.averaged()
            plot = self.next_plot(np.r_[drawn.ravel(), mean, 0], title, ends)
            self.play(
                appear(self.faint(plot, drawn)).during(0, 0.3),
                draw(plot.curve(np.arange(len(mean)), mean, width=6)),
                during(0.8, 1, map(appear, plot.end_labels(ends))),
                run_time=2.2,
            )

    def plot_of(self, box: Box, seen: Floats, title: str, ends: Ends = ()) -> Plot:
        room = max((width_of(words, SMALL) + 0.2 for _, words, _ in ends), default=0)
        episodes = Axis(0, self.curves.episodes, "episode" if ends else "", whole=True)
        least = 1e-4 * self.curves.problem.mdp.reward_size  # below this, a curve is as good as flat
        seen = seen if np.abs(seen).max() > least else np.r_[seen, least]
        return Plot(box, episodes, Axis.round(seen, title), ends=room)

    def next_plot(self, seen: Floats, title: str, ends: Ends) -> Plot:
        plot = self.plot_of(CONTENT, seen, title, ends)
        self.play(during(0, 0.5, self.clear_stage()), appear(plot).during(0.5, 1), run_time=0.8)
        return plot

    def faint(self, plot: Plot, runs: Floats) -> Shape:
        x = np.unique(np.linspace(0, self.curves.episodes, CORNERS_OF_A_RUN).round().astype(int))
        lines = outlines.joined(plot.line(x, run[x]) for run in runs)
        return Shape(lines, stroke=mix("background", "value", 0.35), width=1.3, layer=Layer.TILE)

    def averaged(self) -> str:
        return f", averaged over {self.curves.runs} runs" * (self.curves.runs > 1)

    def title_at(self, episode: int) -> list[Piece]:
        return [Piece(self.curves.method.title), Piece(": episode "), Piece(str(episode))]

    def title_of_all(self) -> list[Piece]:
        return [Piece(self.curves.method.title), Piece(self.curves.settings())]

"""The same step inside DQN, actor-critics, n-step and lambda returns, and tree search."""

from collections.abc import Mapping

from manim import Group, Mobject

from bellman_core.explain.sums import Piece
from bellman_core.explain.targets import Targets
from bellman_core.stage.episode_strip import Chain, EpisodeStrip, fitted_sum
from bellman_core.stage.frame import CONTENT, Box, point
from bellman_core.stage.lesson import Lesson
from bellman_core.stage.method_sketches import Gap, SearchTree, network_sketch, table_sketch
from bellman_core.stage.motion import (
    appear,
    arrive,
    draw,
    during,
    pop,
    send,
    staggered,
    vanish,
)
from bellman_core.stage.moves import walk_along
from bellman_core.stage.shapes import bounds, set_presence
from bellman_core.stage.td_desk import gather
from bellman_core.stage.text import SMALL, Label, maths, text
from bellman_core.stage.views import view_of

Origins = Mapping[str, Mobject | Box]

STRIP, DESK = CONTENT.cut_top(2.25, gap=0.12)
TARGET, WORK = DESK.cut_top(0.85)
LEFT, RIGHT = WORK.cut_left(5.4, gap=0.4)
STEP = "<reward|r> + <discount|gamma> thin <value|V(s_1)>"


class Descendants(Lesson):
    default_grid = "toll"
    takes = frozenset({"seed"})

    def construct(self) -> None:
        problem = self.load()
        self.targets = Targets(problem, self.direction.solve.seed or 0, self.direction.digits)
        self.strip = EpisodeStrip(self.targets, STRIP)
        self.description = self.targets.description()
        self.head("Descendants", problem)
        world = view_of(problem, self.targets.table, DESK.trimmed(top=0.05), self.direction)
        steps = walk_along(world, self.targets.episode.states)
        self.on_desk: list[Mobject] = [world]

        with self.beat("episode", self.targets.opening()):
            self.add(self.strip.scenery)
            self.play(world.reveal(), appear(self.strip.hiker), run_time=0.8)
            self.play(self.strip.walk(), steps, run_time=4)
            assert isinstance(steps.mobject, Mobject)
            self.on_desk.append(steps.mobject)
        self.one_step()
        self.dqn()
        self.actor_critic()
        self.blend(self.chains())
        self.search()
        self.promise()

    def turn_to(self, method: str, *also_going: Mobject) -> None:
        going, self.on_desk = [*self.on_desk, *also_going], []
        title = self.heading.retitle([Piece("Descendants"), Piece(f": {method}")])
        self.play(title, [vanish(thing) for thing in going], run_time=0.5)

    def write(self, pieces: list[Piece], box: Box, origins: Origins) -> Label:
        """A sum in the middle of `box`, its numbers flying in from where they were."""
        line = fitted_sum(pieces, box)
        self.add(line)
        self.play(gather(line, origins), run_time=1.5)
        return line

    def one_step(self) -> None:
        strip = self.strip
        caption = "The Bellman step makes a target: one reward, plus γ times the next sign."
        with self.beat("target", caption):
            self.turn_to("the target")
            self.reach = strip.reach(1)
            self.play(draw(self.reach), run_time=0.7)
            origins: Origins = {"reward": strip.rewards[0], "value": strip.signs[1].board}
            self.target = self.write(self.targets.one_step(), TARGET, origins)
            symbols = maths(STEP, 0.8).on(WORK.center + point(0, 0.15))
            self.add(symbols)
            self.play(
                gather(symbols, {k: self.target.part(k) for k in ("reward", "discount", "value")})
            )
            self.on_desk.append(symbols)

    def compare(self, name: str, estimate: float, formula: str, working: list[Piece]) -> Gap:
        """The target against an estimate: on a number line, in symbols and in numbers."""
        gap = Gap(self.targets, name, estimate, LEFT)
        self.add(gap)
        self.play(
            gap.measure(self.strip.signs[0].board, bounds(self.target.part("result"))), run_time=1.2
        )
        upper, middle, _ = RIGHT.rows(3)
        symbols = maths(formula, 0.42).on(upper.center)
        self.play(appear(symbols), run_time=0.5)
        line = self.write(working, middle, {"estimate": gap.numbers[0], "target": gap.numbers[1]})
        self.on_desk += [gap, symbols, line]
        return gap

    def dqn(self) -> None:
        targets = self.targets
        caption = "DQN scores moves, Q, and V is the best Q. It squares the gap to the target."
        with self.beat("dqn", targets.remark(caption), hold=1.6):
            self.turn_to("DQN")
            step = STEP.replace("V(s_1)", "max_a Q(s_1, a)")
            formula = rf'"loss" = \({step} - <value|Q(s_0, a_0)>\)^2'
            gap = self.compare("move's Q", targets.q, formula, targets.squared_error())
            square, rise = gap.square()
            self.on_desk.append(square)
            self.play(rise)

    def actor_critic(self) -> None:
        targets = self.targets
        change, caption = targets.verdict()
        with self.beat("actor-critic", caption, hold=1.6):
            self.turn_to("actor-critic")
            formula = f"delta = {STEP} - <value|V(s_0)>"
            gap = self.compare("critic's V", targets.estimates[0], formula, targets.td_error())
            pieces = [Piece("the actor's “", "muted"), Piece(targets.move), Piece("”: ", "muted")]
            actor = fitted_sum([*pieces, Piece(change, "chance")], RIGHT.rows(3)[2])
            pulls = gap.pulls()
            self.on_desk += [*pulls, actor]
            self.play([*map(draw, pulls)], appear(actor).during(0.5, 1))

    def chains(self) -> list[Chain]:
        targets, strip = self.targets, self.strip
        lanes = DESK.trimmed(bottom=0.68, right=1.9).rows(targets.steps)
        chains = [
            Chain(targets, n, Box.around(lane.center, lane.width, 0.6))
            for n, lane in enumerate(lanes, 1)
        ]
        caption = "An n-step return collects n real rewards before it trusts a sign."
        with self.beat("n-step", caption, hold=1.4):
            self.turn_to("n-step returns", self.target)
            for chain in chains:
                old, self.reach = self.reach, strip.reach(chain.steps)
                self.add(chain)
                self.play(
                    vanish(old).during(0, 0.2),
                    draw(self.reach).during(0, 0.6),
                    chain.copy_from(strip),
                    run_time=1.6,
                )
        return chains

    def blend(self, chains: list[Chain]) -> None:
        targets = self.targets
        left, right = DESK.trimmed(top=DESK.height - 0.55).cut_left(8.4)
        caption = "Blend them, with weights that fade by λ = {lambda}: the λ-return."
        with self.beat("lambda", targets.remark(caption), hold=1.2):
            self.turn_to("λ-returns and GAE", self.reach)
            weights = [
                chain.weight(weight) for chain, weight in zip(chains, targets.weights, strict=True)
            ]
            self.play(staggered(map(pop, weights)), run_time=1.2)
            blend = fitted_sum(targets.blended(), right)
            meeting = bounds(blend.part("result")).center
            copies = [
                text(targets.say(value), SMALL).on(bounds(chain.result).center)
                for chain, value in zip(chains, targets.returns, strict=True)
            ]
            self.play(
                during(0, 0.9, staggered((send(copy, meeting) for copy in copies), 0.5)),
                appear(blend).during(0.5, 0.9),
                run_time=1.8,
            )
        with self.beat(
            "gae",
            "Take away the first sign, and that is GAE's estimate of the advantage.",
            hold=1.4,
        ):
            origins: Origins = {
                "target": blend.part("result"),
                "estimate": self.strip.signs[0].board,
            }
            advantage = self.write(targets.advantage(), left, origins)
        self.on_desk += [*chains, *weights, blend, advantage]

    def search(self) -> None:
        targets, signs = self.targets, self.strip.signs
        crown, below = DESK.cut_top(2.45)
        tree = SearchTree(targets, [sign.board.x for sign in signs], crown)
        mean = fitted_sum(targets.mean(), below)
        visits = [mean.part(f"visit-{n}") for n in range(targets.steps)]
        rest = [part for part in mean.parts if part not in visits]
        caption = "In a search like AlphaZero's, the same step carries each new leaf's number back."
        with self.beat("search", caption):
            self.turn_to("tree search")
            self.add(tree.picture, mean)
            set_presence(mean, 0)
            self.play(tree.plant(), run_time=0.3)
            for depth, visit in enumerate(visits, 1):
                self.play(tree.expand(depth, signs[depth].board), run_time=0.9)
                for post in reversed(range(depth)):
                    self.play(tree.back_up(depth, post), run_time=0.8 if depth == 1 else 0.5)
                self.play(arrive(visit, tree.nodes[0], 0), run_time=0.5)
        with self.beat(
            "mean",
            "The first move is then scored by the mean of all that came back through it.",
            hold=1.2,
        ):
            self.play(staggered(map(appear, rest)), run_time=1.2)
        self.on_desk += [tree.picture, mean]

    def promise(self) -> None:
        caption = "One step inside them all. Its promise to converge is for tables, not networks."
        with self.beat("promise", caption, hold=2.5):
            self.turn_to("one step")
            left, middle, right = DESK.columns(3)
            symbols = maths(STEP, 0.66).on(middle.center + point(0, 0.3))
            origins: Origins = {"reward": self.strip.rewards[0], "value": self.strip.signs[1].board}
            self.add(symbols)
            self.play(gather(symbols, origins), draw(self.strip.reach(1)), run_time=1.3)
            for box, sketch, words in (
                (left, table_sketch, "tables: a guarantee"),
                (right, network_sketch, "networks: no guarantee"),
            ):
                drawing = sketch(Box.around(box.center + point(0, 0.3), 2.9, 1.75))
                note = text(words, 0.38).at(box.x, box.bottom + 0.35)
                self.play(pop(Group(drawing, note)), run_time=0.8)

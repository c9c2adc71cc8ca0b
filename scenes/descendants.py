"""The same step inside DQN, actor-critics, n-step and lambda returns, and tree search."""

from collections.abc import Mapping
from dataclasses import replace

from manim import Group, Mobject

from bellman_core.explain.stories.targets import Targets
from bellman_core.explain.sums import Piece
from bellman_core.problems.problem import Problem
from bellman_core.stage.frame import CONTENT, Box, point
from bellman_core.stage.lesson import Lesson
from bellman_core.stage.motion import (
    appear,
    arrive,
    draw,
    during,
    pop,
    pulse,
    send,
    staggered,
    vanish,
)
from bellman_core.stage.moves import gather, walk_along
from bellman_core.stage.props.episode_strip import Chain, EpisodeStrip, fitted_sum
from bellman_core.stage.props.method_sketches import Gap, SearchTree, network_sketch, table_sketch
from bellman_core.stage.shapes import bounds, set_presence
from bellman_core.stage.text import SMALL, Label, maths, text
from bellman_core.stage.views import view_of

Origins = Mapping[str, Mobject | Box]

STRIP, DESK = CONTENT.cut_top(2.25, gap=0.12)
TARGET, WORK = DESK.cut_top(0.85)
LEFT, RIGHT = WORK.cut_left(5.4, gap=0.4)
SYMBOLS, NUMBERS, VERDICT = RIGHT.rows(3)
CROWN, FOOT = DESK.cut_top(2.56)
STEP = "<reward|r> + <discount|gamma> thin <value|V(s_1)>"
BEST_Q = '"the next sign is" thick <value|V(s_1) = max_a Q(s_1, a)>'


class Descendants(Lesson):
    default_grid = "toll"
    takes = frozenset({"seed"})

    def construct(self) -> None:
        problem = self.load()
        self.set_the_stage(problem)
        as_on_the_signs = replace(self.direction, digits=self.targets.decimals)
        world = view_of(problem, self.targets.table, DESK.trimmed(top=0.05), as_on_the_signs)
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
        self.n_step()
        self.blend()
        self.search()
        self.promise()

    def set_the_stage(self, problem: Problem) -> None:
        """Every sum is set now, so that one too long to draw is refused before the film starts."""
        seed, digits = self.direction.solve.seed or 0, self.direction.digits
        targets = self.targets = Targets(problem, seed, digits)
        self.strip = EpisodeStrip(targets, STRIP)
        self.target = fitted_sum(targets.one_step(), TARGET)
        self.loss = fitted_sum(targets.squared_error(), NUMBERS.trimmed(left=0.8))
        self.error = fitted_sum(targets.td_error(), NUMBERS.trimmed(left=0.8))
        move = [Piece("the actor's “", "muted"), Piece(targets.move), Piece("”: ", "muted")]
        self.actor = fitted_sum([*move, Piece(targets.verdict()[0], "chance")], VERDICT)
        self.chains = [
            Chain(targets, n, Box.around(lane.center, lane.width, 0.6))
            for n, lane in enumerate(DESK.trimmed(bottom=0.68, right=1.9).rows(targets.steps), 1)
        ]
        left, right = FOOT.cut_left(8.4)
        self.advantage = fitted_sum(targets.advantage(), left)
        self.blended = fitted_sum(targets.blended(), right)
        self.mean = fitted_sum(targets.mean(), FOOT)
        self.description = targets.description()
        self.head("Descendants", problem)

    def turn_to(self, method: str, *also_going: Mobject) -> None:
        going, self.on_desk = [*self.on_desk, *also_going], []
        title = self.heading.retitle([Piece("Descendants"), Piece(f": {method}")])
        self.play(title, [vanish(thing) for thing in going], run_time=0.5)

    def write(self, line: Label, origins: Origins) -> None:
        self.add(line)
        self.play(gather(line, origins), run_time=1.5)

    def one_step(self) -> None:
        strip = self.strip
        caption = "The first sign gets a target: one reward, plus γ times the next sign."
        with self.beat("target", caption):
            self.turn_to("the target")
            self.reach = strip.reach(1)
            self.play(draw(self.reach), run_time=0.7)
            origins: Origins = {"reward": strip.rewards[0], "value": strip.signs[1].board}
            self.write(self.target, origins)
            symbols = maths(STEP, 0.8).on(WORK.center + point(0, 0.15))
            self.write(symbols, {k: self.target.part(k) for k in ("reward", "discount", "value")})
            self.on_desk.append(symbols)

    def compare(self, name: str, estimate: float, formula: tuple[str, str], working: Label) -> Gap:
        """The target against an estimate: on a number line, in symbols and in numbers."""
        gap = Gap(self.targets, name, estimate, LEFT)
        self.add(gap)
        self.play(
            gap.measure(self.strip.signs[0].board, bounds(self.target.part("result"))), run_time=1.2
        )
        equals = working.origin[0]
        symbols = Group(
            maths(formula[0], working.size).at(equals - 0.14, SYMBOLS.y - 0.12, "right"),
            maths(f"= {formula[1]}", working.size).at(equals, SYMBOLS.y - 0.12, "left"),
        )
        self.play(appear(symbols), run_time=0.5)
        self.write(working, {"estimate": gap.numbers[0], "target": gap.numbers[1]})
        self.on_desk += [gap, symbols, working]
        return gap

    def dqn(self) -> None:
        targets = self.targets
        caption = "DQN learns a score Q for each move, by shrinking its squared gap to the target."
        with self.beat("dqn", targets.remark(caption), hold=1.6):
            self.turn_to("DQN")
            formula = '"loss"', r'\("target" - <value|Q(s_0, a_0)>\)^2'
            gap = self.compare("move's Q", targets.q, formula, self.loss)
            square, rise = gap.square()
            best = maths(BEST_Q, 0.42, "muted").on(VERDICT.center + point(0, 0.1))
            self.on_desk += [square, best]
            self.play(rise, appear(best).during(0.5, 1))

    def actor_critic(self) -> None:
        targets = self.targets
        _, caption = targets.verdict()
        with self.beat("actor-critic", caption, hold=1.6):
            self.turn_to("actor-critic")
            formula = "delta", '"target" - <value|V(s_0)>'
            gap = self.compare("critic's V", targets.estimates[0], formula, self.error)
            pulls = gap.pulls()
            self.on_desk += [*pulls, self.actor]
            self.play([*map(draw, pulls)], appear(self.actor).during(0.5, 1))

    def n_step(self) -> None:
        chains, strip = self.chains, self.strip
        caption = "An n-step return adds up n real rewards, discounted, before it trusts a sign."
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

    def blend(self) -> None:
        targets, chains, blend = self.targets, self.chains, self.blended
        caption = (
            "Blend them: the weights fade by λ = {lambda}, and the longest takes what is left."
        )
        with self.beat("lambda", targets.remark(caption), hold=1.2):
            self.turn_to("λ-returns and GAE", self.reach)
            weights = [
                chain.weight(weight) for chain, weight in zip(chains, targets.weights, strict=True)
            ]
            self.play(staggered(map(pop, weights)), run_time=1.2)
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
        caption = "Subtract the first sign to get GAE, an estimate of the move's advantage."
        with self.beat("gae", caption, hold=1.4):
            origins: Origins = {
                "target": blend.part("result"),
                "estimate": self.strip.signs[0].board,
            }
            self.write(self.advantage, origins)
        self.on_desk += [*chains, *weights, blend, self.advantage]

    def search(self) -> None:
        targets, signs, mean = self.targets, self.strip.signs, self.mean
        tree = SearchTree(targets, [sign.board.x for sign in signs], CROWN)
        visits = [mean.part(f"visit-{n}") for n in range(targets.steps)]
        rest = [part for part in mean.parts if part not in visits]
        heading = text("came back:", mean.size, "muted")
        heading.at(bounds(visits[0]).left - 0.25, mean.origin[1], "right")

        def visit(depth: int, pace: float) -> None:
            self.play(tree.expand(depth, signs[depth].board), run_time=0.9 * pace)
            for post in reversed(range(depth)):
                self.play(tree.back_up(depth, post), run_time=0.8 if depth == 1 else 0.45)
            naming = [appear(heading)] if depth == 1 else []
            self.play(arrive(visits[depth - 1], tree.nodes[0], 0), naming, run_time=0.5 * pace)

        caption = "In a search like AlphaZero's, a new leaf's estimate comes back by the same step."
        with self.beat("search", caption):
            self.turn_to("tree search")
            self.add(tree.picture, mean)
            set_presence(mean, 0)
            self.play(tree.plant(), run_time=0.3)
            visit(1, pace=1.4)
        caption = (
            "Each visit goes deeper. Coming back, each edge multiplies by γ and adds its reward."
        )
        with self.beat("deeper", caption):
            for depth in range(2, targets.steps + 1):
                visit(depth, pace=0.85)
        caption = "The first move is then scored by the mean of all that came back through it."
        with self.beat("mean", caption, hold=1.2):
            last_visit = [vanish(number) for number in tree.numbers[1:]]
            self.play(vanish(heading), last_visit, run_time=0.3)
            self.play(staggered(map(appear, rest)))
            self.play(tree.score(bounds(mean.part("result")).center), run_time=1.3)
            self.play(pulse(tree.numbers[0]), run_time=0.6)
        self.on_desk += [tree.picture, mean]

    def promise(self) -> None:
        caption = "One step inside them all. Convergence is promised for tables, not networks."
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

"""The lesson's main ideas, gathered round the one equation and a live board."""

from typing import cast

from manim import Mobject

from bellman_core.explain.spread import Spread, fast_forward
from bellman_core.explain.stories.summary import Summary
from bellman_core.stage.frame import CONTENT
from bellman_core.stage.lesson import Lesson
from bellman_core.stage.motion import (
    Motion,
    appear,
    arrive,
    draw,
    during,
    fade,
    linear,
    pulse,
    send,
    staggered,
    vanish,
)
from bellman_core.stage.moves import walk_along
from bellman_core.stage.props import idea_cards
from bellman_core.stage.props.idea_cards import Card, name_term, wide_equation
from bellman_core.stage.shapes import bounds
from bellman_core.stage.text import SMALL, Label, row
from bellman_core.stage.views import view_of

CARD_WIDTH = 4.15


class Recap(Lesson):
    takes = frozenset({"seed"})

    def construct(self) -> None:
        self.set_the_stage()
        view, equation, example = self.view, self.equation, self.example

        with self.beat(
            "value",
            "It all comes down to one equation. A value says how good it is to be here.",
            hold=2,
        ):
            self.play(view.reveal(), appear(equation), run_time=1.2)
            focus = view.highlight([example.state])
            self.play(appear(focus), run_time=0.4)
            self.play(
                self.lift(example.state, "lhs"),
                during(0.6, 1, name_term(equation, "lhs", "value here", "value")),
                run_time=1.4,
            )

        caption = "It is the reward now, plus the discounted value of where you land."
        with self.beat("step", caption, hold=1.6):
            link = view.link(example.state, example.landing, "reward")
            self.play(draw(link), name_term(equation, "reward", "reward now", "reward"))
            names = name_term(equation, "next", "value next", "value")
            if not self.trace.problem.mdp.deterministic:
                names += name_term(equation, "chance", "on average", "chance")
            self.play(self.lift(example.landing, "next"), during(0.6, 1, names), run_time=1.2)
            working = self.work_it_out()
            self.deal(
                0, "Look ahead", ["one step stands", "for all the rest"], idea_cards.step_icon
            )

        caption = "The max picks the best move. Average instead, and you judge a policy."
        with self.beat("choose", caption, hold=2.3):
            rivals = [view.link(example.state, other, "ink", 3) for other in example.others]
            self.play(
                staggered(map(draw, rivals)),
                name_term(equation, "choice", "best", "ink"),
                run_time=1.2,
            )
            self.play([fade(rival, 0.35) for rival in rivals], pulse(equation.part("choice"), 1.1))
            self.deal(1, "Choose", ["the best move,", "or a policy’s mix"], idea_cards.choice_icon)

        self.repeat([focus, link, *rivals, *working])

        episode = example.sampled(self.direction.solve.seed or 0)
        with self.beat("sample", example.of_sampling(episode), hold=2.3):
            walking = walk_along(view, episode.states)
            self.play(walking, run_time=2.6)
            self.deal(3, "Sample", ["TD, SARSA,", "Q-learning, DQN"], idea_cards.trail_icon)

        caption = "Get every single step right, and the whole plan takes care of itself."
        with self.beat("close", caption, hold=2.5):
            self.play(
                vanish(cast(Mobject, walking.mobject)),
                view.to_arrows(self.trace.best()),
                run_time=0.8,
            )
            terms = [part for part in equation.parts if part.key]
            terms.sort(key=lambda part: bounds(part).x)
            self.play(
                staggered((pulse(t, 1.1) for t in terms), 0.35), view.stress_arrows(), run_time=2
            )

    def set_the_stage(self) -> None:
        trace = self.trace = self.solve()
        self.example = Summary(trace)
        top, below = CONTENT.cut_top(1.85, gap=0.15)
        left, rest = below.cut_left(CARD_WIDTH, gap=0.15)
        middle, right = rest.cut_left(rest.width - CARD_WIDTH - 0.15, gap=0.15)
        self.slots = [*left.rows(2, gap=0.15), *right.rows(2, gap=0.15)]
        self.spare = right  # until its cards come
        self.equation = wide_equation(trace.problem, top)
        self.view = view_of(trace.problem, trace.values, middle, self.direction)
        self.view.set_values(trace.values[-1])
        self.head("The Bellman equation", trace.problem)
        self.description = (
            f"The Bellman equation above {trace.problem.title or trace.problem.name}, among four "
            "ideas: look one step ahead, choose, repeat, and sample."
        )

    def lift(self, state: int, key: str) -> Motion:
        """A state's number flies up into the term that stands for it."""
        return send(
            self.view.copy_of_number(state, "value"), bounds(self.equation.part(key)).center
        )

    def work_it_out(self) -> list[Label]:
        """Beside the board, the step in figures that fly from their states."""
        example, box = self.example, self.spare
        lines = example.working(self.view.say)
        size = min([0.56, *((box.width - 0.3) / row(line, 1).advance for line in lines)])
        if not lines or size < SMALL:
            return []
        labels = [row(line, size).at(box.x, box.y + 0.2 - 0.8 * i) for i, line in enumerate(lines)]
        sources = {"value": example.landing, "result": example.state}
        self.add(*labels)
        motions = [
            [
                arrive(part, self.view.spot(sources[part.key]))
                if part.key in sources
                else appear(part)
                for part in label.parts
            ]
            for label in labels
        ]
        self.play(during(0, 0.6, motions[0]), during(0.4, 1, motions[1]), run_time=1.4)
        return labels

    def deal(self, slot: int, title: str, lines: list[str], icon: idea_cards.Icon) -> None:
        card = Card(self.slots[slot], title, lines, icon)
        self.add(card)
        self.play(card.deal(), run_time=1.3)

    def repeat(self, marks: list[Mobject]) -> None:
        trace, view = self.trace, self.view
        spread, ring = Spread(trace), view.highlight([])
        shrinks = trace.problem.mdp.gamma < 1

        def advance(t: float) -> None:
            sweep = fast_forward(slow[-1], trace.sweeps, t)
            view.set_values(trace.values[sweep])

        caption = "Repeat it everywhere, and value spreads. " + (
            "With γ below 1, it must settle." if shrinks else "Each sweep sees one step further."
        )
        with self.beat("repeat", caption, hold=2.3):
            self.play(
                [vanish(mark) for mark in marks], view.to_values(trace.values[0]), run_time=0.7
            )
            for sweep in (slow := spread.slow_sweeps()):
                old, ring = ring, view.highlight(spread.sources(sweep))
                self.play(
                    vanish(old).during(0, 0.2),
                    ring.slide_to(spread.ring(sweep)).during(0, 0.7),
                    view.to_values(trace.values[sweep]).during(0.3, 0.9),
                    run_time=0.7,
                )
            self.play(vanish(ring), run_time=0.2)
            if len(slow) < trace.sweeps:
                self.play(Motion(view, advance, ease=linear), run_time=1.5)
            lines = (
                ["the worst error", "shrinks by γ"]
                if shrinks
                else ["value spreads,", "ring by ring"]
            )
            self.deal(2, "Repeat", lines, idea_cards.bars_icon(trace.problem.mdp.gamma))

"""One state in slow motion: a tree grows out of the board, and its four pieces give the value."""

from dataclasses import replace

import numpy as np
from manim import Group, Mobject

from bellman_core.explain.display import Format, Scale
from bellman_core.explain.stories.fork import Fork, telling_state
from bellman_core.explain.stories.fork_remarks import ForkRemarks, evaluated
from bellman_core.problems.problem import Problem
from bellman_core.stage.equation import Equation
from bellman_core.stage.frame import CONTENT, Box
from bellman_core.stage.lesson import Lesson
from bellman_core.stage.motion import (
    Motion,
    appear,
    arrive,
    draw,
    during,
    fade,
    pulse,
    send,
    vanish,
)
from bellman_core.stage.moves import gather
from bellman_core.stage.props import growth
from bellman_core.stage.props.tree import Tree, Widths, beside_tree, room_in
from bellman_core.stage.shapes import set_presence
from bellman_core.stage.text import maths
from bellman_core.stage.views import view_of

OWN_SLIP = 0.2


class Backup(Lesson):
    takes = frozenset({"state", "policy"})

    def construct(self) -> None:
        self.set_the_stage()
        self.grow()
        self.name_the_pieces()
        self.work_it_out()
        self.both_sides()

    def load(self) -> Problem:
        """The scene's own world slips, so that it has chances to show."""
        problem, solve = super().load(), self.direction.solve
        is_own = self.direction.trace is None and solve.grid is None and solve.slip is None
        return problem.changed(slip=OWN_SLIP) if is_own else problem

    def set_the_stage(self) -> None:
        direction = self.direction
        trace = direction.trace or evaluated(direction.solve, self.load())
        problem, seen = trace.problem, trace.values[-2:]
        state = telling_state(problem, seen[0], direction.state)
        scale = Scale.of((problem, seen))
        most = Format.of(seen[:, ~problem.mdp.is_terminal], direction.digits).decimals
        # Long rewards and chances leave less room for decimals.
        for decimals in range(most, -1, -1) if direction.digits is None else [most]:
            fork = Fork(problem, seen[0], state, Format(decimals), trace.policy, **room_in(CONTENT))
            left, right = beside_tree(fork)
            if Widths.of(fork).least <= right.width:
                break
        self.fork, direction = fork, replace(direction, digits=decimals)
        self.opening = view_of(problem, seen, CONTENT, direction, scale)
        self.tree = Tree(fork, Widths.of(fork), right, scale)
        averaged = trace.policy is not None
        above, below = left.cut_top(left.height - Equation.height_for(problem, averaged), 0.05)
        self.view = view_of(problem, seen, above, direction, scale)
        under_root = Box(below.left, below.bottom, self.tree.root.box.right, below.top)
        self.equation = Equation(problem, under_root, averaged=averaged)
        self.focus = self.view.highlight([state])
        self.remarks = ForkRemarks(fork, self.view.noun, settled=trace.converged)
        self.description = self.remarks.description()
        self.head("One backup", problem)

    def grow(self) -> None:
        tree, view = self.tree, self.view
        with self.beat("state", self.remarks.state()):
            self.play(self.opening.reveal(), run_time=1.2)
            mark = self.opening.highlight([self.fork.state])
            self.play(appear(mark), run_time=0.6)

        with self.beat("actions", self.remarks.actions()):
            self.play(growth.step_aside([self.opening, mark], [view, self.focus]), run_time=1)
            self.add(tree)
            name = maths("s").at(tree.root.box.x, tree.root.box.bottom - 0.3)
            self.play(growth.grow_root(tree, view), appear(name).during(0.8, 1), run_time=1.1)
            self.play(growth.grow_actions(tree), run_time=1.5)

        self.first = next(limb for limb in tree.limbs if limb.branch is self.fork.leading)
        self.others = [limb for limb in tree.limbs if limb is not self.first]
        with self.beat("outcomes", self.remarks.outcomes()):
            landings = {twig.leaf.state for twig in self.first.twigs} - {self.fork.state}
            ways = [view.link(self.fork.state, s, "chance") for s in landings if s is not None]
            arrows = Group(*ways)
            self.add(arrows)
            self.play(
                [draw(way).during(0, 0.25) for way in ways],
                during(0.2, 1, growth.grow_outcomes([self.first], view)),
                run_time=2.6,
            )
            if self.others:
                self.play(growth.grow_outcomes(self.others, view), run_time=2.2)
            self.play(vanish(arrows), run_time=0.3)

    def name_the_pieces(self) -> None:
        """Each piece is seen as numbers on the tree, and then joins the equation as a symbol."""
        tree, twig = self.tree, self.first.twigs[0]
        with self.beat("policy", self.remarks.policy(), hold=1.2):
            if self.fork.policy is not None:
                self.play(growth.show_policy(tree), run_time=1.4)
            set_presence(self.equation, 0)
            self.add(self.equation)
            # A second line's brackets wait for something to hold.
            now, *later = ([p for p in x.parts if not p.key] for x in self.equation.lines)
            self.play(
                [appear(thing) for thing in (*now, *self.equation.notes)],
                self.symbol("lhs", tree.root),
                self.symbol("choice", self.first.chance),
                run_time=1.3,
            )

        with self.beat("chances", self.remarks.chances(), hold=1.2):
            if self.fork.problem.mdp.deterministic:
                self.play([pulse(twig.tile, 1.15) for twig in tree.twigs], run_time=1)
            else:
                self.play(growth.show_chances(tree), run_time=1.6)
                self.play(self.symbol("chance", twig.chance), run_time=1.3)

        with self.beat("reward", self.remarks.reward(), hold=1.2):
            self.play(growth.show_rewards(tree), run_time=1.4)
            brackets = [appear(sign) for signs in later for sign in signs]
            self.play(self.symbol("reward", twig.reward), brackets, run_time=1.3)

        with self.beat("future", self.remarks.future(), hold=1.2):
            self.play(growth.show_values([self.first], self.view), run_time=1.5)
            if rest := growth.show_values(self.others, self.view):
                self.play(rest, run_time=1.7)
            self.play(growth.show_discounts(tree), run_time=0.7)
            self.play(
                self.symbol("discount", twig.discount), self.symbol("next", twig.tile), run_time=1.3
            )

    def symbol(self, key: str, source: Mobject) -> Motion:
        return arrive(self.equation.part(key), source, 0.3)

    def work_it_out(self) -> None:
        tree, view, fork = self.tree, self.view, self.fork
        waiting = Group(
            *(part for x in self.others for t in x.twigs for part in (t.tile, t.number, t.sums))
        )
        with self.beat("score", self.remarks.score(), hold=1.2):
            self.play(fade(waiting, 0.3), run_time=0.4)
            self.play(growth.score([self.first]), run_time=2)

        if self.others:
            with self.beat("scores", self.remarks.scores()):
                self.play(fade(waiting, 1), run_time=0.4)
                self.play(growth.score(self.others), run_time=2)

        with self.beat("combine", self.remarks.combine(), hold=1.2):
            outcomes = growth.visible(Group(*tree.twigs))
            products = [] if fork.policy is None else growth.weighings(tree)
            if products:
                self.play(fade(outcomes, 0), run_time=0.4)
                for limb, line in zip(tree.limbs, products, strict=True):
                    self.add(line)
                    self.play(gather(line, {"chance": limb.chance}), run_time=1.8 / len(products))
            else:
                self.play(growth.choose(tree), run_time=1)
            self.play(growth.fold(tree, products), run_time=1.6)

        with self.beat("result", self.remarks.result(), hold=1.2):
            after = np.where(np.arange(len(fork.values)) == fork.state, fork.value, fork.values)
            self.play(
                send(tree.number.twin(), view.center_of(fork.state), -0.5),
                view.to_values(after).during(0.55, 1),
                run_time=1.5,
            )
            back = [fade(outcomes, 1).during(0.5, 1)] if products else []
            self.play(
                pulse(self.focus, 1.12), during(0, 0.5, map(vanish, products)), back, run_time=0.7
            )

    def both_sides(self) -> None:
        left, right = self.equation.part("lhs"), self.equation.part("next")
        with self.beat("both-sides", self.remarks.both_sides(), hold=2):
            self.play(growth.underline(left, [self.tree.root]), run_time=1.1)
            self.play(growth.underline(right, [t.tile for t in self.tree.twigs]), run_time=1.1)

"""One tree, twice: average over the moves to judge a policy, or take the max to find the best."""

import numpy as np
from manim import Group

from bellman_core.explain.display import Scale
from bellman_core.explain.spread import fast_forward
from bellman_core.explain.stories.fork import Fork, telling_state
from bellman_core.explain.stories.rivals import Rivals, both_runs
from bellman_core.explain.sums import Piece
from bellman_core.problems.mdp import Floats
from bellman_core.solvers.trace import Trace
from bellman_core.stage.equation import Equation
from bellman_core.stage.frame import CONTENT, Box
from bellman_core.stage.lesson import Lesson
from bellman_core.stage.motion import Motion, appear, arrive, linear, pulse, relabel, vanish
from bellman_core.stage.props import growth
from bellman_core.stage.props.tree import Tree, Widths, beside_tree, room_in
from bellman_core.stage.shapes import bounds, set_presence
from bellman_core.stage.text import SMALL, Label, row, text
from bellman_core.stage.views import view_of

SLOW_SWEEPS = 2


class Side:
    """Half of the frame: a name, an equation, and below them first a tree and then a picture."""

    def __init__(self, name: str, run: Trace, box: Box) -> None:
        self.name, self.run = name, run
        self.strip, rest = box.cut_top(0.42)
        height = Equation.height_for(run.problem, False) - 0.15 * run.problem.mdp.deterministic
        above, self.box = rest.cut_top(height, gap=0.08)
        averaged = run.policy is not None
        # The max's equation is the shorter, and would be set larger in the same width.
        inset = 0 if averaged or not run.problem.mdp.deterministic else 0.55
        self.equation = Equation(run.problem, above.grown(-inset, 0), averaged=averaged)
        self.title = self.title_at(None)
        self.choice = self.equation.part("choice")
        baseline = self.equation.lines[0].origin[1]
        self.blank = text("?", colour="muted").at(bounds(self.choice).x, baseline)

    def title_at(self, sweep: int | None) -> Label:
        rest = [Piece(" equation")]
        if sweep is not None:
            done = sweep >= self.run.sweeps and self.run.converged
            count = Piece(str(min(sweep, self.run.sweeps)), "muted")
            rest = [Piece(": settled at sweep " if done else ": sweep ", "muted"), count]
        return row([Piece(self.name), *rest], SMALL).on(self.strip.center)

    def values_at(self, sweep: int) -> Floats:
        return np.asarray(self.run.values[min(sweep, self.run.sweeps)])


class TwoEquations(Lesson):
    takes = frozenset({"state", "policy"})

    def construct(self) -> None:
        self.set_the_stage()
        self.one_tree()
        self.two_rules()
        self.settle()
        self.verdict()

    def set_the_stage(self) -> None:
        direction, problem = self.direction, self.load()
        runs = both_runs(direction.solve, problem)
        values, halves = runs[0].values[-1], CONTENT.columns(2, gap=0.6)
        self.state = telling_state(problem, values, direction.state)
        names = ("Expectation", "Optimality")
        self.sides = [Side(*parts) for parts in zip(names, runs, halves, strict=True)]
        seen = np.concatenate([run.values for run in runs])
        scale = Scale.of((problem, seen))
        self.views = [view_of(problem, seen, side.box, direction, scale) for side in self.sides]
        self.opening = view_of(problem, values, CONTENT, direction, scale)

        def fork(policy: Floats | None, room: dict[str, int]) -> Fork:
            return Fork(problem, values, self.state, self.opening.say, policy, **room)

        whole = fork(runs[0].policy, room_in(CONTENT))
        left, right = beside_tree(whole)
        self.source = view_of(problem, values, left, direction, scale)
        self.whole = Tree(whole, Widths.of(whole).within(right.width), right, scale)
        twins = [fork(side.run.policy, room_in(side.box, sums=False)) for side in self.sides]
        self.trees = [
            Tree(twin, Widths.of(*twins, sums=False).within(side.box.width), side.box, scale)
            for twin, side in zip(twins, self.sides, strict=True)
        ]
        self.remarks = Rivals(runs, twins[0], twins[1], self.source.noun)
        self.description = self.remarks.description()
        self.head("Two Bellman equations", problem)

    def one_tree(self) -> None:
        source, (left, right) = self.source, self.trees
        mark, focus = (view.highlight([self.state]) for view in (self.opening, source))
        with self.beat("policy", self.remarks.policy()):
            self.play(self.opening.reveal(), run_time=1.2)
            self.play(appear(mark), run_time=0.5)

        with self.beat("tree", self.remarks.tree(), hold=1.5):
            self.play(growth.step_aside([self.opening, mark], [source, focus]), run_time=0.9)
            self.add(self.whole)
            for motions, seconds in growth.all_at_speed(self.whole, source):
                self.play(motions, run_time=seconds)

        with self.beat("twice", self.remarks.twice()):
            for tree in self.trees:
                growth.grow_at_once(tree, source)
            self.add(left)
            self.play(
                growth.step_aside([self.whole, source, focus], [growth.visible(left)]), run_time=1
            )
            self.add(right)
            self.play(growth.echo(right, left), run_time=1.1)
            self.play([m for side in self.sides for m in self.leave_a_blank(side)], run_time=0.6)

    def leave_a_blank(self, side: Side) -> list[Motion]:
        """All that the two equations share."""
        set_presence(side.equation, 0)
        self.add(side.equation)
        parts = [p for line in side.equation.lines for p in line.parts if p is not side.choice]
        return [appear(thing) for thing in (*parts, *side.equation.notes, side.blank)]

    def two_rules(self) -> None:
        left, right = self.trees
        with self.beat("average", self.remarks.average(), hold=1.5):
            self.play(growth.show_policy(left), run_time=1.1)
            self.play(growth.fold(left), run_time=1.7)
            self.write_equation(self.sides[0], left)

        with self.beat("max", self.remarks.maximum(), hold=1.5):
            self.play(growth.choose(right), run_time=1.1)
            self.play(growth.fold(right), run_time=1.3)
            self.write_equation(self.sides[1], right)

    def write_equation(self, side: Side, tree: Tree) -> None:
        """The two differ in one place, which rises from the root's edges."""
        self.play(
            vanish(side.blank).during(0, 0.5),
            arrive(side.choice, Group(*(limb.edge for limb in tree.limbs)), 0),
            appear(side.title).during(0.5, 1),
            run_time=1.2,
        )

    def settle(self) -> None:
        with self.beat("boards", self.remarks.boards()):
            for tree, view in zip(self.trees, self.views, strict=True):
                self.play(
                    growth.shrink_into(tree, view.spot(self.state)),
                    appear(view).during(0.4, 1),
                    run_time=1.1,
                )

        slow = min(SLOW_SWEEPS, self.remarks.last)
        for sweep in range(1, slow + 1):
            with self.beat("sweep", self.remarks.sweep(sweep), nth=sweep):
                pairs = list(zip(self.sides, self.views, strict=True))
                self.play(
                    [relabel(side.title, side.title_at(sweep)).during(0, 0.4) for side, _ in pairs],
                    [view.to_values(side.values_at(sweep)).during(0.3, 1) for side, view in pairs],
                    run_time=1.4,
                )

        def advance(t: float) -> None:
            sweep = fast_forward(slow, self.remarks.last, t)
            for side, view in zip(self.sides, self.views, strict=True):
                if (title := side.title_at(sweep)).wording != side.title.wording:
                    side.title.rewrite(title)
                    view.set_values(side.values_at(sweep))

        if slow < self.remarks.last:
            with self.beat("fast-forward", self.remarks.fast_forward()):
                changing = [*self.views, *(side.title for side in self.sides)]
                self.play(
                    Motion(changing[0], advance, ease=linear),
                    [Motion(thing, lambda _: None) for thing in changing[1:]],
                    run_time=float(np.clip(0.4 * (self.remarks.last - slow), 1.5, 4)),
                )

    def verdict(self) -> None:
        """Each picture shows the moves that its rule counts."""
        remarks = (self.remarks.expectation(), self.remarks.optimality())
        names = ("expectation", "optimality")
        for name, remark, side, view in zip(names, remarks, self.sides, self.views, strict=True):
            with self.beat(name, remark, hold=1.2):
                counted = side.run.best() if side.run.policy is None else side.run.policy > 0
                self.play(view.to_arrows(counted), run_time=0.7)
                self.play(view.stress_arrows(), pulse(side.choice), run_time=1.1)

        state, remark = self.remarks.compared()
        with self.beat("compare", remark, hold=2):
            self.play([appear(view.highlight([state])) for view in self.views], run_time=0.7)

"""Value spreads outward from the rewards, one ring a sweep; then the arrows, and the walk."""

import numpy as np
from manim import Group, Mobject

from bellman_core.errors import BadInput
from bellman_core.explain.spread import Spread, fast_forward
from bellman_core.explain.stories.commentary import Commentary
from bellman_core.explain.sums import Piece
from bellman_core.explain.worked import WorkedBackup
from bellman_core.solvers.trace import SWEEPING
from bellman_core.solvers.walk import Walk
from bellman_core.stage.equation import Equation
from bellman_core.stage.legend import legend
from bellman_core.stage.lesson import Lesson
from bellman_core.stage.motion import (
    Motion,
    appear,
    arrive,
    draw,
    during,
    fade,
    linear,
    send,
    staggered,
    vanish,
)
from bellman_core.stage.moves import fill_in, final_walk
from bellman_core.stage.props.sweep_panel import SweepPanel
from bellman_core.stage.shapes import Arrow
from bellman_core.stage.views import Layout, view_of
from bellman_core.stage.working import Working, lines_that_fit

MOST_FLYING_NUMBERS = 6
HOP = 0.5  # a number flies in an arc, clear of the one it was copied from


class Rings(Lesson):
    takes = frozenset({"view", "show", "policy", "in_place", "algorithm"})

    def construct(self) -> None:
        self.set_the_stage()
        trace, slow = self.trace, self.spread.slow_sweeps()
        example_sweep, example_state = self.spread.example() or (1, None)

        with self.beat("world", self.remarks.world()):
            self.play(self.view.reveal(), run_time=1.2)
            self.leftovers: list[Mobject] = [*legend(self.view, self.layout.panel)]
            self.play(staggered(map(appear, self.leftovers), 0.3), run_time=1.6)

        for sweep in slow:
            if sweep == example_sweep:
                self.introduce_the_update(sweep, example_state)
            self.sweep(sweep, with_panel=sweep >= example_sweep)
        if len(slow) < trace.sweeps:
            self.fast_forward(slow[-1], trace.sweeps - 1)
            self.sweep(trace.sweeps, with_panel=True)

        if len(trace.problem.mdp.pair_state) and self.view.shows_arrows:
            self.policy()
        if (walk := trace.walk()).pairs:
            self.walk(walk)

    def set_the_stage(self) -> None:
        if self.direction.solve.chosen_algorithm not in SWEEPING:
            raise BadInput(
                "--algorithm: rings shows sweeps; try --scene policy-iteration or learning"
            )
        trace = self.trace = self.solve()
        self.spread, self.layout = (
            Spread(trace),
            Layout.of(trace.problem, averaged=trace.policy is not None),
        )
        self.view = view_of(trace.problem, trace.values, self.layout.view, self.direction)
        if trace.algorithm == "own":
            # Someone else's solver may have its terminals wrong, too.
            mdp = trace.problem.mdp
            for state in np.flatnonzero(mdp.is_terminal & (trace.values[-1] != mdp.terminal_value)):
                self.view.number_terminal(int(state))
            self.view.set_values(trace.values[0])
        self.remarks = Commentary(
            trace,
            self.spread,
            self.view.say,
            self.view.noun,
            shows_scores=self.direction.show == "q",
        )
        self.description = self.remarks.description()
        beside = self.layout.work if self.spread.example() else self.layout.panel
        self.panel = SweepPanel(trace, self.view, beside, self.direction)
        self.equation: Equation | None = None
        self.ring = self.view.highlight([])
        self.head(self.title_at(0), trace.problem)

    def introduce_the_update(self, sweep: int, state: int | None) -> None:
        """Numbers before symbols: one backup by hand, and then its equation."""
        if state is None:
            return
        trace, view = self.trace, self.view
        operands = trace.operands(sweep, state)
        worked = WorkedBackup(trace.problem, operands, state, view.say, trace.policy)
        room = lines_that_fit(self.layout.work)
        focus = view.highlight([state])
        opening = [
            appear(focus),
            view.to_values(operands),
            *map(vanish, [self.ring, *self.leftovers]),
            self.heading.retitle([Piece(self.remarks.title), Piece(": one backup")]),
        ]

        if worked.is_random:
            with self.beat("outcomes", self.remarks.outcomes(worked), hold=1.2):
                self.play(opening, run_time=0.5)
                outcomes = Working(worked.outcomes(room), self.layout.panel, keep_names=False)
                fan = self.work_through(outcomes, state, worked.chancy)
            opening = [vanish(outcomes), *map(vanish, fan)]

        entries = worked.actions(room)
        shown = len(entries) - (trace.policy is not None)
        with self.beat("backup", self.remarks.backup(worked, shown)):
            self.play(opening, run_time=0.5)
            table = Working(entries, self.layout.work)
            self.work_through(table, state)

        with self.beat("choice", self.remarks.choice(worked)):
            best = [line for line in table.lines if line.entry.is_best]
            frames = Group(*(line.frame() for line in best))
            losers = [line for line in table.lines if line not in best and trace.policy is None]
            self.play(appear(frames), [fade(line, 0.45) for line in losers], run_time=0.6)
            answer = best[0].result.twin()
            settled = np.where(np.arange(len(operands)) == state, trace.values[sweep], operands)
            self.play(
                send(answer, view.center_of(state)),
                view.to_values(settled).during(0.55, 1),
                run_time=1.3,
            )

        with self.beat("equation", self.remarks.equation(), hold=1.2):
            equation = self.equation = Equation(
                trace.problem,
                self.layout.equation,
                averaged=trace.policy is not None,
                sweep=sweep,
                last_sweep=trace.sweeps,
                in_place=trace.in_place,
            )
            # Each symbol rises from the number it stands for.
            numbers = {part.key: part for part in best[0].working.parts}
            origins = {"lhs": best[0].result, "choice": frames, "next": numbers.get("value")}
            motions = [appear(extra).during(0.7, 1) for extra in equation.notes]
            flights = []
            for part in (part for line in equation.lines for part in line.parts):
                if (origin := (numbers | origins).get(part.key)) is None:
                    motions.append(appear(part).during(0.6, 1))
                else:
                    flights.append(arrive(part, origin, 0))
            motions += staggered(flights, 0.5)  # in turn, since their paths cross
            self.add(equation)
            name = self.heading.retitle([Piece(self.remarks.title), Piece(": Bellman update")])
            self.play(motions, name.during(0.6, 1), run_time=2.2)
        self.leftovers = [table, frames, focus]

    def work_through(self, table: Working, state: int, chancy: int | None = None) -> list[Arrow]:
        """Slow once, then faster. An arrow shows which state each line reads; those for
        the outcomes of the move `chancy` stay, and are returned.
        """
        self.add(table)
        plans, kept = [fill_in(line, self.view) for line in table.lines], []
        for i, (line, motions) in enumerate(zip(table.lines, plans, strict=True)):
            source, pair = line.entry.source, line.entry.pair if chancy is None else chancy
            colour, look = "ink" if chancy is None else "chance", None
            if source is not None and source != state:
                look = self.view.link(state, source, colour)
            elif source is not None and pair is not None:
                look = self.view.loop(pair, colour)
            if look is not None:
                motions.append(draw(look).during(0, 0.3))
                if chancy is not None:
                    kept.append(look)
                else:
                    motions.append(vanish(look).during(0.8, 1))
            self.play(motions, run_time=0.5 if source is None else 0.8 if i else 1.2)
        return kept

    def sweep(self, sweep: int, with_panel: bool) -> None:
        trace, view = self.trace, self.view
        is_last = sweep == trace.sweeps
        with self.beat("sweep", self.remarks.sweep(sweep), nth=sweep, hold=1.2 if is_last else 0.8):
            if with_panel and self.panel not in self.mobjects:
                self.panel.set_sweep(sweep - 1)
                self.play(
                    [vanish(thing).during(0, 0.5) for thing in self.leftovers],
                    appear(self.panel).during(0.5, 1),
                    run_time=0.6,
                )
            motions = [self.heading.retitle(self.title_at(sweep)).during(0, 0.3)]
            if self.equation is not None:
                motions += during(0, 0.3, self.equation.to_sweep(sweep))
            if with_panel:
                motions += during(0.55, 1, self.panel.to_sweep(sweep))
            if not self.panel.has_arrows:
                motions.append(view.to_arrows(self.spread.arrows(sweep)).during(0.7, 1))
            motions += self.one_by_one(sweep) if trace.in_place else self.all_at_once(sweep)
            self.play(motions, run_time=2.4 if trace.in_place and sweep <= 2 else 1.5)

    def all_at_once(self, sweep: int) -> list[Motion]:
        """The ring slides from the states that had the news to those that get it now."""
        view, ring, sources = self.view, self.spread.ring(sweep), self.spread.sources(sweep)
        old_ring, self.ring = self.ring, view.highlight(sources)
        motions = [
            vanish(old_ring).during(0, 0.3),
            appear(self.ring).during(0, 0.15),
            self.ring.slide_to(ring).during(0.15, 0.75),
            view.to_values(self.trace.values[sweep]).during(0.35, 1),
        ]
        if view.numbers and len(ring) <= MOST_FLYING_NUMBERS:
            motions += [
                send(view.copy_of_number(source), view.center_of(state), HOP).during(0.1, 0.8)
                for source, state in zip(sources, ring, strict=True)
                if source != state and view.values[state] != self.trace.values[sweep][state]
            ]
        return motions

    def one_by_one(self, sweep: int) -> list[Motion]:
        """A cursor runs through the states, and each changes as it passes."""
        view = self.view
        order = np.flatnonzero(~self.trace.problem.mdp.is_terminal)
        share = 1 / max(1, len(order))
        delays = np.zeros(len(view.values))
        delays[order] = np.arange(len(order)) * share
        cursor = view.highlight([])

        def advance(t: float) -> None:
            at = int(t / share)
            cursor.enclose(order[at : at + 1] if t < 1 else [])

        return [
            view.to_values(self.trace.values[sweep], delays),
            Motion(cursor, advance, ease=linear, leaving=True),
        ]

    def fast_forward(self, first: int, last: int) -> None:
        """Every frame shows one true sweep; nothing is blended."""
        shown = first
        counters = [
            self.heading,
            self.panel,
            *([self.equation] if self.equation is not None else []),
        ]

        def advance(t: float) -> None:
            nonlocal shown
            if (sweep := fast_forward(first, last, t)) == shown:
                return
            shown = sweep
            self.view.set_values(self.trace.values[sweep])
            self.panel.set_sweep(sweep)
            self.heading.set_title(self.title_at(sweep))
            if self.equation is not None:
                self.equation.set_sweep(sweep)
            if self.view.shows_arrows and not self.panel.has_arrows:
                self.view.set_arrows(self.spread.arrows(sweep))
            if not self.trace.in_place:
                self.ring.enclose(self.spread.ring(sweep))

        with self.beat("fast-forward", self.remarks.fast_forward(), hold=0.4):
            self.play(
                Motion(self.view, advance, ease=linear),
                [Motion(thing, lambda _: None) for thing in (self.ring, *counters)],
                run_time=float(np.clip(0.4 * (last - first), 1.5, 5)),
            )

    def policy(self) -> None:
        trace = self.trace
        with self.beat("policy", self.remarks.policy(), hold=1.2):
            motions = [vanish(self.ring), self.view.to_arrows(trace.best())]
            if self.equation is not None and trace.converged:
                motions += self.equation.to_sweep(None)
            self.play(motions, run_time=0.8)
            self.play(self.view.stress_arrows(), run_time=1)

    def walk(self, walk: Walk) -> None:
        with self.beat("walk", self.remarks.walk(walk), hold=2):
            motions = final_walk(self.view, walk)
            if self.equation is not None and self.trace.converged and not self.view.shows_arrows:
                motions += during(0, 0.1, self.equation.to_sweep(None))
            self.play(motions, run_time=min(5, 1 + 0.55 * len(walk.pairs)))

    def title_at(self, sweep: int) -> list[Piece]:
        return [
            Piece(self.remarks.title),
            Piece(f": {self.remarks.unit} "),
            Piece(self.remarks.counter(sweep)),
        ]

"""A short corridor worked by hand: each move's score, the max, and a check of the answer."""

import numpy as np
from manim import Group, Mobject

from bellman_core.errors import BadInput
from bellman_core.explain.display import Format, Scale, extremes
from bellman_core.explain.numbers import signed
from bellman_core.explain.spread import Spread, fast_forward
from bellman_core.explain.stories.chain import Bonus, Chain, check_chain
from bellman_core.explain.sums import Piece
from bellman_core.stage.equation import Equation
from bellman_core.stage.frame import CONTENT, Box, Layer, point
from bellman_core.stage.lesson import Lesson
from bellman_core.stage.motion import (
    Motion,
    appear,
    arrive,
    draw,
    during,
    fade,
    linear,
    move,
    pop,
    reshape,
    send,
    staggered,
    vanish,
)
from bellman_core.stage.moves import gather, work_out
from bellman_core.stage.pictures.graph import Graph
from bellman_core.stage.props.bonus_bars import BonusBars
from bellman_core.stage.props.ledger import Ledger
from bellman_core.stage.shapes import Shape, bounds, set_presence
from bellman_core.stage.text import LARGE, SMALL, Label, text, width_of
from bellman_core.stage.working import Working

ABOVE, BELOW = CONTENT.cut_top(2.35, gap=0.6)
MOST_WORKED = 3  # backups written out in a sweep, and in the check


class Corridor(Lesson):
    default_grid = "corridor"

    def construct(self) -> None:
        self.set_the_stage()
        chain, trace, first = self.chain, self.trace, self.chain.live[0]
        self.the_rules()
        self.guess()

        with self.beat(
            "backup", "Score each move: its reward, plus γ times the value where it lands."
        ):
            self.play(self.heading.retitle(self.title_at(1)), self.open_row(1), run_time=0.4)
            table = self.score(first, row=0, pace=1.5)
        with self.beat("max", chain.of_choice(first)):
            self.choose(table, pace=1.5)
            self.play(self.note(table, 1, first), run_time=1)

        for sweep in chain.slow_sweeps:
            self.sweep(sweep)
        if len(chain.slow_sweeps) < trace.sweeps:
            self.fast_forward(chain.slow_sweeps[-1] + 1)

        backward = chain.live[::-1]
        for nth, state in enumerate(backward[:MOST_WORKED], 1):
            self.check(state, nth)
        self.equation(unchecked=backward[MOST_WORKED:])
        if bonus := chain.bonus():
            self.bonus(bonus)

    def set_the_stage(self) -> None:
        check_chain(self.load())
        trace = self.trace = self.solve()
        if trace.algorithm != "value-iteration" or trace.in_place or not trace.sweeps:
            raise BadInput("corridor shows sweeps of value iteration, each made all at once")
        chain = self.chain = Chain(trace, self.direction.digits)
        scale = Scale.of((trace.problem, trace.values))
        self.graph = Graph(
            chain.in_a_row,
            ABOVE.grown(-0.5 * (len(chain.order) <= 4), 0),
            scale,
            chain.say,
            trace.values,
        )
        self.graph.paint(trace.values[0])
        size = max(SMALL, self.graph.plan.style.number_size)
        self.unknowns = Group(*(text("?", size).on(self.graph.center_of(s)) for s in chain.live))
        for state, number in self.graph.numbers.items():
            number.respell("", self.graph.center_of(state))
        padded = Format(chain.say.decimals)
        widest = max(width_of(padded(value), SMALL) for value in extremes(trace.values))
        ledger_width = max(5.3, 1.1 + len(chain.live) * (widest + 0.2))
        self.desk, self.shelf = BELOW.cut_left(BELOW.width - ledger_width - 0.4, gap=0.4)
        self.on_desk: list[Mobject] = []
        self.verdicts: list[Label] = []
        self.cells: dict[tuple[int, int], Label] = {}
        self.description = chain.description()
        self.head(self.title_at(None), trace.problem)

    def new_ledger(self, box: Box, corner: str, rows: int, gutter: float, size: float) -> Ledger:
        names = [self.graph.name_of(state) for state in self.chain.live]
        ledger = Ledger(box, corner, names, rows, gutter=gutter, size=size)
        self.add(ledger)
        return ledger

    def the_rules(self) -> None:
        """Each move is tried in each state, and what it pays drops into a table."""
        chain, graph, mdp = self.chain, self.graph, self.trace.problem.mdp
        moves = chain.moves()[:MOST_WORKED]
        for row, pairs in enumerate(moves):
            with self.beat("move", chain.of_move(pairs), nth=row + 1):
                if row == 0:
                    self.play(graph.reveal(), appear(self.unknowns).during(0.4, 0.8), run_time=1.4)
                    room = Box.around(
                        BELOW.center, min(13, 2.4 + 2.2 * len(chain.live)), BELOW.height
                    )
                    table = self.new_ledger(room, "reward", len(moves), 2.4, LARGE)
                    self.play(appear(table), run_time=0.3)
                motions = [appear(table.row_name(row, chain.move(pairs[0]), "ink")).during(0, 0.2)]
                for i, pair in enumerate(pairs):
                    column = chain.live.index(mdp.pair_state[pair])
                    pay = table.cell(row, column, signed(mdp.reward[pair]), "reward")
                    flight = arrive(pay, graph.reward_of(pair)).during(0.35, 1)
                    start = 0.8 * i / (len(pairs) + 0.2)
                    motions += during(
                        start, start + 1.2 / (len(pairs) + 0.2), [*self.trace_out(pair), flight]
                    )
                self.play(motions, run_time=min(3.2, 0.6 + 0.85 * len(pairs)))
        self.rules = table

    def trace_out(self, pair: int) -> list[Motion]:
        way = self.graph.along_action(pair, int(self.trace.problem.mdp.next_state[pair]))
        return [draw(way).during(0, 0.45), vanish(way).during(0.8, 1)]

    def guess(self) -> None:
        chain, graph = self.chain, self.graph
        with self.beat("guess", chain.of_guess()):
            scale = min(0.85, self.desk.width / bounds(self.rules).width)
            aside = move(self.rules, self.desk.center, scale=scale)
            self.play(
                vanish(self.unknowns),
                aside if scale * LARGE >= SMALL else vanish(self.rules),
                run_time=0.7,
            )
            self.on_desk = [self.rules]
            graph.set_values(self.trace.values[0])
            rows = 1 + min(self.trace.sweeps, len(chain.slow_sweeps) + 1)
            self.ledger = self.new_ledger(self.shelf, "sweep", rows, 1.1, SMALL)
            self.play(appear(self.ledger), [pop(n) for n in graph.numbers.values()], run_time=0.6)
            flights = [arrive(self.cell(0, state), graph.spot(state)) for state in chain.live]
            self.band = Shape(self.ledger.band(0), fill="value", opacity=0.16, layer=Layer.SCENERY)
            self.ledger.add(self.band)
            self.play(self.open_row(0), appear(self.band), staggered(flights, 0.7), run_time=1.2)

    def read_from(self, row: int) -> Motion:
        """The band marks the row of values that backups are reading."""
        return reshape(self.band, self.ledger.band(row))

    def open_row(self, sweep: int) -> Motion:
        return appear(self.ledger.row_name(sweep, str(sweep)))

    def cell(self, sweep: int, state: int) -> Label:
        words = self.chain.say(self.trace.values[sweep][state])
        self.cells[sweep, state] = self.ledger.cell(sweep, self.chain.live.index(state), words)
        return self.cells[sweep, state]

    def clear_desk(self) -> list[Motion]:
        leaving, self.on_desk = self.on_desk, []
        return [vanish(thing) for thing in leaving]

    def score(self, state: int, row: int, pace: float) -> Working:
        """A line for each move: its reward flies in from its edge, a value from where it lands."""
        graph = self.graph
        focus = graph.highlight([state])
        self.play(self.clear_desk(), appear(focus), run_time=0.25)
        table = Working(self.chain.working(state, row), self.desk)
        self.on_desk = [table, focus]
        self.add(table)
        set_presence(table, 0)
        mdp, plans = self.trace.problem.mdp, []
        for pair, line in zip(mdp.pairs(state), table.lines, strict=False):
            origins = {"reward": graph.reward_of(pair), "value": graph.spot(mdp.next_state[pair])}
            plans.append([*work_out(line, origins), *self.trace_out(pair)])
        if pace > 1:
            for plan in plans:
                self.play(plan, run_time=pace)
        else:  # each line a little after the last, since their numbers' paths cross
            starts = np.linspace(0, 0.3, len(plans))
            overlapped = (during(t, t + 0.7, plan) for t, plan in zip(starts, plans, strict=True))
            self.play(*overlapped, run_time=pace)
        return table

    def choose(self, table: Working, pace: float) -> None:
        """The scores drop into the max, and the best comes out."""
        *scores, top = table.lines
        origins = {str(i): line.result for i, line in enumerate(scores)}
        frames = Group(*(line.frame() for line in scores if line.entry.is_best))
        self.on_desk.append(frames)
        self.play(
            during(0, 0.75, gather(top.working, origins)),
            during(0.6, 1, [appear(frames), appear(top.sign), appear(top.result)]),
            during(0.6, 1, [fade(line, 0.62) for line in scores if not line.entry.is_best]),
            run_time=pace,
        )

    def note(self, table: Working, sweep: int, state: int) -> Motion:
        return arrive(self.cell(sweep, state), table.lines[-1].result)

    def sweep(self, sweep: int) -> None:
        """New values gather in the ledger, and only then replace the old ones, all at once."""
        chain, trace, graph = self.chain, self.trace, self.graph
        waiting = [state for state in chain.live if (sweep, state) not in self.cells]
        worked = [state for state in waiting if trace.changed(sweep)[state]][: MOST_WORKED - 1]
        worked = worked or waiting[:1]
        with self.beat("sweep", chain.of_sweep(sweep), nth=sweep):
            if sweep > 1:
                self.play(
                    self.heading.retitle(self.title_at(sweep)),
                    self.open_row(sweep),
                    self.read_from(sweep - 1),
                    run_time=0.4,
                )
            for state in worked:
                table = self.score(state, sweep - 1, pace=1)
                self.choose(table, pace=0.8)
                self.play(self.note(table, sweep, state), run_time=0.7)
                self.wait(0.5)
            if rest := [state for state in waiting if state not in worked]:
                flights = [arrive(self.cell(sweep, s), self.cells[sweep - 1, s], 0) for s in rest]
                self.play(staggered(flights, 0.7), run_time=0.3 + 0.2 * len(rest))
            self.play(
                [send(self.cells[sweep, s].twin(), graph.center_of(s), -0.4) for s in chain.live],
                graph.to_values(trace.values[sweep]).during(0.55, 1),
                graph.to_arrows(Spread(trace).arrows(sweep)).during(0.55, 1),
                run_time=1.1,
            )

    def fast_forward(self, row: int) -> None:
        chain, trace, graph, ledger = self.chain, self.trace, self.graph, self.ledger
        with self.beat("fast-forward", chain.of_fast_forward()):
            self.play(self.clear_desk(), self.read_from(row), run_time=0.3)
            name, cells = ledger.row_name(row, str(row)), [self.cell(row, s) for s in chain.live]

            def advance(t: float) -> None:
                sweep = fast_forward(row, trace.sweeps, t)
                graph.set_values(trace.values[sweep])
                graph.set_arrows(trace.won(sweep))
                self.heading.set_title(self.title_at(sweep))
                name.respell(str(sweep), ledger.place(row, None))
                for column, (state, cell) in enumerate(zip(chain.live, cells, strict=True)):
                    cell.respell(chain.say(trace.values[sweep][state]), ledger.place(row, column))

            self.play(
                Motion(graph, advance, ease=linear),
                [Motion(thing, lambda _: None) for thing in (self.heading, ledger)],
                run_time=float(np.clip(0.4 * (trace.sweeps - row), 1, 3)),
            )

    def check(self, state: int, nth: int) -> None:
        """One more backup, from the answer itself, must give the answer back."""
        graph = self.graph
        with self.beat("check", self.chain.of_check(state), nth=nth):
            if nth == 1:
                title = self.heading.retitle([*self.title_at(None), Piece(": the check")])
                last_row = self.read_from(max(row for row, _ in self.cells))
                self.play(title, last_row, graph.to_arrows(self.trace.best()), run_time=0.4)
            table = self.score(state, row=-1, pace=1)
            self.choose(table, pace=0.9)
            answer = table.lines[-1].result.twin()
            self.play(
                send(answer, graph.center_of(state)),
                appear(self.verdict(state)).during(0.6, 1),
                run_time=1,
            )

    def verdict(self, state: int) -> Label:
        spot = self.graph.spot(state)
        room = min(ABOVE.width / len(self.chain.order) - 0.3, 2 * (ABOVE.right - abs(spot.x)))
        *fuller, brief = self.chain.verdicts(state)
        words = next((words for words in fuller if width_of(words, SMALL) <= room), brief)
        self.verdicts.append(text(words, SMALL).on(point(spot.x, ABOVE.bottom - 0.2)))
        return self.verdicts[-1]

    def equation(self, unchecked: list[int]) -> None:
        with self.beat("equation", self.chain.of_equation(), hold=1.5):
            self.play(self.clear_desk(), [appear(self.verdict(s)) for s in unchecked], run_time=0.4)
            equation = Equation(self.trace.problem, self.desk.grown(-0.2))
            state = self.chain.live[0]
            pair = next(p for p in self.trace.problem.mdp.pairs(state) if self.trace.best()[p])
            origins: dict[str, Mobject | Box] = {
                "lhs": self.graph.spot(state),
                "reward": self.graph.reward_of(pair),
                "discount": self.heading.parameters,
                "next": self.graph.spot(int(self.trace.problem.mdp.next_state[pair])),
            }
            self.add(equation)
            self.on_desk = [equation]
            self.play(*(gather(line, origins) for line in equation.lines), run_time=2)

    def bonus(self, bonus: Bonus) -> None:
        with self.beat("bonus", self.chain.of_bonus(bonus), hold=2):
            focus = self.graph.highlight([bonus.state, bonus.ahead])
            self.on_desk += [self.ledger, *self.verdicts]
            self.play(
                self.clear_desk(),
                appear(focus),
                self.heading.retitle(self.title_at(None)),
                run_time=0.5,
            )
            bars = BonusBars(self.chain, bonus, self.graph, BELOW)
            self.add(bars)
            self.play(bars.build(), run_time=4.5)

    def title_at(self, sweep: int | None) -> list[Piece]:
        counter = [] if sweep is None else [Piece(": sweep "), Piece(str(sweep))]
        return [Piece(self.trace.problem.title or self.trace.problem.name), *counter]

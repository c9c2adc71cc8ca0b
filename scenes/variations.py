"""The same world beside a changed one, swept in step: what the discount, slip and costs do."""

from dataclasses import replace
from itertools import pairwise
from typing import cast

import numpy as np
from manim import Mobject

from bellman_core.explain.display import Format, Scale
from bellman_core.explain.stories.contrast import Contrast
from bellman_core.explain.stories.rounds import SLOW_SWEEPS, Round, default_rounds, own_round
from bellman_core.explain.stories.varying import choosing, steady_settings
from bellman_core.explain.sums import Piece
from bellman_core.problems.mdp import Floats
from bellman_core.stage.lesson import Lesson
from bellman_core.stage.motion import (
    Motion,
    appear,
    arrive,
    during,
    linear,
    pop,
    pulse,
    relabel,
    send,
    staggered,
    vanish,
)
from bellman_core.stage.moves import final_walk
from bellman_core.stage.props.bold_arrows import bold_arrows
from bellman_core.stage.props.panels import (
    Gauges,
    Panel,
    pair_with_gutter,
    settings_label,
    slide_off,
)
from bellman_core.stage.props.rule_sketch import before_and_after, sketch_in
from bellman_core.stage.views import view_of


class Variations(Lesson):
    takes = frozenset({"vary"})

    def construct(self) -> None:
        self.set_the_stage()
        findings = []
        for nth, round_ in enumerate(self.rounds, 1):
            self.nth = nth
            contrast = Contrast(round_)
            if self.direction.vary:
                self.line_up(round_)
            else:
                if nth == 1:
                    self.copy_the_world(round_)
                self.change(round_)
            self.sweep_in_step(contrast)
            self.compare_values(contrast)
            walkable = all(w.pairs for w in contrast.walks) and all(
                panel.view.shows_arrows or panel.trace.problem.grid for panel in self.panels
            )
            if contrast.comparable and (contrast.turned or not walkable):
                self.compare_moves(contrast)
            if walkable and (contrast.walks_differ or not contrast.turned):
                self.compare_walks(contrast)
            findings.append(contrast.description(self.say))
        self.description = f"Value iteration in worlds side by side: {'; '.join(findings)}."

    def set_the_stage(self) -> None:
        vary, options = self.direction.vary, self.direction.solve
        self.rounds = (
            [own_round(vary, options, self.load())]
            if vary
            else default_rounds(self.solve(), options)
        )
        self.is_alone = len(self.rounds) == 1
        self.shown = [(t.problem, r.values_shown(t)) for r in self.rounds for t in r.traces]
        self.colour_scale = Scale.of(*self.shown)
        problems = [trace.problem for trace in self.rounds[0].traces]
        self.seats, self.gutter = pair_with_gutter(problems)
        self.panels: list[Panel] = []
        self.marks: list[Mobject] = []
        self.gauges: list[Gauges] = []  # one, if there is a gutter
        varies_grid = self.rounds[0].parameter == "grid"
        self.head("One equation, other worlds" if varies_grid else "Change one thing", problems[0])

    def panel(self, round_: Round, index: int, name: Piece) -> Panel:
        """Worlds of one size are given each other's values too, so that they write them alike."""
        trace, seat = round_.traces[index], self.seats[index]
        alike = [rows for _, rows in self.shown if rows.shape[1] == trace.values.shape[1]]
        typical = np.concatenate(
            [
                np.vstack([rows[:SLOW_SWEEPS], rows[-1]])[:, choosing(problem)].ravel()
                for problem, rows in self.shown
            ]
        )
        direction = replace(
            self.direction, digits=Format.of(typical, self.direction.digits).decimals
        )
        seen = np.vstack([round_.values_shown(trace), *alike, trace.values[-1]])
        view = view_of(trace.problem, seen, seat.view, direction, self.colour_scale)
        return Panel(trace, view, seat, name)

    @property
    def say(self) -> Format:
        return Format(max(panel.view.say.decimals for panel in self.panels))

    def steady(self, round_: Round) -> Motion:
        """The heading keeps only the settings that this round leaves alone."""
        shared = steady_settings((trace.problem for trace in round_.traces), round_.parameter)
        return relabel(self.heading.parameters, settings_label(shared))

    def bring_in(self, panel: Panel) -> list[Motion]:
        self.add(panel)
        return [*panel.view.reveal(), appear(panel.name_label), appear(panel.counter)]

    def clear_marks(self) -> list[Motion]:
        marks, self.marks = self.marks, []
        return [vanish(mark).during(0, 0.25) for mark in marks]

    def line_up(self, round_: Round) -> None:
        self.panels = [self.panel(round_, i, name) for i, name in enumerate(round_.names)]
        self.steady(round_).finish()
        with self.beat("change", round_.opening, nth=self.nth):
            entrances = [self.bring_in(panel) for panel in self.panels]
            for entrance in entrances:
                self.play(entrance, run_time=0.7)
            self.play(staggered(pulse(panel.name_label) for panel in self.panels), run_time=1.4)

    def copy_the_world(self, round_: Round) -> None:
        self.panels = [self.panel(round_, 0, Piece("the world"))]
        with self.beat("world", "Copy a world, change one thing, and solve both."):
            self.play(self.bring_in(self.panels[0]), run_time=1)
            self.slide_out_a_copy(round_, Piece("a copy"))

    def change(self, round_: Round) -> None:
        """After the first round, the old copy goes and a fresh one is made."""
        with self.beat("change", round_.opening, nth=self.nth, hold=1):
            original, copy = self.panels
            motions = [self.steady(round_), *original.rewind(round_.names[0])]
            if self.nth == 1:
                self.play(motions, copy.rewind(round_.names[1]), run_time=0.5)
            else:
                gone, self.marks = [copy, *self.marks, *self.gauges], []
                self.play(motions, [vanish(thing) for thing in gone], run_time=0.5)
                self.slide_out_a_copy(round_, round_.names[1])
            news = [pulse(self.panels[1].name_label).during(0, 0.5)]
            if round_.new_terminal is not None:
                plain, self.panels[1] = self.panels[1], self.panel(round_, 1, round_.names[1])
                news = [
                    vanish(plain.name_label).during(0.1, 0.3),
                    appear(self.panels[1]).during(0.3, 0.7),
                    vanish(plain).during(0.35, 0.75),
                ]
                self.marks = [panel.view.highlight([round_.new_terminal]) for panel in self.panels]
                news += during(0, 0.3, map(pop, self.marks))
            elif self.gutter:
                old, new = (trace.problem for trace in round_.traces)
                sketches = before_and_after(round_.parameter, old, new, self.gutter)
                self.marks = [*sketches]
                self.add(*sketches)
                news += sketch_in(sketches)
            self.play(news, run_time=1.4)

    def slide_out_a_copy(self, round_: Round, name: Piece) -> None:
        """It lies on the original at first, so a change to the map must wait until it is clear."""
        if round_.new_terminal is not None:
            round_, name = replace(round_, traces=round_.traces[:1] * 2), Piece("a copy")
        original, copy = self.panels[0], self.panel(round_, 1, name)
        self.panels = [original, copy]
        self.add(copy)
        labels = [appear(label).during(0.6, 1) for label in (copy.name_label, copy.counter)]
        self.play(slide_off(copy.view, original.view), labels, run_time=0.9)

    def watched(self, contrast: Contrast, sweep: int) -> Floats:
        pairs = zip(self.panels, contrast.focus, strict=True)
        return np.array([panel.values_at(sweep)[state] for panel, state in pairs])

    def sweep_in_step(self, contrast: Contrast) -> None:
        sweeps, dip = contrast.round.sweeps_shown(), contrast.dip()
        if self.gutter:
            seen = np.array([self.watched(contrast, sweep) for sweep in (0, *sweeps)])
            self.gauges = [Gauges(contrast.where, list(seen.T), self.gutter, self.say)]
        if dip:
            with self.beat(
                "dip", "In the changed world, some values first sink below zero.", nth=self.nth
            ):
                self.sweep_slowly(contrast, sweeps[:dip])
                self.marks = [self.panels[-1].view.highlight(contrast.sunk(dip))]
                rings = [panel.drop_ring() for panel in self.panels]
                self.play(*rings, appear(self.marks[0]), run_time=0.4)
        with self.beat("sweeps", contrast.sweeps(), nth=self.nth):
            self.sweep_slowly(contrast, sweeps[dip:SLOW_SWEEPS])
            if fast := sweeps[SLOW_SWEEPS:]:
                self.fast_forward(contrast, fast)
            endings = [[*p.drop_ring(), p.view.to_arrows(p.trace.best())] for p in self.panels]
            self.play(self.clear_marks(), *endings, run_time=0.3)

    def sweep_slowly(self, contrast: Contrast, sweeps: list[int]) -> None:
        for sweep in sweeps:
            motions = self.clear_marks()
            for gauge in self.gauges:
                motions += [appear(gauge).during(0.2, 0.5)] if sweep == 1 else []
                motions.append(gauge.to_values(self.watched(contrast, sweep)).during(0.3, 0.75))
            steps = [panel.to_sweep(sweep) for panel in self.panels]
            self.play(motions, *steps, run_time=1.8 if self.is_alone else 1)

    def fast_forward(self, contrast: Contrast, sweeps: list[int]) -> None:
        shown = 0

        def hurry(t: float) -> None:
            nonlocal shown
            if (sweep := sweeps[min(len(sweeps) - 1, int(t * len(sweeps)))]) != shown:
                shown = sweep
                for panel in self.panels:
                    panel.hurry_to(sweep)
                for gauge in self.gauges:
                    gauge.set_values(self.watched(contrast, sweep))

        self.play(
            *(panel.drop_ring() for panel in self.panels),
            Motion(self.panels[0], hurry, ease=linear),
            [Motion(thing, lambda _: None) for thing in (*self.panels[1:], *self.gauges)],
            run_time=min(1.7, 0.2 + 0.1 * len(sweeps)) * (1 + self.is_alone),
        )

    def compare_values(self, contrast: Contrast) -> None:
        with self.beat("values", contrast.values(self.say), nth=self.nth, hold=1 + self.is_alone):
            views, chain = [panel.view for panel in self.panels], contrast.chain()
            focus = list(zip(views, contrast.focus, strict=True))
            self.marks = [view.highlight([s, *contrast.twins]) for view, s in focus]
            hops = [
                send(views[-1].copy_of_number(a), views[-1].center_of(b), 0.2, 0.6)
                for a, b in pairwise(chain)
            ]
            if hops and views[-1].numbers:
                self.play(staggered(hops, 1 / len(hops)), run_time=0.55 * len(hops))
            self.play([appear(mark) for mark in self.marks], run_time=0.4)
            for gauge in self.gauges:
                readings = gauge.readings()
                gauge.add(*readings)
                self.play(list(map(arrive, readings, (v.spot(s) for v, s in focus))), run_time=1)

    def compare_moves(self, contrast: Contrast) -> None:
        remark, states = contrast.moves()
        with self.beat("moves", remark, nth=self.nth, hold=0.8 + self.is_alone):
            old = self.clear_marks()
            views = [panel.view for panel in self.panels]
            rims = [view.highlight(states, "muted") for view in views]
            arrows = [bold_arrows(view, states) for view in views]
            self.marks = [*rims, *arrows]
            self.play(
                old,
                during(0.1, 0.4, map(appear, rims)),
                during(0.4, 1, map(appear, arrows)),
                [view.stress_arrows() for view in views if not states],
                run_time=1.3,
            )

    def compare_walks(self, contrast: Contrast) -> None:
        longest = max(len(walk.pairs) for walk in contrast.walks)
        with self.beat("walk", contrast.walk(), nth=self.nth, hold=1 + self.is_alone):
            motions = self.clear_marks()
            for panel, walk in zip(self.panels, contrast.walks, strict=True):
                # The other arrows stay bright, to be compared. A shorter walk arrives first.
                walking, making_way, *_ = final_walk(panel.view, walk)
                motions += [walking.during(0, len(walk.pairs) / longest), making_way]
                self.marks.append(cast(Mobject, walking.mobject))
            self.play(motions, run_time=min(2.2, 0.6 + 0.4 * longest) * (1 + self.is_alone))

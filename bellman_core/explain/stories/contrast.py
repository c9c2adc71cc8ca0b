"""What truly differs between the worlds of a round, and where to look for it."""

import numpy as np

from bellman_core.explain.captions import Remark, counted, shortened
from bellman_core.explain.display import Format
from bellman_core.explain.numbers import trimmed
from bellman_core.explain.stories.rounds import Round
from bellman_core.explain.stories.varying import choosing, listed, place
from bellman_core.problems.mdp import Bools
from bellman_core.solvers.trace import Trace

NEARLY_THE_LARGEST = 0.8


class Contrast:
    """`focus` holds the state to watch in each world; `turned`, those whose best moves differ."""

    def __init__(self, round_: Round) -> None:
        self.round, self.traces = round_, round_.traces
        self.walks = [trace.walk() for trace in self.traces]
        self._problem = first = self.traces[0].problem
        problems = [trace.problem for trace in self.traces]
        self._noun = "cell" if first.grid else "state"
        self._is_pair = len(self.traces) == 2 and round_.parameter != "grid"
        self.comparable = len({(p.mdp.states, p.mdp.actions) for p in problems}) == 1
        shared = np.all([choosing(p) for p in problems], axis=0) if self.comparable else None
        self.turned: list[int] = []
        self.twins: list[int] = []  # the one other state, if any, that fares just as the focus
        if shared is None or not shared.any():
            self.comparable = False
            starts = [p.start for p in problems if p.start is not None]
            at_starts = len(starts) == len(problems)
            self.focus = starts if at_starts else [_highest(t) for t in self.traces]
            self.where = "the start" if at_starts else "the best state"
            return
        finals = np.array([trace.values[-1] for trace in self.traces])
        spread = np.where(shared, np.ptp(finals, axis=0), -1)
        state = int(spread.argmax())
        if first.start is not None and spread[first.start] >= NEARLY_THE_LARGEST * spread[state]:
            state = first.start
        self.focus, self.where = [state] * len(problems), place(first, state)
        alike = shared & np.isclose(finals, finals[:, [state]], atol=0).all(axis=0)
        others = [s for s in np.flatnonzero(alike).tolist() if s != state]
        if self._is_pair and first.grid and len(others) == 1 and not self.chain():
            self.twins = others
        self._best = np.array([_best_actions(trace) for trace in self.traces])
        differs = (self._best != self._best[0]).any(axis=(0, 2)) & shared
        for problem in problems:  # from a jump every move does the same
            differs[list(problem.grid.jumps) if problem.grid else []] = False
        self.turned = np.flatnonzero(differs).tolist()

    @property
    def walks_differ(self) -> bool:
        return not self.comparable or len({walk.states for walk in self.walks}) > 1

    def dip(self) -> int:
        """An early sweep at which only the changed world has sunk values that will rise; or 0."""
        if self._is_pair and not self.sunk(1, world=0):
            return next((k for k in (2, 1) if len(self.sunk(k)) > 1), 0)
        return 0

    def sunk(self, sweep: int, world: int = -1) -> list[int]:
        """The states that are below zero after `sweep`, yet end above it."""
        trace = self.traces[world]
        early, last = trace.values[min(sweep, trace.sweeps)], trace.values[-1]
        return np.flatnonzero((early < 0) & (last > 0) & choosing(trace.problem)).tolist()

    def sweeps(self) -> Remark:
        counts = [trace.sweeps for trace in self.traces]
        if not all(trace.converged for trace in self.traces):
            template = "They sweep in step, and stop at sweep {after}, settled or not."
        elif self.dip() and len(set(counts)) == 1:
            template = "Then the good news arrives and lifts them. Both settle at sweep {after}."
        elif len(set(counts)) == 1:
            template = "They sweep in step, and settle together at sweep {after}."
        elif self._is_pair:
            template = "Now settling takes {sweeps} instead of {before}."
        else:
            template = "They sweep in step, and settle after {counts} sweeps."
        facts = {"before": counts[0], "after": counts[-1], "counts": listed(counts)}
        return Remark(template, facts | {"sweeps": counted(counts[-1], "sweep")})

    def chain(self) -> list[int]:
        """The changed world's walk, from its end back, if each step just multiplies by gamma."""
        trace, states = self.traces[-1], list(self.walks[-1].states[::-1])
        v = trace.values[-1][states]
        fits = self._is_pair and self.round.parameter == "gamma" and 3 <= len(states) <= 5
        if fits and v.all() and np.allclose(v[1:], trace.problem.mdp.gamma * v[:-1], atol=0):
            return states[1:] if self.focus[-1] in states[1:] else []
        return []

    def values(self, say: Format) -> Remark:
        worths = [float(t.values[-1][s]) for t, s in zip(self.traces, self.focus, strict=True)]
        words = [say(worth) for worth in worths]
        facts = {"place": self.where[0].upper() + self.where[1:]}
        facts |= {"before": words[0], "after": words[-1], "values": listed(words)}
        if chain := self.chain():
            template = "Each step back multiplies by {gamma}: {values}."
            facts["gamma"] = trimmed(self.traces[-1].problem.mdp.gamma, 6)
            facts["values"] = ", ".join(say(self.traces[-1].values[-1][s]) for s in chain)
        elif len(set(words)) == 1:
            about = "" if np.allclose(worths, worths[0], atol=0) else "about "
            template = "{place} is worth " + about + "{after} in each."
        elif not self._is_pair:
            template = "{place} is worth {values}."
        elif self.twins:
            template = "Both marked cells " + ("fall" if worths[1] < worths[0] else "rise")
            template += " from {before} to {after}."
        elif worths[1] < worths[0]:
            template = "{place} falls from {before} to {after}."
        else:
            template = "{place} rises from {before} to {after}."
        return Remark(template, facts)

    def moves(self) -> tuple[Remark, list[int]]:
        """With the states that it speaks of."""
        if not self.turned:
            return Remark("Every {noun} keeps its best moves.", {"noun": self._noun}), []
        count = {"cells": counted(len(self.turned), self._noun)}
        if not self._is_pair or len(self.turned) > 3:
            return Remark("The best moves differ in {cells}.", count), self.turned
        ties = [s for s in self.turned if self._best[1, s].sum() == 2 > self._best[0, s].sum()]
        state = (ties or self.turned)[0]
        old, new = (
            [shortened(self._problem.mdp.actions[a], 10) for a in np.flatnonzero(best[state])]
            for best in self._best
        )
        if ties:
            template = "From {place}, {after} now tie."
        elif len(old) == len(new) == 1 == len(self.turned):
            template = "From {place}, the best move turns from {before} to {after}."
        else:
            return Remark("The best moves differ in {cells}.", count), self.turned
        facts = {"place": place(self._problem, state), "before": listed(old), "after": listed(new)}
        return Remark(template, count | facts), [state]

    def walk(self) -> Remark:
        lengths = [len(w.pairs) if w.ending == "arrives" else None for w in self.walks]
        chancy = {walk.kind for walk in self.walks} - {"certain"}
        kind = "typical path" if len(chancy) > 1 else f"{chancy.pop()} path" if chancy else "walk"
        if not self.walks_differ:
            same = "The {walk} is the same" if self.turned else "Same best moves, same {walk}"
            template = same + (", and it never ends." if None in lengths else ": {steps}.")
        elif None in lengths:
            template = "In {endless} of the {count} worlds, the walk never ends."
        elif not self._is_pair:
            template = "The {walk}s take {lengths} steps."
        elif self.walks[1].states[-1] == self.round.new_terminal:
            template = "The {walk} turns to the new terminal: {steps}" + (
                "." if lengths[0] == lengths[1] else " instead of {before}."
            )
        elif lengths[0] == lengths[1]:
            template = "The {walk} goes another way, still in {steps}."
        else:
            template = "The {walk} changes: {steps} instead of {before}."
        return Remark(
            template,
            {
                "walk": kind,
                "steps": counted(len(self.walks[-1].pairs), "step"),
                "before": len(self.walks[0].pairs),
                "lengths": listed(len(walk.pairs) for walk in self.walks),
                "endless": lengths.count(None),
                "count": len(lengths),
            },
        )

    def description(self, say: Format) -> str:
        worths = (
            f"{say(trace.values[-1][state])} with {name.text}"
            for trace, state, name in zip(self.traces, self.focus, self.round.names, strict=True)
        )
        return f"{self.where} is worth {listed(worths)}"


def _highest(trace: Trace) -> int:
    return int(np.where(choosing(trace.problem), trace.values[-1], -np.inf).argmax())


def _best_actions(trace: Trace) -> Bools:
    """[S, A], which unlike pairs can be compared when a state has become a terminal."""
    mdp = trace.problem.mdp
    table = np.zeros((len(mdp.states), len(mdp.actions)), dtype=bool)
    table[mdp.pair_state, mdp.pair_action] = trace.best()
    return table

"""A short chain of states with sure moves: its order, its sums, and what can be said of it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import networkx as nx
import numpy as np

from bellman_core.errors import BadInput
from bellman_core.explain.captions import Remark, counted, shortened
from bellman_core.explain.display import Format
from bellman_core.explain.numbers import parsed, signed, trimmed
from bellman_core.explain.sums import Piece, Sum, lookahead
from bellman_core.explain.worked import Entry
from bellman_core.problems.problem import Problem
from bellman_core.solvers.backup import moved
from bellman_core.solvers.trace import Trace

MOST_STATES = 6
MOST_MOVES = 3
MOST_SWEEPS_IN_FULL = 4
_LIST_LENGTH = 24


class Unpadded(Format):
    """As one writes by hand: 11, not 11.00."""

    def __call__(self, value: float) -> str:
        return trimmed(value, self.decimals)


def check_chain(problem: Problem) -> None:
    mdp, moves = problem.mdp, np.diff(problem.mdp.pair_start).max()
    faults = {
        "is a grid": problem.grid is not None,
        "has chancy moves": not mdp.deterministic,
        f"has {len(mdp.states)} states": len(mdp.states) > MOST_STATES,
        f"has a state with {moves} moves": moves > MOST_MOVES,
        "has no move to make": moves == 0,
    }
    for fault in filter(faults.get, faults):
        raise BadInput(
            f"--grid: {problem.name} {fault}, and corridor needs a table of up to {MOST_STATES} "
            f"states with up to {MOST_MOVES} sure moves each; try --scene rings"
        )


def _in_line(problem: Problem) -> list[int]:
    """From left to right: as the file has them, or else along the chain from one end."""
    mdp, states = problem.mdp, range(len(problem.mdp.states))
    if len(problem.positions) == len(states):
        return sorted(states, key=lambda state: problem.positions[state])
    graph = nx.empty_graph(len(states))
    steps = zip(mdp.pair_state.tolist(), mdp.next_state.tolist(), strict=True)
    graph.add_edges_from((a, b) for a, b in steps if a != b)
    first = problem.start or 0
    ends = [state for state in states if graph.degree[state] == 1]
    if len(ends) == 2:
        away = nx.shortest_path_length(graph, first)
        first = min(ends, key=lambda end: away.get(end, len(states)))
    return list(dict.fromkeys([*nx.dfs_preorder_nodes(graph, first), *states]))


@dataclass(frozen=True)
class Bonus:
    """A state that is worth more than the next one along, for the reward of `pair`."""

    state: int
    pair: int
    ahead: int
    reward: float
    carried: float  # the value ahead, discounted


class Chain:
    def __init__(self, trace: Trace, digits: int | None) -> None:
        self.trace, self.mdp = trace, trace.problem.mdp
        self.order = _in_line(trace.problem)
        self.live = [state for state in self.order if not self.mdp.is_terminal[state]]
        figures = np.concatenate([trace.q(k) for k in (*range(min(trace.sweeps, 5)), -1)])
        self.say = Unpadded(Format.of(figures).decimals) if digits is None else Format(digits)
        last = trace.sweeps
        self.slow_sweeps = range(
            1, last + 1 if last <= MOST_SWEEPS_IN_FULL else MOST_SWEEPS_IN_FULL
        )

    @property
    def in_a_row(self) -> Problem:
        positions = {state: (float(x), 0.0) for x, state in enumerate(self.order)}
        return replace(self.trace.problem, positions=positions, start=None)

    def moves(self) -> list[list[int]]:
        """The pairs of each action, from left to right; the action that goes furthest first."""
        mdp, place = self.mdp, np.argsort(self.order)
        gain = place[mdp.next_state] - place[mdp.pair_state]
        pairs = [pair for state in self.live for pair in mdp.pairs(state)]
        groups = [[p for p in pairs if mdp.pair_action[p] == a] for a in range(len(mdp.actions))]
        return sorted(filter(None, groups), key=lambda group: -gain[group].sum())

    def name(self, state: int) -> str:
        return shortened(self.mdp.states[state], 10)

    def move(self, pair: int) -> str:
        return shortened(self.mdp.action_name(pair), 10)

    def working(self, state: int, row: int) -> list[Entry]:
        """Each move's score under `values[row]`, then their max, which keys them by their order."""
        mdp, trace = self.mdp, self.trace
        q, best, entries = trace.q(row), trace.best(row), []
        for pair in mdp.pairs(state):
            _, landing, reward = mdp.outcomes(pair)[0]
            score = lookahead(reward, mdp.gamma, self.say(trace.values[row][landing]))
            entries.append(Entry(self.move(pair), score, self.say(q[pair]), landing, best[pair]))
        pieces = [Piece("max(")]
        for i, entry in enumerate(entries):
            pieces += [Piece(entry.result, key=str(i)), Piece(", ")]
        top = self.say(q[mdp.pairs(state)].max())
        return [*entries, Entry("", Sum((*pieces[:-1], Piece(")")), parsed(top)), top)]

    def holds(self, state: int) -> bool:
        """Whether one more backup gives the state's last value back."""
        trace = self.trace
        again = trace.q()[self.mdp.pairs(state)].max(keepdims=True)
        now = trace.values[-1][[state]]
        return not moved(now, again)[0] or (
            trace.converged and self.say(again[0]) == self.say(now[0])
        )

    def bonus(self) -> Bonus | None:
        """The last such state on the way to a terminal; None if the values only rise."""
        trace, mdp, values = self.trace, self.mdp, self.trace.values[-1]
        walk = trace.walk()
        if not trace.converged or walk.ending != "arrives":
            return None
        for pair in reversed(walk.pairs):
            state, (_, ahead, reward) = int(mdp.pair_state[pair]), mdp.outcomes(pair)[0]
            if parsed(self.say(values[state])) > parsed(self.say(values[ahead])) > 0:
                return Bonus(state, pair, ahead, reward, mdp.gamma * values[ahead])
        return None

    def _listed(self, words: Iterable[str]) -> str:
        """Nothing, if it would crowd a caption."""
        listed = ", ".join(words)
        return listed if len(listed) <= _LIST_LENGTH else ""

    def of_move(self, pairs: list[int]) -> Remark:
        mdp, place = self.mdp, np.argsort(self.order)
        gains = set(place[mdp.next_state[pairs]] - place[mdp.pair_state[pairs]])
        ways = {
            0: "is a loop: you stay put. It",
            1: "takes you one state on. It",
            -1: "takes you one state back. It",
        }
        does = ways.get(gains.pop(), "") if len(gains) == 1 else ""
        rewards = self._listed(signed(mdp.reward[pair]) for pair in pairs)
        pays = "pays {rewards}." if rewards else "pays a reward."
        return Remark(
            f"Moving “{{move}}” {does} {pays}", {"move": self.move(pairs[0]), "rewards": rewards}
        )

    def of_guess(self) -> Remark:
        known = self.trace.values[0][self.live].any()
        return Remark(
            "What is each state worth? "
            + ("We begin with a guess." if known else "We do not know yet, so we guess 0."),
            {},
        )

    def of_choice(self, state: int) -> Remark:
        *scores, top = self.working(state, 0)
        winners = [entry for entry in scores if entry.is_best]
        if len(scores) == 1:
            template = "There is only one move, so the max is its score: {value}."
        elif len(winners) > 1:
            template = "The best scores tie at {value}, so the max is {value}. Note it down."
        else:
            template = "The max keeps the best score: “{move}” wins with {value}. Note it down."
        return Remark(template, {"move": winners[0].name, "value": top.result})

    def of_sweep(self, k: int) -> Remark:
        trace = self.trace
        changed = [state for state in self.live if trace.changed(k)[state]]
        values = self._listed(self.say(value) for value in trace.values[k][self.live])
        gives = "gives {values}." if values else "changes {states}."
        if not changed:
            template = "Sweep {sweep} changes nothing: the values have settled."
        elif k == 1:
            template = "A sweep does that once in every state. Sweep 1 " + gives
        elif len(changed) == 1 and len(self.live) > 1:
            template = "In sweep {sweep} only state {state} still changes: it becomes {value}."
        else:
            template = "Sweep {sweep} reads the row above. It " + gives
        first = (changed or self.live)[0]
        facts = {"sweep": k, "values": values, "states": counted(len(changed), "state")}
        return Remark(
            template, facts | {"state": self.name(first), "value": self.say(trace.values[k][first])}
        )

    def of_fast_forward(self) -> Remark:
        ending = (
            "the values have settled." if self.trace.converged else "they have not settled yet."
        )
        return Remark("Fast forward: by sweep {sweep} " + ending, {"sweep": self.trace.sweeps})

    def _ranked(self, state: int) -> tuple[Entry, Entry | None]:
        """The best move under the last values, and the runner-up."""
        q, pairs = self.trace.q(), self.mdp.pairs(state)
        scores = zip(q[pairs], self.working(state, -1), strict=False)
        ranked = [entry for _, entry in sorted(scores, key=lambda score: -score[0])]
        return ranked[0], ranked[1] if len(ranked) > 1 else None

    def verdicts(self, state: int) -> list[str]:
        """The outcome of the state's check, in full and then in brief."""
        best, rival = self._ranked(state)
        if not self.holds(state):
            return ["not settled", "×"]
        if rival is None:
            return ["✓"]
        sign = "=" if rival.is_best else "≈" if rival.result == best.result else ">"
        return [f"✓ {best.result} {sign} {rival.result}", "✓"]

    def of_check(self, state: int) -> Remark:
        best, rival = self._ranked(state)
        template = "State {state}: {best}" + (" against {rival}." if rival else ".")
        if not self.holds(state):
            template += " But its value is {value}."
        elif state == self.live[-1]:
            template = "Now check the answer, backward. " + template
        else:
            template += " The max gives its value back."
        value = self.say(self.trace.values[-1][state])
        facts = {"state": self.name(state), "best": best.result, "value": value}
        return Remark(template, facts | {"rival": rival.result if rival else ""})

    def of_equation(self) -> Remark:
        if all(map(self.holds, self.live)):
            return Remark("Each state's value, v, equals its best score: the Bellman equation.", {})
        return Remark(
            "The Bellman equation asks that each value, v, equal its best score. Not yet.", {}
        )

    def of_bonus(self, bonus: Bonus) -> Remark:
        return Remark(
            "State {state} is worth more than state {ahead}: it collects {reward} on the way.",
            {
                "state": self.name(bonus.state),
                "ahead": self.name(bonus.ahead),
                "reward": signed(bonus.reward),
            },
        )

    def description(self) -> str:
        trace, problem = self.trace, self.trace.problem
        values = ", ".join(self.say(value) for value in trace.values[-1][self.live])
        return (
            f"Value iteration by hand on {problem.title or problem.name}, with gamma "
            f"{trimmed(self.mdp.gamma, 8)}: after {counted(trace.sweeps, 'sweep')} the values are "
            f"{values}, and each is checked against its moves' scores."
        )

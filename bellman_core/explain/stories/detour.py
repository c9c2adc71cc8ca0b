"""Two trips that begin alike: one goes on by a worse way, the other by the best."""

from dataclasses import dataclass, replace

from bellman_core.errors import BadInput
from bellman_core.explain.captions import Remark, shortened
from bellman_core.explain.numbers import trimmed
from bellman_core.explain.settled import brief_format
from bellman_core.explain.sums import Piece, lookahead, number
from bellman_core.problems.problem import Problem
from bellman_core.solvers.episodes import Episode
from bellman_core.solvers.trace import Trace
from bellman_core.solvers.walk import Walk, find_walk

MOST_PLACES, MOST_ROADS = 9, 18


def check_is_road_map(problem: Problem) -> None:
    mdp = problem.mdp
    if problem.grid is not None or not mdp.deterministic:
        raise _unsuitable(problem, "it must be a table of transitions with no chance in it")
    if len(mdp.states) > MOST_PLACES or len(mdp.pair_state) > MOST_ROADS:
        raise _unsuitable(problem, f"it has over {MOST_PLACES} states or {MOST_ROADS} moves")
    if problem.start is None:
        raise _unsuitable(problem, "it has no start")


def _unsuitable(problem: Problem, reason: str) -> BadInput:
    return BadInput(f"--grid: {problem.name} makes no road map: {reason}; try --grid road-map")


@dataclass(frozen=True)
class Ending:
    """A way on from the fork."""

    pairs: tuple[int, ...]
    worth: float  # from the fork
    total: float  # with the shared first part before it


@dataclass(frozen=True)
class Option:
    """A first road, scored by the value where it leads."""

    pair: int
    town: int
    line: list[Piece]
    is_best: bool


class Detour:
    """The fork is the first stop of the best trip from which a worse way also arrives."""

    def __init__(self, trace: Trace, digits: int | None) -> None:
        self.trace, self.problem, walk = trace, trace.problem, trace.walk()
        mdp = self.problem.mdp
        if walk.ending != "arrives":
            raise _unsuitable(self.problem, "at this gamma its best trip never ends")
        stop, worse = _worse_way(trace, walk)
        self.start, self.fork, self.first_part = (
            walk.states[0],
            walk.states[stop],
            walk.pairs[:stop],
        )
        shared = Episode(walk.states, self.first_part, walk.rewards[:stop], False, mdp.gamma, 0)
        self.first_worth, self.weight = float(shared.returns()[0]), mdp.gamma**stop
        self.worse, self.best = (
            Ending(pairs, worth, float(shared.returns(worth)[0]))
            for pairs in (worse, walk.pairs[stop:])
            for worth in [float(trace.q()[pairs[0]])]
        )
        self.say = brief_format(trace.values[-1:], digits, figures=3)
        self._facts = {
            "start": shortened(mdp.states[self.start], 12),
            "fork": shortened(mdp.states[self.fork], 12),
            "goal": shortened(mdp.states[walk.states[-1]], 12),
            "first": self.say(self.first_worth),
            "worse": self.say(self.worse.worth),
            "better": self.say(self.best.worth),
            "before": self.say(self.worse.total),
            "after": self.say(self.best.total),
        }

    def sum(self, ending: Ending, role: str) -> list[Piece]:
        """The whole trip's worth. Its pieces have the keys `first`, `rest` and `result`."""
        rest = number(self.say(ending.worth), role, "rest")
        if self.weight != 1:
            rest = number(trimmed(self.weight, 6), "discount") * rest
        elif ending.worth < 0:  # keep its sign with it, as it is written elsewhere
            rest = replace(rest, pieces=(Piece("("), *rest.pieces, Piece(")")))
        whole = number(self.say(self.first_worth), "reward", "first") + rest
        return whole.equals(self.say(ending.total))

    def options(self, most: int) -> list[Option]:
        """The roads from the start; the best of them, if there are more than `most`."""
        mdp, q, best = self.problem.mdp, self.trace.q(), self.trace.best()
        options = []
        for pair in sorted(sorted(mdp.pairs(self.start), key=lambda pair: -q[pair])[:most]):
            _, town, reward = mdp.outcomes(pair)[0]
            working = lookahead(reward, mdp.gamma, self.say(self.trace.values[-1][town]))
            options.append(Option(pair, town, working.equals(self.say(q[pair])), bool(best[pair])))
        return options

    def remark(self, template: str) -> Remark:
        return Remark(template, self._facts)

    def roads(self) -> Remark:
        if (self.problem.mdp.reward < 0).all():
            return self.remark(
                "Drive from {start} to {goal}. Each road's cost is a negative reward."
            )
        return self.remark("Drive from {start} to {goal}. Each road pays the reward on it.")

    def cut(self) -> Remark:
        if self.weight == 1:
            return self.remark(
                "Cut it at {fork}: the first part is worth {first}, the ending {worse}."
            )
        return self.remark(
            "Cut it at {fork}: first {first}, then an ending worth {worse}, discounted."
        )

    def swap(self) -> Remark:
        if self.weight == 0:
            return self.remark(
                "Swap it in. With γ at 0 the ending counts for nothing: still {after}."
            )
        if self._facts["before"] == self._facts["after"]:
            return self.remark(
                "Swap it in: the whole trip improves, by less than these digits show."
            )
        return self.remark("Swap it in, and the whole trip improves, from {before} to {after}.")

    def moral(self) -> Remark:
        if self.weight == 0:
            return self.remark("With any γ above 0, the better ending would make a better trip.")
        return self.remark(
            "A best trip leaves nothing to swap. Best plans are made of best sub-plans."
        )

    def description(self) -> str:
        return (
            "A road map from {start} to {goal}. A trip by {fork} is worth {before}; with its part "
            "after {fork}, worth {worse}, swapped for the best one, worth {better}, it is worth "
            "{after}."
        ).format_map(self._facts)


def _worse_way(trace: Trace, walk: Walk) -> tuple[int, tuple[int, ...]]:
    """A stop on the walk, and the roads from it. Ways that never double back come first."""
    mdp, best, q = trace.problem.mdp, trace.best(), trace.q()
    found = []
    for stop, state in enumerate(walk.states[1:], 1):
        for pair in (pair for pair in mdp.pairs(state) if not best[pair]):
            onward = find_walk(replace(trace.problem, start=mdp.outcomes(pair)[0].next_state), best)
            if onward.ending == "arrives":
                doubles_back = bool({*onward.states} & {*walk.states[: stop + 1]})
                found.append((doubles_back, stop, q[pair], (pair, *onward.pairs)))
    if not found:
        raise _unsuitable(trace.problem, "no stop on its best trip offers a worse way to the end")
    _, stop, _, pairs = min(found)
    return stop, pairs

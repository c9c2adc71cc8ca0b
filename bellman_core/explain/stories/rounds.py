"""Which worlds to set side by side: the user's own list, or four changes that suit the problem."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from bellman_core.errors import BadInput
from bellman_core.explain.captions import Remark
from bellman_core.explain.direction import Variation
from bellman_core.explain.numbers import signed, trimmed
from bellman_core.explain.stories.varying import (
    KNOBS,
    choosing,
    place,
    refuse_if_fixed,
    refuse_if_no_moves,
    setting_of,
    setting_piece,
    with_setting,
)
from bellman_core.explain.sums import Piece
from bellman_core.problems.mdp import Floats
from bellman_core.problems.problem import Problem
from bellman_core.solvers.options import SolveOptions
from bellman_core.solvers.reach import steps_to
from bellman_core.solvers.settling import NotSettling
from bellman_core.solvers.trace import Trace

MOST_PANELS = 4
SLOW_SWEEPS = 4
FAST_SWEEPS = 40


@dataclass(frozen=True)
class Round:
    """Worlds that differ in one thing. The first is the one the others are held against."""

    parameter: str
    traces: tuple[Trace, ...]
    names: tuple[Piece, ...]
    opening: Remark
    new_terminal: int | None = None

    def sweeps_shown(self) -> list[int]:
        """The first few, then ever fewer; each world's last is among them."""
        ends = [trace.sweeps for trace in self.traces]
        later = np.geomspace(SLOW_SWEEPS, max(*ends, SLOW_SWEEPS), FAST_SWEEPS).round().astype(int)
        return sorted(
            k for k in {*range(1, SLOW_SWEEPS), *later.tolist(), *ends} if 0 < k <= max(ends)
        )

    def values_shown(self, trace: Trace) -> Floats:
        return trace.values[np.minimum([0, *self.sweeps_shown()], trace.sweeps)]


def own_round(vary: Variation, options: SolveOptions, problem: Problem) -> Round:
    """A lone setting is set beside `problem` as it is."""
    parameter, is_lone = vary.parameter, len(vary.settings) == 1
    if vary.is_range:
        raise BadInput("--vary: variations takes a list, as in gamma=0.5,0.9; a range is for dial")
    if not 1 <= len(vary.settings) <= MOST_PANELS:
        raise BadInput(f"--vary: give 1 to {MOST_PANELS} settings, not {len(vary.settings)}")
    if not is_lone:
        refuse_if_fixed(options, parameter)
    problems = [problem] * is_lone + [
        replace(options, grid=str(setting)).problem()
        if parameter == "grid"
        else with_setting(problem, parameter, setting)
        for setting in vary.settings
    ]
    names = tuple(
        Piece(each.name) if parameter == "grid" else setting_piece(each, parameter)
        for each in problems
    )
    traces = []
    for each, name in zip(problems, names, strict=True):
        refuse_if_no_moves(each)
        try:
            traces.append(options.trace(each))
        except NotSettling as error:
            raise NotSettling(f"with {name.text}, {error.reason}", error.advice) from None
    if parameter == "grid":
        opening = Remark("{count} worlds, one equation, one colour scale.", {"count": len(names)})
    else:
        template = "The same world {count} times. Only {what} differs."
        opening = Remark(template, {"count": len(names), "what": KNOBS[parameter].noun})
    return Round(parameter, tuple(traces), names, opening)


def default_rounds(base: Trace, options: SolveOptions) -> list[Round]:
    """A change under which the values would never settle is left out."""
    problem, rounds = base.problem, []
    refuse_if_no_moves(problem)
    for parameter, setting, template in _changes(problem):
        changed = with_setting(problem, parameter, setting)
        names = setting_piece(problem, parameter), setting_piece(changed, parameter)
        facts = {"before": trimmed(setting_of(problem, parameter), 6), "after": trimmed(setting, 6)}
        with suppress(NotSettling):
            traces = base, options.trace(changed)
            rounds.append(Round(parameter, traces, names, Remark(template, facts)))
    if problem.world and (state := _site_for_terminal(base)) is not None:
        number = _prize(base)
        names = Piece("as it was"), Piece(f"a new {signed(number)}", "value")
        facts = {"place": place(problem, state), "number": signed(number)}
        opening = Remark("Last, change the map: {place} becomes a terminal worth {number}.", facts)
        with suppress(NotSettling):
            traces = base, options.trace(problem.with_terminal(state, number))
            rounds.append(Round("terminal", traces, names, opening, state))
    return rounds


def _changes(problem: Problem) -> Iterator[tuple[str, float, str]]:
    gamma, step = problem.mdp.gamma, problem.step_reward
    less, more = (
        "Less patience: γ drops to {after}, so what comes later counts for less.",
        "More patience: γ rises to {after}, so what comes later counts for more.",
    )
    first = 0.9 if 0.35 < gamma < 0.65 else 0.5
    yield "gamma", first, less if first < gamma else more
    if problem.world is None:  # a table has nothing else to turn
        second = 0.1 if gamma > 0.95 else 0.99
        yield "gamma", second, less if second < gamma else more
        return
    if problem.slip < 0.1:
        yield "slip", 0.2, "Now ice: a move slips sideways with chance {after}."
    else:
        yield "slip", 0, "Now firm ground: no move ever slips."
    cost = 4 * step if step < 0 else -step or -_one_figure(problem.mdp.reward_size or 1) / 10
    verb = "costs more" if step < 0 else "costs"
    yield "step_reward", cost, "Now every step " + verb + ": its reward is {after}."


def _one_figure(number: float) -> float:
    return float(f"{number:.0e}")


def _prize(base: Trace) -> float:
    """As much as the best terminal; without one, more than any cell is worth."""
    grid, ends = base.problem.grid, base.problem.mdp.is_terminal
    assert grid is not None
    if ends.any():
        return float(grid.terminal_number[ends].max())
    return _one_figure(2 * max(0, base.values[-1].max())) or 1


def _site_for_terminal(base: Trace) -> int | None:
    """A cell that might tempt the walk away: off its path, and about half as far."""
    problem, walk = base.problem, base.walk()
    assert problem.grid is not None
    free = choosing(problem)
    free[[*problem.grid.letters, *walk.states[:1]]] = False
    sites = np.flatnonzero(free)[::-1].tolist()
    if not sites or choosing(problem).sum() < 2:
        return None
    if problem.start is None:
        return int(min(sites, key=lambda s: base.values[-1][s]))
    away, walked = steps_to(problem.mdp, np.arange(len(free)) == problem.start), set(walk.states)
    return int(
        min(sites, key=lambda s: (away[s] < 0, s in walked, abs(away[s] - len(walked) // 2)))
    )

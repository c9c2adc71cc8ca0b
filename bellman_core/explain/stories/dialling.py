"""The dial's range, the legs between its pauses, and what to say on each."""

from dataclasses import dataclass

import numpy as np

from bellman_core.errors import BadInput
from bellman_core.explain.captions import Remark, counted, shortened
from bellman_core.explain.direction import Variation
from bellman_core.explain.display import Format
from bellman_core.explain.numbers import signed, trimmed
from bellman_core.explain.stories.varying import (
    KNOBS,
    choosing,
    listed,
    place,
    refuse_if_fixed,
    refuse_if_no_moves,
    with_setting,
)
from bellman_core.problems import settings
from bellman_core.problems.problem import Problem
from bellman_core.solvers.backup import any_pair
from bellman_core.solvers.options import SolveOptions
from bellman_core.solvers.scan import Flip, Scan, Solved
from bellman_core.solvers.settling import NotSettling

MOST_PAUSES = 4


@dataclass(frozen=True)
class Leg:
    """A slide up to `stops[end]`, watching some of one state's moves."""

    end: int
    state: int
    pairs: tuple[int, ...]
    flip: Flip | None = None


class Dialling:
    def __init__(self, problem: Problem, options: SolveOptions, vary: Variation | None) -> None:
        for option in ("sweeps", "tol"):
            if getattr(options, option) is not None:
                raise BadInput(f"--{option} does not apply to dial, which solves exactly")
        refuse_if_no_moves(problem)
        self.problem = problem
        self.parameter, first, last = _range(vary or _default(problem, options))
        refuse_if_fixed(options, self.parameter)
        self.knob = KNOBS[self.parameter]
        watched = choosing(problem)
        watched[list(problem.grid.jumps) if problem.grid else []] = False
        self._watched, self._trying = watched, first
        self._at(last), self._at(first)  # a range that is out of bounds is refused by its ends
        try:
            self.scan = Scan(self._at, first, last, watched, MOST_PAUSES)
        except NotSettling as error:
            where = f"at {self.knob.short} {trimmed(self._trying, 6)}, {error.reason}"
            raise NotSettling(where, "narrow --vary, or use a --gamma below 1") from None
        self.stops = self.scan.stops
        self.settings = np.array([stop.setting for stop in self.stops])
        self.legs = [
            Leg(self.stops.index(flip.at), flip.state, (flip.old, flip.new), flip)
            for flip in self.scan.flips
        ] or [self._quiet_leg()]

    def _at(self, setting: float) -> Problem:
        self._trying = setting
        return with_setting(self.problem, self.parameter, setting)

    def _quiet_leg(self) -> Leg:
        """With no flip to show: the start's best move, and its nearest rival."""
        start, standing = self.problem.start, choosing(self.problem)
        state = start if start is not None and standing[start] else int(standing.argmax())
        scores = np.sum([stop.q for stop in self.stops], axis=0)
        ranked = sorted(self.problem.mdp.pairs(state), key=lambda pair: -scores[pair])
        return Leg(len(self.stops) - 1, state, tuple(ranked[:2]))

    def move(self, pair: int) -> str:
        return shortened(self.problem.mdp.action_name(pair), 10)

    def _remark(self, template: str, stop: Solved, **facts: object) -> Remark:
        setting = trimmed(stop.setting, max(0, self.scan.decimals))
        known = {"name": self.knob.short, "what": self.knob.noun, "setting": setting}
        return Remark(template, known | facts)

    def opening(self) -> Remark:
        template = "A dial sets {what}. These are the values at {name} {setting}."
        return self._remark(template, self.stops[0])

    def rivals(self, leg: Leg) -> Remark:
        moves = listed(f"“{self.move(pair)}”" for pair in leg.pairs)
        template = "From {place}, watch what {moves} would score."
        return self._remark(template, self.stops[0], place=self.place(leg), moves=moves)

    def place(self, leg: Leg) -> str:
        return place(self.problem, leg.state)

    def slide(self, leg: Leg) -> Remark:
        if leg is self.legs[0]:
            template = "Turn the dial. At each setting the world is solved afresh."
        else:
            template = "Keep turning, and watch {place}."
        return self._remark(template, self.stops[leg.end], place=self.place(leg))

    def flip(self, flip: Flip) -> Remark:
        return self._remark(
            "By {name} {setting}, {place} has turned from “{before}” to “{after}”.",
            flip.at,
            place=place(self.problem, flip.state),
            before=self.move(flip.old),
            after=self.move(flip.new),
        )

    def danger(self, flip: Flip) -> tuple[int, Remark] | None:
        """A losing terminal that the old move can slip into, and the new one cannot reach."""
        mdp, grid = flip.at.problem.mdp, self.problem.grid
        if grid is None or self.parameter != "slip":
            return None
        old, new = ({o.next_state for o in mdp.outcomes(pair)} for pair in (flip.old, flip.new))
        for state in sorted(old - new):
            if mdp.is_terminal[state] and grid.terminal_number[state] < 0:
                facts = {"before": self.move(flip.old), "after": self.move(flip.new)}
                facts["number"] = signed(grid.terminal_number[state])
                template = (
                    "Why? With slip, “{before}” can land on the {number}. “{after}” never does."
                )
                return state, Remark(template, facts)
        return None

    def turned(self) -> list[int]:
        """The states where no move is best at both ends of the dial."""
        kept = any_pair(self.problem.mdp, self.stops[0].best & self.stops[-1].best)
        return [int(s) for s in np.flatnonzero(self._watched & ~kept)]

    def ending(self, noun: str) -> Remark:
        if not self.scan.flip_count:
            template = "No flips: at every setting tried, the same moves stay best."
        elif self.turned():
            template = "Values slide, but moves flip. In all, {cells} ended with a new best move."
        else:
            template = "Values slide, but moves flip. By the end, all have flipped back."
        return self._remark(template, self.stops[-1], cells=counted(len(self.turned()), noun))

    def description(self) -> str:
        say = Format(max(0, self.scan.decimals))
        flips = [say(flip.at.setting) for flip in self.scan.flips]
        ends = " to ".join(trimmed(setting, 6) for setting in self.settings[[0, -1]])
        outcome = f"a best move flips by {listed(flips)}" if flips else "no best move flips"
        name = self.problem.title or self.problem.name
        return f"{name}, solved as {self.knob.noun} slides from {ends}: {outcome}."


def _default(problem: Problem, options: SolveOptions) -> Variation:
    """The first setting that the user has not fixed."""
    if problem.world and options.slip is None:
        return Variation("slip", (0, 0.6), is_range=True)
    if options.gamma is None:
        return Variation("gamma", (0.1, 0.99), is_range=True)
    if problem.world and options.step_reward is None:
        size = problem.mdp.reward_size or 1
        return Variation("step_reward", (-0.01 * size, -2 * size), is_range=True)
    fixed = "one of --slip, --gamma and --step-reward" if problem.world else "--gamma"
    raise BadInput(f"dial needs a setting to turn: leave out {fixed}")


def _range(vary: Variation) -> tuple[str, float, float]:
    if vary.parameter == "grid" or not vary.is_range:
        raise BadInput("--vary: dial takes a range of gamma, slip or step-reward, as slip=0..0.6")
    first, last = (settings.number(end, "--vary") for end in vary.settings)
    if abs(last - first) <= 1e-6 * max(abs(first), abs(last)):
        raise BadInput("--vary: the two ends of the range must differ")
    return vary.parameter, first, last

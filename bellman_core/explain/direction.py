"""Everything a user may tell a scene."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from bellman_core.solvers.options import SolveOptions
from bellman_core.solvers.trace import Trace


@dataclass(frozen=True)
class Variation:
    """`--vary`: a list of settings (`gamma=0.5,0.9`), or the two ends of a range (`slip=0..1`)."""

    parameter: Literal["gamma", "slip", "step_reward", "grid"]
    settings: tuple[float | str, ...]
    is_range: bool = False


@dataclass(frozen=True)
class Direction:
    """The problem, the manner of telling, and the options that only some scenes take."""

    solve: SolveOptions = field(default_factory=SolveOptions)
    trace: Trace | None = None  # a finished trace, shown in place of solving

    theme: Literal["dark", "light"] = "dark"
    speed: float = 1.0
    digits: int | None = None
    captions: bool = True  # on screen; they reach the subtitles either way
    title: str | None = None
    rewritten: Mapping[str, str] = field(default_factory=dict)  # beat name -> caption template
    skip: frozenset[str] = frozenset()  # beat names

    # A scene names the ones it reads in `Lesson.takes`; None means "not given".
    view: Literal["tiles", "blocks"] | None = None
    show: Literal["v", "q"] | None = None
    legs: tuple[float, ...] | None = None
    vary: Variation | None = None
    state: str | None = None

    def extras(self) -> set[str]:
        """The options given that not every scene reads."""
        own = ("view", "show", "legs", "vary", "state")
        solving = (
            "policy",
            "in_place",
            "algorithm",
            "seed",
            "alpha",
            "epsilon",
            "episodes",
            "runs",
        )
        given = {name: getattr(self, name) for name in own}
        given |= {name: getattr(self.solve, name) for name in solving}
        return {name for name, value in given.items() if value is not None and value is not False}

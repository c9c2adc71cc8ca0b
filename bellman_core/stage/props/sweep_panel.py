"""What stands beside a run of sweeps."""

from manim import Group

from bellman_core.explain.direction import Direction
from bellman_core.explain.report import step_name
from bellman_core.solvers.planning import iterate
from bellman_core.solvers.trace import Trace, largest_changes
from bellman_core.stage.frame import Box
from bellman_core.stage.motion import Motion
from bellman_core.stage.pictures.policy_map import PolicyMap
from bellman_core.stage.props.residuals import ResidualChart
from bellman_core.stage.text import SMALL, text
from bellman_core.stage.view import View
from bellman_core.stage.views import view_of

MOST_STATES_BESIDE = 150


class SweepPanel(Group):
    """The residual chart. On a small grid, what the run should be compared with takes its place:
    the greedy moves beside a policy's values, or all-at-once sweeps beside sweeps in place.
    """

    def __init__(self, trace: Trace, view: View, box: Box, direction: Direction) -> None:
        super().__init__()
        problem = trace.problem
        self._trace = trace
        self._chart: ResidualChart | None = None
        self._greedy: PolicyMap | None = None
        self._twin: tuple[View, Trace] | None = None
        is_small_grid = problem.grid is not None and len(problem.mdp.states) <= MOST_STATES_BESIDE
        title, below = box.cut_top(0.45, gap=0.05)
        if is_small_grid and trace.in_place:
            twin = iterate(
                problem, policy=trace.policy, start_values=trace.values[0], sweeps=trace.sweeps
            )
            plain = Direction(digits=direction.digits)
            self._twin = view_of(problem, twin.values, below, plain, view.colour_scale), twin
            self.add(
                self._twin[0],
                text("all at once, from the old values", SMALL, "muted").on(title.center),
            )
        elif is_small_grid and trace.policy is not None:
            self._greedy = PolicyMap(problem, below)
            self.add(
                self._greedy,
                text("greedy moves under these values", SMALL, "muted").on(title.center),
            )
        elif trace.sweeps:
            # A learner's residuals are those of its action values, which are not on show.
            changes = trace.residuals if trace.learned_q is None else largest_changes(trace.values)
            self._chart = ResidualChart(changes, box, view.say, step_name(trace))
            self.add(self._chart)

    @property
    def has_arrows(self) -> bool:
        return self._greedy is not None

    def set_sweep(self, sweep: int) -> None:
        for motion in self.to_sweep(sweep):
            motion.finish()

    def to_sweep(self, sweep: int) -> list[Motion]:
        if self._twin is not None:
            view, twin = self._twin
            return [view.to_values(twin.values[sweep])]
        if self._greedy is not None:
            return [self._greedy.to_arrows(self._trace.best(sweep))]
        return [] if self._chart is None else [self._chart.to_sweep(sweep)]

"""The rounds of policy iteration so far: a strip of its policies, or a bar for each round."""

from manim import Group

from bellman_core.explain.numbers import trimmed
from bellman_core.explain.stories.improvement import Rounds
from bellman_core.stage.frame import Box
from bellman_core.stage.motion import Motion, appear, arrive
from bellman_core.stage.pictures.grid_view import Cells
from bellman_core.stage.pictures.policy_map import PolicyMap
from bellman_core.stage.props.tally import Tally
from bellman_core.stage.shapes import Shape
from bellman_core.stage.text import SMALL, text, width_of

SMALLEST_CELL = 0.3


class History(Group):
    """It starts with the first policy alone; `source` is where later ones are lifted from."""

    def __init__(self, rounds: Rounds, box: Box, source: Box) -> None:
        super().__init__()
        self._rounds, self._source = rounds, source
        self._tally: Tally | None = None
        self._stills: list[tuple[Group, Group]] = []
        grid, slots = rounds.problem.grid, box.trimmed(bottom=0.5).columns(rounds.count, gap=0.25)
        if (
            grid is None
            or not rounds.all_in_full
            or Cells(grid, slots[0]).height < SMALLEST_CELL
            or slots[0].width < width_of("round 5", SMALL)
        ):
            counts = rounds.flip_counts.astype(float)
            self._tally = Tally("moves changed, round by round", counts, box, trimmed, plain=True)
            self.add(self._tally)
            return
        for k, (slot, each) in enumerate(zip(slots, rounds.run.rounds, strict=True), 1):
            still = PolicyMap(rounds.problem, slot)
            still.set_arrows(each.policy > 0)
            still.submobjects.sort(key=lambda shape: shape.z_index)  # in flight all share a layer
            new = Shape(still.rims(rounds.flips(k - 1) if k > 1 else []), stroke="ink", width=3)
            name = text(f"round {k}", SMALL, "muted").at(slot.x, still.cells.box.bottom - 0.42)
            self._stills.append((Group(still, new), Group(name)))
        self.add(*self._stills[0])

    def set_round(self, k: int) -> None:
        """For the rounds that are fast-forwarded, which only bars show."""
        assert self._tally is not None
        self._tally.set_bar(k - 1, self._rounds.flip_counts[k - 1])

    def to_round(self, k: int) -> list[Motion]:
        """What round `k`'s improvement adds."""
        if self._tally is not None:
            return [self._tally.to_bar(k - 1, self._rounds.flip_counts[k - 1])]
        if k == len(self._stills):
            return []
        still, name = self._stills[k]
        self.add(still, name)
        return [arrive(still, self._source), appear(name).during(0.6, 1)]

"""A backup as a tree that grows to the right: the state, its actions, their outcomes."""

from dataclasses import dataclass, replace

import numpy as np
from manim import Group

from bellman_core.errors import BadInput
from bellman_core.explain.display import Scale
from bellman_core.explain.numbers import trimmed
from bellman_core.explain.stories.fork import FEWEST_BRANCHES, Branch, Fork, Leaf
from bellman_core.explain.sums import Piece
from bellman_core.stage import outlines
from bellman_core.stage.frame import CONTENT, Box, Layer, Point, point
from bellman_core.stage.shapes import Shape
from bellman_core.stage.text import SMALL, Label, fitted, row, text, width_of
from bellman_core.stage.theme import Colour, ramp

BRANCH_PITCH = 0.8
ROW_PITCH = 0.44  # the least in which a leaf has room for its numbers
TWIG_PITCH = 0.24  # and the least for a bare tile
_LONGEST_NAME, _BARE_TILE = 1.5, 0.4
_TIMES, _OPEN, _PLUS = " × ", " × (", " + "


@dataclass(frozen=True)
class Widths:
    """The tree's columns, from the left. Those of numbers that are left out are 0."""

    root: float
    policy: float
    action: float
    chance: float
    reward: float
    discount: float
    tile: float

    @staticmethod
    def of(fork: Fork, *twins: Fork, sums: bool = True) -> "Widths":
        """With room for the numbers of its `twins` too, so that their trees look alike."""

        def widest(*words: str) -> float:
            return max(width_of(word, SMALL) for word in words)

        branches = [branch for each in (fork, *twins) for branch in each.branches]
        leaves = [leaf for branch in branches for leaf in branch.leaves]
        names = min(_LONGEST_NAME, widest(*(branch.name for branch in branches)))
        chance = widest(*(trimmed(leaf.chance, 3) + _OPEN for leaf in leaves)) + 0.05
        tile = max(0.95, widest(*(leaf.written for leaf in leaves)) + 0.2)
        return Widths(
            root=max(tile, widest(*(each.result for each in (fork, *twins))) + 0.2),
            policy=widest(*(trimmed(branch.chance, 3) for branch in branches)) + 0.15,
            action=max(names, widest(*(branch.score for branch in branches))) + 0.26,
            chance=chance * (sums and not fork.problem.mdp.deterministic),
            reward=widest(*(leaf.reward + _PLUS for leaf in leaves)) * sums,
            discount=widest(_gamma(fork) + _TIMES) * sums,
            tile=tile,
        )

    def within(self, width: float) -> "Widths":
        """Without the outcomes' sums, and then without their values, if that is what fits."""
        plain = replace(self, chance=0, reward=0, discount=0)
        return next((w for w in (self, plain) if w.least <= width), replace(plain, tile=_BARE_TILE))

    @property
    def row(self) -> float:
        return self.chance + self.reward + self.discount + self.tile + 0.17 * bool(self.chance)

    @property
    def least(self) -> float:
        """With the shortest edges that still read as a tree."""
        return self.root + self.policy + self.action + self.row + 0.7


def _gamma(fork: Fork) -> str:
    written = trimmed(fork.problem.mdp.gamma, 8)
    return written if len(written) <= 5 else "γ"


def _edge(start: Point, bent_at: float, end: Point, colour: Colour) -> Shape:
    """Level at both ends, with its bend over by `bent_at`."""
    middle, turn = (start[0] + bent_at) / 2, point(bent_at, end[1])
    bend = np.array([start, point(middle, start[1]), point(middle, end[1]), turn])
    return Shape(outlines.joined([bend, outlines.segments(turn, end)]), stroke=colour, width=2)


def room_in(box: Box, *, sums: bool = True) -> dict[str, int]:
    """What a `Fork` must be pruned to."""
    return {
        "most_branches": max(FEWEST_BRANCHES, int(box.height / BRANCH_PITCH)),
        "most_leaves": int(box.height / (ROW_PITCH if sums else TWIG_PITCH)),
    }


def beside_tree(fork: Fork) -> tuple[Box, Box]:
    """The frame shared between a picture of the problem and a tree that has room for its sums."""
    width = np.clip(CONTENT.width - Widths.of(fork).least - 0.4, 3.2, 5.2)
    return CONTENT.cut_left(float(width), gap=0.25)


class Plate(Shape):
    """A rounded box that can be lifted off a board."""

    def __init__(self, box: Box, fill: Colour, rim: Colour, radius: float, width: float) -> None:
        super().__init__(
            outlines.rectangle(box, radius), fill=fill, stroke=rim, width=width,
            layer=Layer.MARK + 0.2,
        )  # fmt: skip
        self.box = box


class Twig(Group):
    """An outcome's row: chance × (reward + γ × value). Until a piece is there, a lead is."""

    def __init__(
        self, leaf: Leaf, fork: Fork, widths: Widths, start: Point, box: Box, colour_scale: Scale
    ) -> None:
        self.leaf, self.box = leaf, box
        self.edge = _edge(start, box.left - 0.1, point(box.left - 0.07, box.y), "line")
        stops = box.left + np.cumsum([0, widths.chance, widths.reward, widths.discount])
        tile = Box(stops[3], box.bottom, stops[3] + widths.tile, box.top)
        colour = ramp(colour_scale.levels(np.array(leaf.value)))
        self.tile = Plate(tile, colour, "line", 0.06, 1)
        fits = box.height > 0.34 and widths.tile > _BARE_TILE
        self.number = text(leaf.written * fits, SMALL).on(tile.center)
        self.landing = fitted(leaf.name, widths.tile - 0.08, SMALL).on(tile.center + point(0, 0.02))
        self.leads = [
            Shape(outlines.segments(point(a - 0.07, box.y), point(b - 0.07, box.y)), stroke="line")
            for a, b in zip(stops, [*stops[1:3], stops[3] + 0.07], strict=False)
        ]

        def column(index: int, *pieces: Piece) -> Label:
            shown = pieces if stops[index + 1] > stops[index] else [Piece("")]
            return row(shown, SMALL).on(point(stops[index + 1], box.y), "right")

        self.chance = column(0, Piece(trimmed(leaf.chance, 3), "chance"), Piece(_OPEN, "muted"))
        self.closing = text(")" * bool(widths.chance), SMALL, "muted")
        self.closing.on(point(tile.right + 0.03, box.y), "left")
        if leaf.is_merged:
            self.reward = column(1, Piece(""))
            self.discount = column(2, Piece(f"{leaf.name}: ", "muted"))
        else:
            self.reward = column(1, Piece(leaf.reward, "reward"), Piece(_PLUS, "muted"))
            self.discount = column(2, Piece(_gamma(fork), "discount"), Piece(_TIMES, "muted"))
        self.sums = Group(self.chance, self.reward, self.discount, self.closing)
        super().__init__(self.edge, *self.leads, self.tile, self.landing, self.number, self.sums)


class Limb(Group):
    """An action: the edge to it, the policy's chance, its name and score, and its outcomes."""

    def __init__(self, branch: Branch, start: Point, box: Box, chance_room: float) -> None:
        self.branch, self.box = branch, box
        self.edge = _edge(start, box.left - chance_room, point(box.left, box.y), "muted")
        self.plate = Plate(box, "background", "muted", 0.2, 2)
        self.title = fitted(branch.name, _LONGEST_NAME, SMALL).on(box.center + point(0, 0.18))
        self.score = text("?", SMALL, "muted").on(box.center - point(0, 0.18))
        side = -1 if box.y < start[1] - 0.01 else 1  # away from the other edges
        self.chance = text(trimmed(branch.chance, 3), SMALL)
        self.chance.on(point(box.left - 0.09, box.y + 0.23 * side), "right")
        self.twigs: list[Twig] = []
        super().__init__(self.edge, self.plate, self.title, self.score, self.chance)


class Tree(Group):
    """Fills `box`, which must be as wide as `widths.least`."""

    def __init__(self, fork: Fork, widths: Widths, box: Box, colour_scale: Scale) -> None:
        if widths.least > box.width + 1e-6:
            raise BadInput(
                "the numbers are too long for the tree; try fewer --digits, or smaller rewards"
            )
        self.fork, self.colour_scale, self.has_sums = fork, colour_scale, bool(widths.reward)
        band = min(1.9, box.height / len(fork.branches))
        pitch = min(0.62, band / max(len(branch.leaves) for branch in fork.branches))
        spare = min(2.2, box.width - widths.least) + 0.7
        left = box.x - (widths.least - 0.7 + spare) / 2
        root = Box.around(point(left + widths.root / 2, box.y), widths.root, 0.85)
        self.root = Plate(root, "zero", "ink", 0.1, 3.5)
        self.number = text("?", SMALL).on(root.center)
        action = root.right + 0.55 * spare + widths.policy
        rows = action + widths.action + 0.45 * spare
        self.limbs = []
        for i, branch in enumerate(fork.branches):
            y = box.y + band * ((len(fork.branches) - 1) / 2 - i)
            half = min(0.43, band / 2 - 0.03)
            plate = Box(action, y - half, action + widths.action, y + half)
            limb = Limb(branch, point(root.right, box.y), plate, widths.policy)
            for j, leaf in enumerate(branch.leaves):
                # A little closer than the room allows, so that the actions stand apart.
                at = point(
                    rows + widths.row / 2, y + 0.92 * pitch * ((len(branch.leaves) - 1) / 2 - j)
                )
                line = Box.around(at, widths.row, 0.92 * pitch - 0.04)
                limb.twigs.append(
                    Twig(leaf, fork, widths, point(plate.right, y), line, colour_scale)
                )
            limb.add(*limb.twigs)
            self.limbs.append(limb)
        self.twigs = [twig for limb in self.limbs for twig in limb.twigs]
        super().__init__(self.root, self.number, *self.limbs)

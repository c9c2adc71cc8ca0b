"""How a backup's tree grows out of a picture, takes its numbers, and folds them to its root."""

from collections.abc import Iterator, Sequence

import numpy as np
from manim import Group, Mobject

from bellman_core.stage import outlines
from bellman_core.stage.frame import Box, Layer, Point, point
from bellman_core.stage.motion import (
    Motion,
    appear,
    arrive,
    draw,
    during,
    fade,
    linear,
    move,
    pop,
    pulse,
    recolour,
    relabel,
    reshape,
    send,
    staggered,
    vanish,
)
from bellman_core.stage.props.tree import Limb, Plate, Tree, Twig
from bellman_core.stage.shapes import Shape, bounds, leaves, set_presence
from bellman_core.stage.text import SMALL, Label, row, text
from bellman_core.stage.theme import mix, ramp
from bellman_core.stage.view import View


def visible(mobject: Mobject) -> Group:
    """The parts that show now: fading these leaves hidden ones hidden."""
    return Group(*(part for part in leaves(mobject) if part.presence))


def shrink_into(large: Mobject, place: Mobject | Box) -> list[Motion]:
    """It moves over `place`, at its size, and fades there."""
    start, end = bounds(large), bounds(place)
    scale = min(end.width / start.width, end.height / start.height)
    return [move(large, end.center, scale=scale).during(0, 0.8), vanish(large).during(0.6, 1)]


def step_aside(large: Sequence[Mobject], small: Sequence[Mobject]) -> list[Motion]:
    """A picture gives way to a smaller one. Each list holds the picture, then marks on it."""
    return [
        *shrink_into(large[0], small[0]),
        *(vanish(mark).during(0, 0.15) for mark in large[1:]),
        *(appear(thing).during(0.7, 1) for thing in small),
    ]


def echo(copy: Tree, original: Tree) -> list[Motion]:
    """Part by part, `original` swells and its like springs up in `copy`, so nothing crosses."""
    pairs = zip(copy.limbs, original.limbs, strict=True)
    plans = [[pop(Group(copy.root, copy.number)), pulse(Group(original.root, original.number))]]
    plans += [[appear(visible(new)), pulse(old.score)] for new, old in pairs]
    return _in_turn(plans, 0.4)


def _lifted(plate: Plate, source: Box) -> list[Motion]:
    home, plate.points = plate.points, outlines.rectangle(source.grown(0.01), 0.1)
    resting = plate.z_index

    def lift(t: float) -> None:
        plate.z_index = Layer.FLYING if 0.15 < t < 0.85 else resting

    return [appear(plate).during(0, 0.15), reshape(plate, home), Motion(plate, lift, ease=linear)]


def _drawn(line: Shape) -> Motion:
    line.set_presence(1)
    return draw(line)


def _weighted(line: Shape, chance: float) -> Motion:
    was = line.stroke_width

    def step(t: float) -> None:
        line.stroke_width = was + (1.2 + 7 * chance - was) * t

    return Motion(line, step)


def _in_turn(plans: list[list[Motion]], length: float) -> list[Motion]:
    starts = np.linspace(0, 1 - length, len(plans))
    return [
        m for at, plan in zip(starts, plans, strict=True) for m in during(at, at + length, plan)
    ]


def _flight(count: int) -> float:
    """The share of a play for each of so many flights, so that few are in the air at once."""
    return 1 if count < 2 else 0.55 if count <= 4 else 0.35


def grow_root(tree: Tree, view: View) -> list[Motion]:
    """The rest of the tree is hidden until its turn."""
    set_presence(tree, 0)
    return [*_lifted(tree.root, view.spot(tree.fork.state)), appear(tree.number).during(0.8, 1)]


def grow_actions(tree: Tree) -> list[Motion]:
    plans = [
        [
            _drawn(limb.edge).during(0, 0.7),
            pop(Group(limb.plate, limb.title, limb.score)).during(0.5, 1),
        ]
        for limb in tree.limbs
    ]
    return _in_turn(plans, 0.55)


def grow_outcomes(limbs: list[Limb], view: View, *, named: bool = True) -> list[Motion]:
    """Each outcome's tile is lifted off the state where it lands."""
    plans = []
    for twig in (twig for limb in limbs for twig in limb.twigs):
        state = twig.leaf.state
        plan = [appear(twig.tile)] if state is None else _lifted(twig.tile, view.spot(state))
        for i, line in enumerate([twig.edge, *twig.leads]):
            plan.append(_drawn(line).during(0.2 + 0.2 * i, 0.4 + 0.2 * i))
        plans.append(plan + ([appear(twig.landing).during(0.85, 1)] if named else []))
    return _in_turn(plans, _flight(len(plans)))


def show_policy(tree: Tree) -> list[Motion]:
    plans = [[pop(limb.chance), _weighted(limb.edge, limb.branch.chance)] for limb in tree.limbs]
    return _in_turn(plans, 0.5)


def show_chances(tree: Tree) -> list[Motion]:
    plans = [
        [
            *map(appear, (twig.chance, twig.closing)),
            fade(twig.leads[0], 0),
            recolour(twig.edge, "chance"),
            _weighted(twig.edge, 0.6 * twig.leaf.chance),
        ]
        for twig in tree.twigs
        if twig.chance.wording
    ]
    return _in_turn(plans, 0.4)


def show_rewards(tree: Tree) -> list[Motion]:
    return _in_turn([[appear(t.reward), fade(Group(*t.leads[:2]), 0)] for t in tree.twigs], 0.4)


def show_discounts(tree: Tree) -> list[Motion]:
    return _in_turn([[appear(t.discount), fade(t.leads[2], 0)] for t in tree.twigs], 0.4)


def show_values(limbs: list[Limb], view: View) -> list[Motion]:
    """Each value flies from its state, and takes the place of the outcome's name."""
    plans = [
        [
            fade(twig.landing, 0).during(0.4, 0.7),
            appear(twig.number).during(0.7, 1)
            if twig.leaf.state is None
            else arrive(twig.number, view.spot(twig.leaf.state), 0.2),
        ]
        for limb in limbs
        for twig in limb.twigs
        if twig.number.wording
    ]
    return _in_turn(plans, _flight(len(plans)))


def _before_tile(twig: Twig) -> Point:
    return point(max(twig.box.left, twig.tile.box.left - 0.6), twig.box.y)


def score(limbs: list[Limb]) -> list[Motion]:
    """Each outcome's sum gives way to what it adds, which flies to its action."""
    plans = []
    for limb in limbs:
        place = limb.box.center - point(0, 0.18)
        shares = [
            send(text(twig.leaf.share, SMALL, "value").on(_before_tile(twig)), place, 0)
            for twig in limb.twigs
            if twig.number.wording
        ]
        sums = Group(*(twig.sums for twig in limb.twigs if twig.reward.wording))
        total = relabel(limb.score, text(limb.branch.score, SMALL, "value").on(place))
        plans.append(
            [
                fade(sums, 0.12).during(0, 0.15),
                *during(0.1, 0.9, staggered(shares, 0.6)),
                total.during(0.7, 1),
                fade(sums, 1).during(0.85, 1),
            ]
        )
    return _in_turn(plans, 0.6 if len(plans) > 1 else 1)


def all_at_speed(tree: Tree, view: View) -> Iterator[tuple[list[Motion], float]]:
    """From the root to the scores, a play at a time, each with its length in seconds."""
    yield grow_root(tree, view), 0.8
    yield grow_actions(tree), 1
    yield grow_outcomes(tree.limbs, view, named=False) + show_values(tree.limbs, view), 1.5
    if tree.has_sums:
        yield show_chances(tree) + show_rewards(tree) + show_discounts(tree), 0.8
    yield score(tree.limbs), 1.4


def grow_at_once(tree: Tree, view: View) -> None:
    for motions, _ in all_at_speed(tree, view):
        for motion in sorted(motions, key=lambda motion: motion.window[1]):
            motion.finish()


def weighings(tree: Tree) -> list[Label]:
    """Each score times its chance, written where the outcomes stand."""
    return [
        row(limb.branch.weighing(), SMALL).on(
            point(limb.box.right + 0.05, limb.box.y - 0.18), "left"
        )
        for limb in tree.limbs
    ]


def fold(tree: Tree, shares: Sequence[Label] = ()) -> list[Motion]:
    """The scores that count fly to the root: all that the policy may take, or only the best.

    Given the `weighings`, their results fly instead.
    """
    fork, root = tree.fork, tree.root.box.center
    by_max = fork.policy is None
    counted = [x for x in tree.limbs if (x.branch.is_best if by_max else x.branch.chance > 0)]
    flying = [
        text(limb.branch.share, SMALL, "value").on(bounds(line.part("result")).center)
        for limb, line in zip(tree.limbs, shares, strict=False)
    ] or [limb.score.twin() for limb in counted]
    colour = ramp(tree.colour_scale.levels(np.array(fork.value)))
    return [
        *during(0, 0.85, staggered((send(each, root, 0) for each in flying), 0.5)),
        relabel(tree.number, text(fork.result, SMALL).on(root)).during(0.7, 1),
        Motion(tree.root, lambda t: tree.root.paint(mix("zero", colour, t))).during(0.6, 1),
    ]


def underline(symbol: Mobject, plates: list[Plate]) -> list[Motion]:
    """Ties a symbol to the tiles that it stands for."""
    box = bounds(symbol)
    ends = point(box.left, box.bottom - 0.07), point(box.right, box.bottom - 0.07)
    rims = Shape(
        outlines.joined(plate.points for plate in plates), stroke="value", width=4,
        layer=Layer.MARK + 0.3,
    )  # fmt: skip
    line = Shape(outlines.segments(*ends), stroke="value", width=4)
    return [pulse(symbol, 1.4), draw(line), appear(rims)]


def choose(tree: Tree) -> list[Motion]:
    """An arc across the edges, the books' sign for a max; all but the best fall back."""
    turn = np.linspace(0.95, -0.95, 24)
    center = point(tree.root.box.right - 0.25, tree.root.box.y)
    way = center + 0.62 * np.stack([np.cos(turn), np.sin(turn), 0 * turn], axis=1)
    arc = Shape(outlines.polyline(way), stroke="ink", width=3, layer=Layer.MARK + 0.3)
    word = text("max", SMALL).at(tree.root.box.x, tree.root.box.top + 0.17)
    tree.add(arc, word)
    motions = [draw(arc).during(0, 0.5), appear(word).during(0, 0.5)]
    for limb in tree.limbs:
        if limb.branch.is_best:
            winning = [_weighted(limb.edge, 0.7), recolour(limb.edge, "ink")]
            motions += during(0.4, 1, winning)
        else:
            motions.append(fade(visible(limb), 0.4).during(0.4, 1))
    return motions

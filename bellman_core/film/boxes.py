"""Rectangles of pixels."""

from collections.abc import Iterable

Box = tuple[int, int, int, int]  # left, top, right, bottom; the last two are exclusive

_MAX_APART = 32  # past this many, one large box is less work


def window(box: Box) -> tuple[slice, slice]:
    """The index of `box` in an array of rows."""
    return slice(box[1], box[3]), slice(box[0], box[2])


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def snapped(box: Box, step: int, width: int, height: int) -> Box:
    """`box` grown to multiples of `step`, within a frame of that size."""
    left, top, right, bottom = box
    return (
        left - left % step,
        top - top % step,
        min(right + -right % step, width),
        min(bottom + -bottom % step, height),
    )


def overlapping(box: Box, others: Iterable[Box]) -> list[Box]:
    left, top, right, bottom = box
    return [b for b in others if b[0] < right and left < b[2] and b[1] < bottom and top < b[3]]


def merged(boxes: Iterable[Box]) -> list[Box]:
    """A few boxes that do not overlap and cover all of `boxes`."""
    distinct = sorted(set(boxes))
    apart: list[Box] = []
    for box in distinct:
        while met := overlapping(box, apart):
            apart = [other for other in apart if other not in met]
            box = around([box, *met])
        apart.append(box)
        if len(apart) > _MAX_APART:
            return [around(distinct)]
    return apart

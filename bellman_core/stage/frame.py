"""The frame's regions and drawing order, in Manim units: 14.2 wide, 8 high, y up."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from bellman_core.problems.mdp import Floats

Point = Floats


def point(x: float, y: float) -> Point:
    return np.array([x, y, 0.0])


class Layer(IntEnum):
    """What is drawn over what, whatever the order in which things were added."""

    SCENERY = 0
    TILE = 1
    MARK = 2
    TEXT = 3
    FLYING = 4


@dataclass(frozen=True)
class Box:
    left: float
    bottom: float
    right: float
    top: float

    @staticmethod
    def around(center: Point, width: float, height: float) -> "Box":
        x, y = float(center[0]), float(center[1])
        return Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @staticmethod
    def of(points: Floats) -> "Box":
        low, high = points.min(axis=0), points.max(axis=0)
        return Box(float(low[0]), float(low[1]), float(high[0]), float(high[1]))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.bottom + self.top) / 2

    @property
    def center(self) -> Point:
        return point(self.x, self.y)

    def grown(self, across: float, up: float | None = None) -> "Box":
        """Larger on every side; smaller, for negative amounts."""
        up = across if up is None else up
        return Box(self.left - across, self.bottom - up, self.right + across, self.top + up)

    def trimmed(
        self, left: float = 0, bottom: float = 0, right: float = 0, top: float = 0
    ) -> "Box":
        return Box(self.left + left, self.bottom + bottom, self.right - right, self.top - top)

    def cut_top(self, height: float, gap: float = 0) -> tuple["Box", "Box"]:
        """A strip off the top, and the rest."""
        return self.trimmed(bottom=self.height - height), self.trimmed(top=height + gap)

    def cut_left(self, width: float, gap: float = 0) -> tuple["Box", "Box"]:
        """A strip off the left, and the rest."""
        return self.trimmed(right=self.width - width), self.trimmed(left=width + gap)

    def columns(self, count: int, gap: float = 0) -> list["Box"]:
        pitch = (self.width + gap) / count
        return [self.trimmed(left=i * pitch).cut_left(pitch - gap)[0] for i in range(count)]

    def rows(self, count: int, gap: float = 0) -> list["Box"]:
        pitch = (self.height + gap) / count
        return [self.trimmed(top=i * pitch).cut_top(pitch - gap)[0] for i in range(count)]

    def overlaps(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.bottom < other.top and other.bottom < self.top

    def holds(self, other: "Box") -> bool:
        across = self.left <= other.left and other.right <= self.right
        return across and self.bottom <= other.bottom and other.top <= self.top

    def covers(self, points: Floats) -> np.typing.NDArray[np.bool_]:
        x, y = points[..., 0], points[..., 1]
        return (self.left < x) & (x < self.right) & (self.bottom < y) & (y < self.top)


FRAME = Box(-64 / 9, -4, 64 / 9, 4)
SAFE = FRAME.grown(-0.04 * FRAME.width, -0.04 * FRAME.height)
CONTENT = Box(-6.5, -2.58, 6.5, 2.92)
"""Between the heading and the caption: all that a scene draws goes here."""

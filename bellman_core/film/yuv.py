"""RGBA to BT.709 YUV, a rectangle at a time."""

from collections.abc import Iterable
from functools import lru_cache

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, Interpolation, VideoReformatter
from numpy.typing import NDArray

from bellman_core.film.boxes import Box, merged, snapped, window

_STEP = 64  # few sizes of rectangle, since a converter is slow to set up for a new one


class YuvFrame:
    """A lasting yuv420p frame in limited range."""

    def __init__(self, width: int, height: int) -> None:
        self.size = width, height
        self._all = np.zeros((height * 3 // 2, width), np.uint8)
        chroma = self._all[height:].reshape(2, height // 2, width // 2)
        self._planes = self._all[:height], chroma[0], chroma[1]
        self._converter = lru_cache(maxsize=64)(lambda shape: VideoReformatter())

    def update(self, pixels: NDArray[np.uint8], damage: Iterable[Box]) -> None:
        for box in merged(snapped(each, _STEP, *self.size) for each in damage):
            part = pixels[window(box)]
            converted = self._converter(part.shape).reformat(
                av.VideoFrame.from_numpy_buffer(part, "rgba"),
                format="yuv420p",
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
                interpolation=Interpolation.AREA,  # reads nothing outside a 2x2 block
                threads=1,
            )
            half = box[0] // 2, box[1] // 2, box[2] // 2, box[3] // 2
            for ours, plane, at in zip(
                self._planes, converted.planes, (box, half, half), strict=True
            ):
                rows = np.frombuffer(memoryview(plane), np.uint8).reshape(-1, plane.line_size)
                ours[window(at)] = rows[: plane.height, : plane.width]

    def copy(self) -> av.VideoFrame:
        return av.VideoFrame.from_numpy_buffer(self._all.copy(), "yuv420p")

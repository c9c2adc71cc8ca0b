"""Frames as small paletted patches over what is already shown, for GIF and WebP.

Every patch has a palette of its own, so nothing is dithered and a ramp of colours has no bands.
Flat colours are exact. The soft edges of letters and lines cost most of the bytes and are hardly
seen, so they may be off by a tolerance: a wide one in motion, a narrow one once the picture rests.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bellman_core.film.boxes import Box, merged, window

Colours = NDArray[np.uint32]  # RGBA pixels, each as one number
Bytes = NDArray[np.uint8]

CLEAR = 0  # the index that leaves a pixel as it was
_MAX_COLOURS = 255
_MAX_DISTINCT = 20_000  # more is a photograph
_SMOOTH_STEP = 3  # between neighbours, where a wrong colour would show as a band
_SMOOTH_TOLERANCE = 1


@dataclass(frozen=True)
class Tolerance:
    """How far an edge pixel may be off, in levels of its worst channel."""

    moving: int = 36
    resting: int = 8


@dataclass(frozen=True)
class Patch:
    left: int  # both even, as WebP needs
    top: int
    indices: Bytes
    palette: Bytes  # rows of RGB; row CLEAR is unused


def _channels(colours: Colours) -> Bytes:
    return colours.view(np.uint8).reshape(-1, 4)


def _distance(first: Bytes, second: Bytes) -> Bytes:
    apart = np.maximum(first, second) - np.minimum(first, second)
    return np.asarray(np.maximum(np.maximum(apart[..., 0], apart[..., 1]), apart[..., 2]))


class Patcher:
    def __init__(self, width: int, height: int, tolerance: Tolerance) -> None:
        self._tolerance = tolerance
        self._shown: Colours = np.zeros((height, width), np.uint32)
        self._rough: list[Box] = []  # drawn in motion, and to be made good at the next rest
        self._is_blank = True

    def patch(self, pixels: Bytes, damage: list[Box], resting: bool) -> Patch | None:
        """What brings the shown picture near enough to `pixels`; None if it already is."""
        self._rough = merged([*self._rough, *damage])
        if resting:
            damage, self._rough = self._rough, []
        frame = pixels.view(np.uint32)[..., 0]
        places = np.concatenate(
            [np.empty(0, np.intp), *(self._differing(frame, b) for b in damage)]
        )
        if not len(places):
            return None
        wanted, shown = frame.ravel()[places], self._shown.ravel()[places]
        colours, which, counts = np.unique(wanted, return_inverse=True, return_counts=True)
        edge = self._tolerance.resting if resting else self._tolerance.moving
        allowed = np.full(len(colours), edge, np.uint8)
        allowed[which[_is_smooth(frame, places)]] = _SMOOTH_TOLERANCE
        if not self._is_blank:
            # At rest a flat area is exact: even a faint ghost on it would be seen.
            slack = np.where(allowed == _SMOOTH_TOLERANCE, 0 if resting else allowed, allowed)
            stale = _distance(_channels(wanted), _channels(shown)) > slack[which]
            places, which = places[stale], which[stale]
            counts = np.bincount(which, minlength=len(colours))
        self._is_blank = False
        if not len(places):
            return None
        used = np.flatnonzero(counts)
        palette, nearest = _palette(colours[used], counts[used], allowed[used])
        index = np.zeros(len(colours), np.uint8)
        index[used] = nearest + 1
        palette = np.concatenate([np.zeros(1, np.uint32), palette])
        self._shown.ravel()[places] = palette[index[which]]

        rows, columns = np.divmod(places, frame.shape[1])
        left, top = int(columns.min()) & ~1, int(rows.min()) & ~1
        indices = np.full((rows.max() + 1 - top, columns.max() + 1 - left), CLEAR, np.uint8)
        indices[rows - top, columns - left] = index[which]
        return Patch(left, top, indices, _channels(palette)[:, :3])

    def _differing(self, frame: Colours, box: Box) -> NDArray[np.intp]:
        differs = np.flatnonzero(frame[window(box)] != self._shown[window(box)])
        rows, columns = np.divmod(differs, box[2] - box[0])
        return np.ravel_multi_index((rows + box[1], columns + box[0]), frame.shape)


def _is_smooth(frame: Colours, places: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Which of these pixels are much like their four neighbours."""
    everything, width = frame.ravel(), frame.shape[1]
    own = _channels(everything[places])
    smooth = np.ones(len(places), bool)
    for step in (-1, 1, -width, width):
        beside = _channels(everything.take(places + step, mode="clip"))
        smooth &= _distance(own, beside) <= _SMOOTH_STEP
    return smooth


def _palette(
    colours: Colours, counts: NDArray[np.intp], allowed: Bytes
) -> tuple[Colours, NDArray[np.intp]]:
    """Few of `colours`, such that each is `allowed` from one; and the nearest one to each."""
    if len(colours) <= _MAX_DISTINCT:
        order = np.lexsort((-counts, allowed))  # smooth colours first, the commonest first
        channels = _channels(colours[order])[:, :3].T.astype(np.int16, order="C")
        limit = allowed[order].astype(np.int16)
        limit[(limit == _SMOOTH_TOLERANCE) & (counts[order] * _MAX_COLOURS > counts.sum())] = 0
        error, nearest = np.full(len(order), 256, np.int16), np.zeros(len(order), np.intp)
        chosen: list[int] = []
        while len(chosen) < _MAX_COLOURS:
            pick = int(np.argmax(error > limit))
            if error[pick] <= limit[pick]:
                return colours[order[chosen]], nearest[np.argsort(order)]
            distance = np.abs(channels - channels[:, pick, None]).max(axis=0)
            nearest[distance < error] = len(chosen)
            np.minimum(error, distance, out=error)
            chosen.append(pick)
    strip = Image.fromarray(_channels(colours)[None]).convert("RGB")
    reduced = strip.quantize(_MAX_COLOURS, Image.Quantize.FASTOCTREE)
    table = np.array(reduced.getpalette("RGBA"), np.uint8).view(np.uint32)
    return table[:_MAX_COLOURS], np.asarray(reduced)[0].astype(np.intp)

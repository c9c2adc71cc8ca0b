"""GIF and animated WebP, written a patch at a time, and fitted to a size on request."""

import io
import struct
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, ClassVar

import numpy as np
from PIL import Image

from bellman_core.errors import BellmanError
from bellman_core.film.canvas import Canvas
from bellman_core.film.patches import CLEAR, Patch, Patcher, Tolerance
from bellman_core.film.renderer import Screen, run
from bellman_core.film.shot import Picture, Shot
from bellman_core.film.timeline import Timeline

_NOTHING = Patch(0, 0, np.full((1, 1), CLEAR, np.uint8), np.zeros((1, 3), np.uint8))
_LONGEST_DELAY = 65_535
_ROUGH = Tolerance(moving=56, resting=14)
_SMALLER = ((800, 25), (800, 16), (720, 12), (640, 10), (560, 8), (480, 6))  # width and rate


class _Loop(Screen):
    """A patch is written when the next arrives, so that a hold is one long frame."""

    ticks_per_second: ClassVar[int]

    def __init__(self, file: BinaryIO, picture: Picture, tolerance: Tolerance) -> None:
        self.file, self.picture = file, picture
        self._patcher = Patcher(picture.width, picture.height, tolerance)
        self._waiting: Patch | None = None
        self._frames = self._ticks = 0
        self.begin()

    def wanted(self, frames: range) -> range:
        return frames

    def show(self, canvas: Canvas, count: int, opens_beat: bool) -> None:
        damage = canvas.paint()
        if patch := self._patcher.patch(canvas.pixels, damage, count > 1 or not damage):
            self.flush()
            self._waiting = patch
        self._frames += count

    def flush(self) -> None:
        # Delays are rounded on the running total, so that the errors do not add up.
        due = round(self._frames * self.ticks_per_second / self.picture.fps)
        while self._waiting and self._ticks < due:
            delay = min(due - self._ticks, _LONGEST_DELAY)
            self.write(self._waiting, delay)
            self._waiting, self._ticks = _NOTHING, self._ticks + delay

    @abstractmethod
    def begin(self) -> None: ...

    @abstractmethod
    def write(self, patch: Patch, delay: int) -> None: ...

    @abstractmethod
    def end(self) -> None: ...


class _Gif(_Loop):
    ticks_per_second = 100

    def begin(self) -> None:
        screen = struct.pack("<HHBBB", self.picture.width, self.picture.height, 0x70, 0, 0)
        self.file.write(b"GIF89a" + screen + b"!\xff\x0bNETSCAPE2.0\x03\x01\0\0\0")  # loop for ever

    def write(self, patch: Patch, delay: int) -> None:
        bits = max((len(patch.palette) - 1).bit_length(), 2)
        height, width = patch.indices.shape
        keep_previous, is_transparent = 1 << 2, self._ticks > 0
        self.file.writelines(
            [
                struct.pack(
                    "<3sBHBB", b"!\xf9\x04", keep_previous | is_transparent, delay, CLEAR, 0
                ),
                struct.pack("<c4HB", b",", patch.left, patch.top, width, height, 0x80 | bits - 1),
                patch.palette.tobytes().ljust(3 << bits, b"\0"),
                bytes([bits]),
                Image.fromarray(patch.indices).tobytes("gif", "L", bits),
                b"\0",
            ]
        )

    def end(self) -> None:
        self.file.write(b";")


def _chunk(name: bytes, data: bytes) -> bytes:
    return name + len(data).to_bytes(4, "little") + data + b"\0" * (len(data) % 2)


def _triples(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)


class _WebP(_Loop):
    ticks_per_second = 1000

    def begin(self) -> None:
        animated, size = b"\x02\0\0\0", _triples(self.picture.width - 1, self.picture.height - 1)
        looping = _chunk(b"ANIM", b"\0\0\0\xff\0\0")
        self.file.write(b"RIFF\0\0\0\0WEBP" + _chunk(b"VP8X", animated + size) + looping)

    def write(self, patch: Patch, delay: int) -> None:
        image = Image.fromarray(patch.indices)
        image.putpalette(patch.palette.tobytes())
        image.info["transparency"] = CLEAR
        still = io.BytesIO()
        image.convert("RGBA").save(still, "WEBP", lossless=True, quality=25, method=1)
        place = _triples(patch.left // 2, patch.top // 2, image.width - 1, image.height - 1, delay)
        blend_and_keep, picture_chunk = b"\0", still.getvalue()[12:]
        self.file.write(_chunk(b"ANMF", place + blend_and_keep + picture_chunk))

    def end(self) -> None:
        length = self.file.tell() - 8
        self.file.seek(4)
        self.file.write(length.to_bytes(4, "little"))


def _attempts(shot: Shot) -> Iterator[tuple[Picture, Tolerance]]:
    """From the best picture down to the least whose numbers can still be read."""
    asked, (may_narrow, may_slow) = shot.picture, shot.may_shrink
    yield asked, Tolerance()
    pictures = [asked]
    for width, fps in _SMALLER:
        picture = asked.at_width(width) if may_narrow and width < asked.width else asked
        pictures.append(replace(picture, fps=min(fps, asked.fps)) if may_slow else picture)
    yield from ((picture, _ROUGH) for picture in dict.fromkeys(pictures))


def _write(shot: Shot, path: Path, kind: type[_Loop]) -> Timeline:
    for picture, tolerance in _attempts(shot):
        with path.open("wb") as file:
            loop = kind(file, picture, tolerance)
            timeline = run(replace(shot, picture=picture), loop)
            loop.flush()
            loop.end()
        size = path.stat().st_size
        if shot.max_bytes is None or size <= shot.max_bytes:
            return timeline
    raise BellmanError(
        f"--max-size: the smallest that this gets is {-(-size // 1000)}KB "
        f"({picture.width}x{picture.height}, {picture.fps} fps); shorten it with --from and --to"
    )


def write_gif(shot: Shot, path: Path) -> Timeline:
    return _write(shot, path, _Gif)


def write_webp(shot: Shot, path: Path) -> Timeline:
    return _write(shot, path, _WebP)

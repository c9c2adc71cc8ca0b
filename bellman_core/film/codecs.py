"""H.264 and VP9 at a constant frame rate, where a held frame never passes through the encoder.

An encoder takes nearly as long over an unchanged frame as over a moving one. Both formats have a
tiny packet that means "the last picture again", so those are put straight into the stream.
"""

import os
from abc import ABC, abstractmethod
from fractions import Fraction
from typing import ClassVar

import av
import numpy as np
from av.video.codeccontext import VideoCodecContext
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc

from bellman_core.film.shot import Picture

_START_CODE = b"\0\0\1"


class Codec(ABC):
    container: ClassVar[str]
    container_options: ClassVar[dict[str, str]]
    encoder: ClassVar[str]
    options: ClassVar[dict[str, str]]
    audio_encoder: ClassVar[str]

    def __init__(self, picture: Picture) -> None:
        self.picture = picture

    def configure(self, context: VideoCodecContext) -> None:
        context.width, context.height = self.picture.width, self.picture.height
        context.framerate = Fraction(self.picture.fps)
        context.time_base = 1 / context.framerate
        context.pix_fmt = "yuv420p"
        context.colorspace, context.color_range = Colorspace.ITU709, ColorRange.MPEG
        context.color_primaries, context.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
        context.thread_type = "FRAME"
        context.thread_count = min(os.cpu_count() or 1, 4)
        context.options = dict(self.options)

    def encoded(self, packet: bytes, key: bool) -> bytes:
        """The encoder's next packet, made to follow the repeats before it."""
        return packet

    @abstractmethod
    def repeat(self) -> bytes:
        """A packet that shows the last picture again."""


class H264(Codec):
    """With one reference and no B-frames, a P-frame of skipped blocks is an exact copy.

    Such a frame is the same bits whatever the picture, but for the 4-bit frame_num in its slice
    header (H.264, 7.3.3). One is taken from a flat clip, and every P-frame is numbered afresh.
    """

    container = "mp4"
    container_options: ClassVar = {"movflags": "+faststart"}
    encoder = "libx264"
    options: ClassVar = {
        "preset": "veryfast",
        "forced-idr": "1",
        "x264-params": "me=dia:subme=1:ipratio=2:ref=1:bframes=0:weightp=0:scenecut=0:keyint=600",
    }
    audio_encoder = "aac"

    def __init__(self, picture: Picture) -> None:
        super().__init__(picture)
        self._number = 0
        self._skip: bytes | None = None

    def configure(self, context: VideoCodecContext) -> None:
        super().configure(context)
        # A constant quantiser needs no look-ahead. Many large frames can bear a coarser one.
        rows = self.picture.height * self.picture.fps
        context.options["qp"] = "28" if rows > 1080 * 30 else "25" if rows >= 720 * 30 else "22"

    def encoded(self, packet: bytes, key: bool) -> bytes:
        self._number = 0 if key else (self._number + 1) % 16
        if key:
            return packet
        at = packet.index(_START_CODE) + len(_START_CODE)
        # A reference slice; first_mb_in_slice 0, slice_type P, parameter set 0; then frame_num.
        if packet[at] != 0x41 or packet[at + 1] >> 1 != 0b1_00110_1:
            raise RuntimeError("x264 wrote a slice header of an unexpected kind")
        header = int.from_bytes(packet[at + 1 : at + 3]) & ~(0b1111 << 5) | self._number << 5
        return packet[: at + 1] + header.to_bytes(2) + packet[at + 3 :]

    def repeat(self) -> bytes:
        if self._skip is None:
            context = av.CodecContext.create("libx264", "w")
            self.configure(context)
            grey = np.full((self.picture.height * 3 // 2, self.picture.width), 128, np.uint8)
            frames = [av.VideoFrame.from_numpy_buffer(grey, "yuv420p") for _ in range(2)]
            packets = [packet for frame in (*frames, None) for packet in context.encode(frame)]
            self._skip = bytes(packets[1])
        return self.encoded(self._skip, key=False)


class VP9(Codec):
    container = "webm"
    container_options: ClassVar = {}
    encoder = "libvpx-vp9"
    options: ClassVar = {
        "deadline": "realtime",
        "cpu-used": "8",
        "row-mt": "1",
        "lag-in-frames": "0",
        "crf": "20",
        "qmax": "24",
        "b": "0",
        "g": "600",
        # No frame leans on the motion vectors of the one before, which a repeat would displace.
        "error-resilient": "default",
    }
    audio_encoder = "libopus"

    def repeat(self) -> bytes:
        return bytes([0b10_00_1_000])  # frame marker, profile 0, show_existing_frame, slot 0

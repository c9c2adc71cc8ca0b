"""MP4 and WebM: one encoder for the whole film, in a thread."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import av
from av.container import OutputContainer
from av.video.frame import PictureType

from bellman_core.film.audio import add_audio
from bellman_core.film.canvas import Canvas
from bellman_core.film.codecs import H264, VP9, Codec
from bellman_core.film.renderer import Screen, run
from bellman_core.film.shot import Shot
from bellman_core.film.timeline import Timeline
from bellman_core.film.yuv import YuvFrame

_QUEUED_BYTES = 50_000_000
_LONG_HOLD = 0.75  # seconds


class Track:
    """A video stream. Frames come with their place in the film; repeats fill the gaps."""

    def __init__(self, container: OutputContainer, codec: Codec) -> None:
        self._container, self._codec = container, codec
        stream = container.add_stream(codec.encoder, rate=codec.picture.fps)
        assert isinstance(stream, av.VideoStream)
        codec.configure(stream.codec_context)
        self._stream = stream
        self._tick = Fraction(1, codec.picture.fps)
        self._written = 0

    def add(self, frame: av.VideoFrame | None) -> None:
        for packet in self._stream.encode(frame):
            assert packet.pts is not None and packet.time_base is not None
            self._repeat_until(round(packet.pts * packet.time_base / self._tick))
            self._write(self._codec.encoded(bytes(packet), packet.is_keyframe), packet.is_keyframe)

    def finish(self, frames: int) -> None:
        self.add(None)
        self._repeat_until(frames)

    def _repeat_until(self, index: int) -> None:
        while self._written < index:
            self._write(self._codec.repeat(), key=False)

    def _write(self, data: bytes, key: bool) -> None:
        packet = av.Packet(len(data))  # FFmpeg's own memory, with the padding that it reads into
        packet.update(data)
        packet.stream, packet.time_base = self._stream, self._tick
        packet.pts = packet.dts = self._written
        packet.duration, packet.is_keyframe = 1, key
        self._container.mux(packet)
        self._written += 1


class _VideoScreen(Screen):
    def __init__(self, track: Track, encoder: ThreadPoolExecutor, shot: Shot) -> None:
        picture, self._cuttable = shot.picture, shot.cuttable
        width, height = picture.width, picture.height
        self._track, self._encoder = track, encoder
        self._yuv = YuvFrame(width, height)
        self._queue: deque[Future[None]] = deque()
        self._room = _QUEUED_BYTES // (width * height * 3 // 2)
        self._frames = 0
        self._long_hold = max(_LONG_HOLD * picture.fps, 2)
        self._is_clean = False

    def wanted(self, frames: range) -> range:
        return frames

    def show(self, canvas: Canvas, count: int, opens_beat: bool) -> None:
        damage = canvas.paint()
        # Motion leaves faint ghosts, which a long hold would let the eye find: it starts afresh.
        is_key = count >= self._long_hold and bool(damage or not self._is_clean)
        is_key |= opens_beat and self._cuttable
        if damage or is_key:
            self._is_clean = is_key
            self._yuv.update(canvas.pixels, damage)
            frame = self._yuv.copy()
            frame.pts = self._frames
            frame.pict_type = PictureType.I if is_key else PictureType.NONE
            self._queue.append(self._encoder.submit(self._track.add, frame))
            while self._queue and (self._queue[0].done() or len(self._queue) > self._room):
                self._queue.popleft().result()
        self._frames += count

    def finish(self) -> None:
        for job in self._queue:
            job.result()
        self._track.finish(self._frames)


def _write(shot: Shot, path: Path, codec: Codec) -> Timeline:
    with (
        av.open(path.absolute(), "w", codec.container, codec.container_options) as container,
        ThreadPoolExecutor(max_workers=1) as encoder,
    ):
        track = Track(container, codec)
        screen = _VideoScreen(track, encoder, shot)
        timeline = run(shot, screen)
        screen.finish()
    if timeline.sounds:
        add_audio(path, timeline.sounds, type(codec))
    return timeline


def write_mp4(shot: Shot, path: Path) -> Timeline:
    return _write(shot, path, H264(shot.picture))


def write_webm(shot: Shot, path: Path) -> Timeline:
    return _write(shot, path, VP9(shot.picture))

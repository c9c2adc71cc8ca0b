"""Reels rehearsed and drawn in parallel, or taken from the cache."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bellman_core.film.cache import Cache
from bellman_core.film.joining import Clip
from bellman_core.lectures.crew import Crew, Task
from bellman_core.lectures.fingerprints import users_files
from bellman_core.lectures.outline import Outline, blaming
from bellman_core.lectures.reels import Notes, Reel, draw_reel, rehearse_reel

Progress = Callable[[str, float], None]  # what is being done, and the share of it that is finished


@dataclass(frozen=True)
class _Order:
    """Work whose results, a file for each suffix, are cached under `key`."""

    reel: Reel
    key: tuple[str, ...]
    task: Callable[..., None]  # given the first file's path, then a report
    frames: int = 1


@dataclass(frozen=True)
class Workshop:
    outline: Outline
    crew: Crew
    cache: Cache
    scratch: Path
    progress: Progress

    def rehearse(self, reels: Sequence[Reel]) -> list[Notes]:
        orders = []
        for reel in reels:
            rewritten = {} if reel.is_card else reel.job.production.direction.rewritten
            key = ("rehearsal", *reel.key, repr(sorted(rewritten.items())))
            orders.append(_Order(reel, key, partial(rehearse_reel, reel.job)))
        return [Notes.load(file) for (file,) in self._fill("Checking", orders, [".json"])]

    def draw(
        self, reels: Sequence[Reel], notes: Sequence[Notes], lengths: Sequence[Mapping[str, float]]
    ) -> list[Clip]:
        orders = []
        for reel, (timeline, lines), least in zip(reels, notes, lengths, strict=True):
            # The captions as shown, not as written: a script that changes none draws nothing anew.
            shown = repr([line.caption for line in lines])
            key = ("film", *reel.key, shown, repr(least))
            orders.append(_Order(reel, key, partial(draw_reel, reel.job, least), timeline.frames))
        drawn = self._fill("Drawing", orders, [".mp4", ".json"])
        return [Clip(video, Notes.load(file).timeline) for video, file in drawn]

    def _fill(self, doing: str, orders: Sequence[_Order], suffixes: list[str]) -> list[list[Path]]:
        files: dict[tuple[str, ...], list[Path]] = {}
        for order in orders:
            found = [path for suffix in suffixes if (path := self.cache.find(order.key, suffix))]
            if len(found) == len(suffixes):
                files[order.key] = found
        # The longest first, so that the workers finish together.
        missing = {order.key: order for order in orders if order.key not in files}
        due = sorted(missing.values(), key=lambda order: -order.frames)
        drafts = [self.scratch / f"{doing}-{index}{suffixes[0]}" for index in range(len(due))]
        tasks: list[Task] = [partial(o.task, draft) for o, draft in zip(due, drafts, strict=True)]
        done = [0] * len(due)

        def advance(index: int, frames: int) -> None:
            done[index] = min(frames, due[index].frames)
            self.progress(doing, sum(done) / sum(order.frames for order in due))

        for index, failure in self.crew.run(tasks, advance):
            order = due[index]
            if failure:
                with blaming(self.outline.place(order.reel.chapter)):
                    raise failure
            files[order.key] = self._keep(order, [drafts[index].with_suffix(s) for s in suffixes])
            advance(index, order.frames)
        return [files[order.key] for order in orders]

    def _keep(self, order: _Order, made: list[Path]) -> list[Path]:
        if not set(users_files(order.reel.files, self.outline.folder)) <= set(order.key):
            return made  # a file was edited meanwhile, so the key may not describe this work
        return [self.cache.fetch(order.key, f.suffix, partial(shutil.move, f)) for f in made]

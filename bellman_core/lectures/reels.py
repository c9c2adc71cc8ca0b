"""A lecture's reels: each card and each scene, which is rehearsed, drawn and cached on its own."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from bellman_core.explain.captions import Line
from bellman_core.explain.direction import Direction
from bellman_core.film.shot import Shot
from bellman_core.film.timeline import Beat, Sound, Timeline
from bellman_core.lectures.crew import Report
from bellman_core.lectures.fingerprints import our_code, users_files
from bellman_core.lectures.outline import Chapter, Outline
from bellman_core.render_options import checked
from bellman_core.rendering import Job

if TYPE_CHECKING:
    from manim import Scene

_NOT_IN_THE_SCENE = ("card", "intro")


@dataclass(frozen=True)
class Card:
    direction: Direction
    title: str
    intro: tuple[str, ...]
    number: int
    count: int

    def __call__(self) -> "Scene":
        from bellman_core.lectures.card import ChapterCard

        return ChapterCard(self.direction, self.title, self.intro, self.number, self.count)


@dataclass(frozen=True)
class Reel:
    chapter: Chapter
    job: Job
    key: tuple[str, ...]  # all that its pictures depend on, but for reworded captions and speech
    files: tuple[Path, ...] = ()  # the user's own

    @property
    def is_card(self) -> bool:
        return isinstance(self.job.shot.scene, Card)


def reels_of(outline: Outline) -> list[Reel]:
    reels = []
    for chapter in outline.chapters:
        job, told = chapter.job, chapter.job.production.direction
        manner = Direction(theme=told.theme, speed=told.speed, captions=told.captions)
        key: tuple[str, ...] = (our_code(), repr(outline.picture), repr(manner))
        if chapter.has_card:
            headed = replace(manner, title=outline.title)
            card = Card(headed, chapter.title, chapter.intro, chapter.number, len(outline.chapters))
            shot = Shot(card, outline.picture)
            reels.append(Reel(chapter, replace(job, shot=shot), (*key, repr(card))))
        options = {k: v for k, v in chapter.written.items() if k not in _NOT_IN_THE_SCENE}
        options.pop("skip", None)
        named = job.inputs[1:] if job.production.is_built_in else job.inputs
        files = tuple(outline.folder / file for file in named)
        contents = users_files(files, outline.folder)
        key += (repr(checked(options)), repr(sorted(told.skip)), *contents)
        reels.append(Reel(chapter, job, key, files))
    return reels


class Notes(NamedTuple):
    """What running a scene tells. It is cached as JSON, since a cache is no place for pickles."""

    timeline: Timeline
    lines: tuple[Line, ...] = ()  # none for a plain Manim scene

    def save(self, path: Path) -> None:
        notes = {"timeline": asdict(self.timeline), "lines": [asdict(line) for line in self.lines]}
        path.write_text(json.dumps(notes, default=lambda sound: str(sound.absolute())))

    @staticmethod
    def load(path: Path) -> "Notes":
        notes = json.loads(path.read_text())
        timeline = notes["timeline"]
        timeline["beats"] = tuple(Beat(**beat) for beat in timeline["beats"])
        timeline["sounds"] = tuple(
            Sound(**sound | {"path": Path(sound["path"])}) for sound in timeline["sounds"]
        )
        return Notes(Timeline(**timeline), tuple(Line(**line) for line in notes["lines"]))


def rehearse_reel(job: Job, notes: Path, report: Report) -> None:
    """A worker's task. Whatever is wrong with a chapter is raised here, before any drawing."""
    from bellman_core.film.renderer import rehearse

    made: list[Any] = []

    def scene() -> "Scene":
        made.append(job.shot.scene())
        return made[0]  # type: ignore[no-any-return]

    with replace(job, output=notes).drafting() as draft:
        timeline = rehearse(replace(job.shot, scene=scene))
        lines = getattr(getattr(made[0], "script", None), "lines", ())
        Notes(timeline, tuple(lines)).save(draft)


def draw_reel(job: Job, lengths: Mapping[str, float], video: Path, report: Report) -> None:
    """A worker's task: `video`, and its notes beside it. Beats last at least `lengths`."""
    from bellman_core.film.video import write_mp4

    def progress(frames: int) -> None:
        if frames % 15 == 0:
            report(frames)

    shot = replace(job.shot, min_seconds=lambda beat: lengths.get(beat.name, 0), progress=progress)
    with replace(job, output=video).drafting() as draft:
        Notes(write_mp4(shot, draft)).save(video.with_suffix(".json"))

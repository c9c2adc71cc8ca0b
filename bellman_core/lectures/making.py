"""From a checked outline to finished files."""

import contextlib
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from bellman_core.errors import BadInput
from bellman_core.explain.captions import two_lines
from bellman_core.film import subtitles
from bellman_core.film.cache import Cache
from bellman_core.film.finishing import finish
from bellman_core.film.formats import Format
from bellman_core.film.joining import Clip, end_to_end
from bellman_core.film.narration import voice
from bellman_core.film.output import replacing
from bellman_core.film.programme import Chapter, Programme
from bellman_core.film.timeline import Timeline
from bellman_core.lectures.crew import Crew
from bellman_core.lectures.outline import Outline, blaming
from bellman_core.lectures.reels import Notes, Reel, reels_of
from bellman_core.lectures.script import script_of
from bellman_core.lectures.workshop import Progress, Workshop

MAX_MINUTES = 180

_SIDE_FILES = (".srt", ".vtt", ".transcript.txt")


@contextlib.contextmanager
def _workshop(
    outline: Outline, scratch: Path, use_cache: bool, progress: Progress
) -> Iterator[Workshop]:
    with Crew(outline.folder, scratch) as crew:
        yield Workshop(outline, crew, Cache(None if use_cache else scratch), scratch, progress)


def write_script(outline: Outline, use_cache: bool, progress: Progress) -> str:
    with (
        tempfile.TemporaryDirectory(prefix="bellman-") as scratch,
        _workshop(outline, Path(scratch), use_cache, progress) as workshop,
    ):
        notes = workshop.rehearse([reel for reel in reels_of(outline) if not reel.is_card])
    return script_of(outline, [each.lines for each in notes])


def write_lecture(
    outline: Outline,
    output: Path,
    chosen: Format,
    speaker: str | Path | None,
    use_cache: bool,
    progress: Progress,
) -> Timeline:
    """Nothing is replaced until everything has been made."""
    document = chosen.kind == "document"
    if document:
        chosen.load_writer()  # a missing extra is reported before any drawing
    side_files = [] if document else [output.with_suffix(suffix) for suffix in _SIDE_FILES]
    with contextlib.ExitStack() as finishing:
        draft, *side_drafts = [
            finishing.enter_context(replacing(path, outline.inputs))
            for path in (output, *side_files)
        ]
        scratch = Path(tempfile.mkdtemp(dir=draft.parent))
        narrator = None if speaker is None else voice.Narrator(speaker)
        reels = reels_of(outline)
        with _workshop(outline, scratch, use_cache, progress) as workshop:
            clips = _clips(reels, workshop, narrator)

        progress("Joining", 0)
        programme = _programme(outline, reels, clips, draft)
        in_picture = any(reel.job.production.direction.captions for reel in reels)
        cues = finish(clips, programme, chosen, two_lines, show_cues=not in_picture)
        texts = (
            subtitles.as_srt(cues),
            subtitles.as_webvtt(cues),
            subtitles.as_transcript(programme),
        )
        for path, text in zip(side_drafts, texts, strict=False):
            path.write_text(text, encoding="utf-8")
    return programme.timeline


def _clips(
    reels: Sequence[Reel], workshop: Workshop, narrator: voice.Narrator | None
) -> list[Clip]:
    notes = workshop.rehearse(reels)
    if sum(each.timeline.seconds for each in notes) > 60 * MAX_MINUTES:
        raise BadInput(
            f"{workshop.outline.path}: the lecture would last over {MAX_MINUTES} minutes, the limit"
        )
    if narrator is None:
        return workshop.draw(reels, notes, [{}] * len(reels))
    clips = workshop.draw(reels, notes, _speech_lengths(reels, notes, workshop, narrator))
    heard = []
    for reel, (video, timeline) in zip(reels, clips, strict=True):
        speech = voice.sounds(timeline, narrator, reel.chapter.number)
        heard.append(Clip(video, replace(timeline, sounds=(*timeline.sounds, *speech))))
    return heard


def _speech_lengths(
    reels: Sequence[Reel], notes: Sequence[Notes], workshop: Workshop, narrator: voice.Narrator
) -> list[dict[str, float]]:
    """For each reel, the seconds that each spoken beat needs. The voice is loaded only here."""
    for chapter in workshop.outline.chapters:
        own = (each for reel, each in zip(reels, notes, strict=True) if reel.chapter is chapter)
        with blaming(workshop.outline.place(chapter)):
            narrator.check([beat for each in own for beat in each.timeline.beats], chapter.number)
    lengths: list[dict[str, float]] = []
    for reel, each in zip(reels, notes, strict=True):
        workshop.progress("Speaking", len(lengths) / len(reels))
        lengths.append(
            {
                beat.name: clip.beat_seconds
                for beat in each.timeline.beats
                if (clip := narrator.clip(beat, reel.chapter.number))
            }
        )
    return lengths


def _programme(
    outline: Outline, reels: Sequence[Reel], clips: Sequence[Clip], video: Path
) -> Programme:
    marks: dict[int, Chapter] = {}
    start = 0
    for reel, clip in zip(reels, clips, strict=True):
        marks.setdefault(reel.chapter.number, Chapter(reel.chapter.title, start))
        start += clip.timeline.frames
    description = f"{outline.title}: {', '.join(mark.title for mark in marks.values())}."
    timeline = replace(end_to_end([clip.timeline for clip in clips]), description=description)
    return Programme(video, timeline, outline.title, tuple(marks.values()))

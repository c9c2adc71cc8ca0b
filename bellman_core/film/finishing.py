"""Drawn clips made into a film with subtitles and sound, or into a page, a deck or a handout."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from bellman_core.film import subtitles
from bellman_core.film.formats import FORMATS, Format
from bellman_core.film.joining import Clip, join
from bellman_core.film.narration import voice
from bellman_core.film.programme import Programme
from bellman_core.film.shot import Shot
from bellman_core.film.timeline import Timeline

Wrap = Callable[[str], tuple[str, str]]  # breaks a caption into its two lines


def finish(
    clips: Sequence[Clip], programme: Programme, chosen: Format, wrap: Wrap, *, show_cues: bool
) -> Sequence[subtitles.Cue]:
    """Writes the file at `programme.video` in the chosen format, and returns its subtitles."""
    path, cues = programme.video, subtitles.cues(programme.timeline, wrap)
    if chosen.kind != "document":
        join(clips, programme, cues, show_cues)
        return cues
    write_document = chosen.load_writer()
    programme = replace(programme, video=path.with_name(f"{path.name}.mp4"))
    join(clips, programme, cues, show_cues)
    write_document(programme, path)
    return cues


def write_presented(
    shot: Shot, path: Path, chosen: Format, title: str, speaker: str | None, wrap: Wrap
) -> Timeline:
    """One scene, narrated or as a document. `path` must be in a private folder."""
    if chosen.kind == "document":
        chosen.load_writer()  # a missing extra is reported before any drawing
    narrator = None if speaker is None else voice.Narrator(speaker)
    pictures = path.with_name(f"{path.name}.pictures.mp4")
    timeline = FORMATS["mp4"].write(voice.narrated(shot, narrator) if narrator else shot, pictures)
    if narrator:
        timeline = replace(timeline, sounds=(*timeline.sounds, *voice.sounds(timeline, narrator)))
    programme = Programme(path, timeline, title)
    finish([Clip(pictures, timeline)], programme, chosen, wrap, show_cues=narrator is not None)
    return timeline

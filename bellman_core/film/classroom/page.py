"""One offline web page that plays a film a beat at a time.

Each beat is a clip of its own, so playing stops on the held frame because there is no frame after
it: no timer has to catch the moment.
"""

import base64
from html import escape
from importlib.resources import files
from pathlib import Path

from bellman_core.film.classroom.steps import Step, clips, has_sound, steps
from bellman_core.film.programme import Programme
from bellman_core.film.subtitles import one_line


def write_page(programme: Programme, path: Path) -> None:
    template = (files(__package__) / "page.html").read_text("utf-8")
    before, after = template.split("<!-- beats -->")
    # A narrated film has no captions in its frames, so the page shows them.
    before = before.replace("{captions}", "captions" if has_sound(programme) else "")
    with path.open("w", encoding="utf-8") as file:
        file.write(before.replace("{title}", escape(one_line(programme.title))))
        for step, clip in zip(steps(programme), clips(programme), strict=True):
            file.write(_entry(step, clip))
        file.write(after)


def _entry(step: Step, clip: bytes) -> str:
    heading = f"<h2>{escape(step.chapter)}</h2>\n" if step.opens_chapter else ""
    return (
        f'{heading}<button class="beat" data-clip="{_address("video/mp4", clip)}">'
        f'<img alt="" loading="lazy" src="{_address("image/jpeg", step.jpeg())}">'
        f"<span><b>{escape(step.name)}</b><i>{escape(step.caption)}</i></span></button>\n"
    )


def _address(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"

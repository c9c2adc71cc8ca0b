"""A PDF handout: a page for each beat, with its held frame and its caption as text."""

import json
import tempfile
from pathlib import Path

import typst

from bellman_core.errors import BadInput
from bellman_core.film.classroom.steps import steps
from bellman_core.film.programme import Programme
from bellman_core.film.subtitles import one_line

# Every text arrives as JSON data, so none of it is ever read as Typst.
_LAYOUT = """
#let (title, pages) = json(bytes(sys.inputs.handout))
#set document(title: title)
#set page(paper: "a4", flipped: true, margin: (x: 20mm, y: 14mm))
#set text(font: ("New Computer Modern", "New Computer Modern Math"), size: 11pt, ligatures: false)
#show heading: none
#for (index, each) in pages.enumerate() {
  pagebreak(weak: true)
  if each.opens_chapter { heading(each.chapter) }
  grid(
    columns: 100%,
    rows: (auto, 1fr, auto),
    row-gutter: 5mm,
    text(fill: luma(70), grid(
      columns: (2fr, 1fr),
      gutter: 8mm,
      title + if each.chapter != "" { " · " + each.chapter },
      align(right, each.name + " · " + str(index + 1) + " / " + str(pages.len())),
    )),
    image(each.picture, width: 100%, height: 100%, fit: "contain", alt: each.name),
    grid(
      columns: (0pt, 1fr),
      align: center + horizon,
      box(height: 16mm),  // room for two lines, so that the frame stays put from page to page
      text(size: 17pt, each.caption),
    ),
  )
}
"""


def write_handout(programme: Programme, path: Path) -> None:
    with tempfile.TemporaryDirectory(prefix="bellman-") as folder:
        pages = []
        for index, step in enumerate(steps(programme)):
            Path(folder, picture := f"{index}.jpg").write_bytes(step.jpeg())
            texts = {"name": step.name, "caption": step.caption, "chapter": step.chapter}
            pages.append({**texts, "opens_chapter": step.opens_chapter, "picture": picture})
        source = Path(folder, "handout.typ")
        source.write_text(_LAYOUT, "utf-8")
        inputs = {"handout": json.dumps({"title": one_line(programme.title), "pages": pages})}
        try:
            # Archival PDF, because only then is a missing glyph an error and not a box.
            pdf = typst.compile(source, sys_inputs=inputs, pdf_standards="a-2b")
        except typst.TypstError as error:
            complaint = str(error).splitlines()[0]
            raise BadInput(
                f"-o: cannot set the handout: {complaint}; install a font that has it"
            ) from error
    assert isinstance(pdf, bytes)
    path.write_bytes(pdf)

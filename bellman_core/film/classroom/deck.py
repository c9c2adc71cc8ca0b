"""A PowerPoint deck: a slide for each beat, whose clip plays on arrival."""

import io
import uuid
from pathlib import Path
from typing import Any

from bellman_core.errors import needing_extra
from bellman_core.film.classroom.steps import Step, clips, steps
from bellman_core.film.programme import Programme
from bellman_core.film.subtitles import one_line

with needing_extra("slides", "-o: a .pptx deck"):
    from pptx import Presentation
    from pptx.oxml import parse_xml
    from pptx.oxml.ns import nsdecls, qn

_LONG_SIDE = 12_192_000  # EMU: the width of PowerPoint's own 16:9 slide
_SHORTEST_SIDE = 914_400  # the least that the format allows
_TITLE_ONLY = 5
_LONGEST_PROPERTY = 255
_P14 = "http://schemas.microsoft.com/office/powerpoint/2010/main"

# PowerPoint's "Start: Automatically" (ECMA-376 part 1, 19.5): the main sequence's first group
# begins with the sequence, not on a click, and calls playFrom. fill="hold" keeps the last frame.
_AUTOPLAY = """
<p:timing {namespaces}><p:tnLst><p:par>
 <p:cTn id="1" dur="indefinite" restart="never" nodeType="tmRoot"><p:childTnLst>
  <p:seq concurrent="1" nextAc="seek">
   <p:cTn id="2" dur="indefinite" nodeType="mainSeq"><p:childTnLst><p:par>
    <p:cTn id="3" fill="hold">
     <p:stCondLst>
      <p:cond delay="indefinite"/><p:cond evt="onBegin" delay="0"><p:tn val="2"/></p:cond>
     </p:stCondLst>
     <p:childTnLst><p:par><p:cTn id="4" fill="hold">
      <p:stCondLst><p:cond delay="0"/></p:stCondLst>
      <p:childTnLst><p:par>
       <p:cTn id="5" presetID="1" presetClass="mediacall" presetSubtype="0" fill="hold"
              nodeType="afterEffect">
        <p:stCondLst><p:cond delay="0"/></p:stCondLst>
        <p:childTnLst><p:cmd type="call" cmd="playFrom(0.0)"><p:cBhvr>
         <p:cTn id="6" dur="{milliseconds}" fill="hold"/>
         <p:tgtEl><p:spTgt spid="{shape}"/></p:tgtEl>
        </p:cBhvr></p:cmd></p:childTnLst>
       </p:cTn>
      </p:par></p:childTnLst>
     </p:cTn></p:par></p:childTnLst>
    </p:cTn>
   </p:par></p:childTnLst></p:cTn>
   <p:prevCondLst>
    <p:cond evt="onPrev" delay="0"><p:tgtEl><p:sldTgt/></p:tgtEl></p:cond>
   </p:prevCondLst>
   <p:nextCondLst>
    <p:cond evt="onNext" delay="0"><p:tgtEl><p:sldTgt/></p:tgtEl></p:cond>
   </p:nextCondLst>
  </p:seq>
  <p:video><p:cMediaNode vol="100000">
   <p:cTn id="7" fill="hold" display="0">
    <p:stCondLst><p:cond delay="indefinite"/></p:stCondLst>
   </p:cTn>
   <p:tgtEl><p:spTgt spid="{shape}"/></p:tgtEl>
  </p:cMediaNode></p:video>
 </p:childTnLst></p:cTn>
</p:par></p:tnLst></p:timing>
"""

_SECTIONS = f"""
<p:extLst {nsdecls("p")}><p:ext uri="{{521415D9-36F7-43E2-AB2F-B90AF26B5E84}}">
 <p14:sectionLst xmlns:p14="{_P14}"/>
</p:ext></p:extLst>
"""


def write_deck(programme: Programme, path: Path) -> None:
    deck, timeline, title = Presentation(), programme.timeline, one_line(programme.title)
    about = deck.core_properties
    about.title = title[:_LONGEST_PROPERTY]
    about.author = about.last_modified_by = about.comments = ""
    sections: list[tuple[str, list[int]]] = []
    for beat, step, clip in zip(timeline.beats, steps(programme), clips(programme), strict=True):
        if not sections:
            _shape_slides(deck, *step.held.size)
        if step.opens_chapter or not sections:
            sections.append((step.chapter or title, []))
        slide = _add_slide(deck, step, clip, beat.frames / timeline.fps)
        sections[-1][1].append(slide.slide_id)
    if programme.chapters:
        _add_sections(deck, sections)
    deck.save(str(path))


def _shape_slides(deck: Any, width: int, height: int) -> None:
    scale = _LONG_SIDE / max(width, height)
    deck.slide_width = max(round(width * scale), _SHORTEST_SIDE)
    deck.slide_height = max(round(height * scale), _SHORTEST_SIDE)
    deck.element.sldSz.attrib.pop("type", None)  # the template's says 4:3


def _add_slide(deck: Any, step: Step, clip: bytes, seconds: float) -> Any:
    slide = deck.slides.add_slide(deck.slide_layouts[_TITLE_ONLY])
    # Behind the film: it names the slide in the outline and for screen readers.
    slide.shapes.title.text = f"{step.chapter}: {step.name}" if step.chapter else step.name
    slide.notes_slide.notes_text_frame.text = step.caption
    whole = 0, 0, deck.slide_width, deck.slide_height
    movie = slide.shapes.add_movie(io.BytesIO(clip), *whole, io.BytesIO(step.jpeg()), "video/mp4")
    movie.element.nvPicPr.cNvPr.set("descr", step.caption or step.name)
    timing = _AUTOPLAY.format(
        namespaces=nsdecls("p"), shape=movie.shape_id, milliseconds=round(seconds * 1000)
    )
    slide.element.replace(slide.element.find(qn("p:timing")), parse_xml(timing))
    return slide


def _add_sections(deck: Any, sections: list[tuple[str, list[int]]]) -> None:
    extensions = parse_xml(_SECTIONS)
    for number, (name, slides) in enumerate(sections, 1):
        guid = f"{{{str(uuid.UUID(int=number)).upper()}}}"
        section = _child(extensions[0][0], "section", name=name, id=guid)
        members = _child(section, "sldIdLst")
        for slide in slides:
            _child(members, "sldId", id=str(slide))
    for template_own in deck.element.findall(qn("p:extLst")):
        deck.element.remove(template_own)
    deck.element.append(extensions)


def _child(parent: Any, tag: str, **attributes: str) -> Any:
    parent.append(parent.makeelement(f"{{{_P14}}}{tag}", attributes))
    return parent[-1]

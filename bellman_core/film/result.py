"""A finished file, which knows how to appear in a page or a notebook."""

import base64
import html
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from bellman_core.errors import BadInput
from bellman_core.film.formats import Format
from bellman_core.film.timeline import Beat, Timeline

MARKUPS = ("md", "rst", "html")


@dataclass(frozen=True)
class Film:
    """Use it wherever a path will do. As the last line of a Jupyter cell, it plays inline."""

    path: Path
    format: Format = field(repr=False)
    timeline: Timeline = field(repr=False)
    description: str = field(repr=False)

    def __fspath__(self) -> str:
        return str(self.path)

    def __str__(self) -> str:
        return str(self.path)

    @property
    def beats(self) -> tuple[Beat, ...]:
        return self.timeline.beats

    def embed(self, markup: str = "md") -> str:
        """The snippet that shows the file in Markdown, reStructuredText or HTML, with alt text."""
        if markup not in MARKUPS:
            raise BadInput(f"--embed: choose from {', '.join(MARKUPS)}")
        address = quote(self.path.as_posix())
        alt = " ".join(self.description.split())
        if markup == "html" or self.format.kind not in ("loop", "still"):
            tag = self._tag(address)
            return f".. raw:: html\n\n   {tag}" if markup == "rst" else tag
        if markup == "rst":
            return f".. image:: {address}\n   :alt: {alt}"
        return "![{}]({})".format(re.sub(r"([][\\`*_<>&$])", r"\\\1", alt), address)

    def _repr_html_(self) -> str:
        data = base64.b64encode(self.path.read_bytes()).decode()
        return self._tag(f"data:{self.format.mime};base64,{data}")

    def _tag(self, address: str) -> str:
        alt, fit = html.escape(" ".join(self.description.split())), 'style="max-width: 100%"'
        if self.format.kind == "video":
            return f'<video src="{address}" aria-label="{alt}" controls {fit}></video>'
        if self.format.kind == "document":
            return f'<a href="{address}" download="{html.escape(self.path.name)}">{alt}</a>'
        return f'<img src="{address}" alt="{alt}" {fit}>'

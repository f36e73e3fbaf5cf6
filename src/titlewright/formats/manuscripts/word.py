"""Word's .docx."""

import re
from dataclasses import replace
from typing import Any, Literal

import docx
from docx.oxml.ns import qn

from titlewright.formats.manuscripts.outline import UNRANKED, Block, Manuscript, manuscript_of
from titlewright.formats.manuscripts.word_runs import UNREADABLE, is_on, paragraph_text, run_text
from titlewright.formats.source import SourceFile, parsing

_LOST = f"Characters in a picture font have no text, and are shown as {UNREADABLE}."
# A text box is stored twice, and moved text stands in both its places.
_GHOSTS = (
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
    qn("w:moveFrom"),
)


def read_word(source: SourceFile) -> Manuscript:
    """Tracked changes are read as accepted."""
    with parsing(source, "Word file"):
        document = docx.Document(str(source.path))
        styles = {style.style_id: (style.name or "").lower() for style in document.styles}
        body = document.element.body
        for ghost in list(body.iter(*_GHOSTS)):
            ghost.getparent().remove(ghost)
        found = manuscript_of([_block(paragraph, styles) for paragraph in body.iter(qn("w:p"))])
    if UNREADABLE in found.title + found.text:
        return replace(found, notes=(*found.notes, _LOST))
    return found


def _block(paragraph: Any, styles: dict[str, str]) -> Block:
    text = paragraph_text(paragraph).strip()
    style = styles.get(paragraph.style, "")
    role: Literal["", "title", "abstract", "aside"] = ""
    if re.fullmatch(r"(?:(?:paper|article|mdpi[\d_.]*) ?)?title(?:_document)?", style):
        role = "title"
    elif "abstract" in style and not re.search("title|head", style):
        role = "abstract"
    elif re.match("caption|toc|author|date|subtitle", style) or paragraph.xpath("ancestor::w:tc"):
        role = "aside"
    if style.startswith("toc"):
        return Block("")
    if heading := re.search(r"heading ?(\d)", style):
        return Block(text, int(heading.group(1)), role)
    bold = all(
        is_on(run, "w:b")
        for run in paragraph.iter(qn("w:r"), qn("m:r"))
        if next(run.iterancestors(qn("w:p"))) is paragraph and run_text(run).strip()
    )
    looks_like_heading = bold and len(text) < 80 and not text.endswith(".") and role != "abstract"
    return Block(text, UNRANKED * looks_like_heading, role)

"""Word's .docx."""

import re
from typing import Any, Literal

import docx
from docx.oxml.ns import qn

from titlewright.formats.manuscripts.outline import UNRANKED, Block, Manuscript, manuscript_of
from titlewright.formats.source import SourceFile, parsing

_SYMBOLS = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_TEXT = (qn("w:t"), qn("m:t"))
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
        return manuscript_of([_block(paragraph, styles) for paragraph in body.iter(qn("w:p"))])


def _block(paragraph: Any, styles: dict[str, str]) -> Block:
    runs = [
        (run, "".join(_text(node) for node in run))
        for run in paragraph.iter(qn("w:r"), qn("m:r"))
        if next(run.iterancestors(qn("w:p"))) is paragraph
    ]
    text = "".join(part for _, part in runs).strip()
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
    bold = all(_is_bold(run) for run, part in runs if part.strip())
    looks_like_heading = bold and len(text) < 80 and not text.endswith(".") and role != "abstract"
    return Block(text, UNRANKED * looks_like_heading, role)


def _text(node: Any) -> str:
    return node.text or "" if node.tag in _TEXT else _SYMBOLS.get(node.tag, "")


def _is_bold(run: Any) -> bool:
    bold = run.find(f"{qn('w:rPr')}/{qn('w:b')}")
    return bold is not None and bold.get(qn("w:val")) not in ("0", "false")

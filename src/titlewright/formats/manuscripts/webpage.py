"""HTML."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal

import lxml.html

from titlewright.formats.abstracts import tidy_abstract
from titlewright.formats.manuscripts.outline import UNRANKED, Block, Manuscript, manuscript_of
from titlewright.formats.positions import settled
from titlewright.formats.source import SourceFile, parsing
from titlewright.formats.xml_tree import marked_text
from titlewright.text.cleaning import one_line

_DROPPED = (
    "//script|//style|//nav|//footer|//aside|//noscript|//button|//svg|//figure|//pre|//template"
    "|//annotation|//*[@hidden]|//sup[a]|//a[sup][starts-with(@href, '#')]|//comment()"
)
_POSITIONED = "(//sup|//sub|//math)[not(ancestor::sup|ancestor::sub|ancestor::math)]"
_BLOCKS = set(
    "p div section article main header body li ul ol dl dt dd blockquote table tr td th "
    "h1 h2 h3 h4 h5 h6 center form".split()
)
_ABSTRACT = re.compile(r"(?:\w+[-_]+)?abstract(?:[-_]?(?:content|text|section|\d+))?", re.I)
_Role = Literal["", "title", "abstract", "aside"]


def read_webpage(source: SourceFile) -> Manuscript:
    with parsing(source, "HTML file"):
        return manuscript_of_html(source.whole())


def manuscript_of_html(html: str, title: str = "", abstract: str = "") -> Manuscript:
    page = _parsed(html)
    meta = {
        (tag.get("name") or tag.get("property") or "").lower(): tag.get("content", "")
        for tag in page.iter("meta")
    }
    title = title or meta.get("citation_title") or meta.get("dc.title") or ""
    stated = meta.get("citation_abstract") or meta.get("dcterms.abstract") or ""
    article = next(iter(page.xpath("//main") or page.xpath("//article")), None)
    whole = list(_blocks(page.body, ""))
    found = manuscript_of(whole, title, abstract or tidy_abstract(stated))
    if not found.is_abstract and article is not None:  # leave out the site around the story
        headline = title or _line(h.text_content() for h in article.xpath("(.//h1)[1]"))
        found = manuscript_of(list(_blocks(article, "")), headline or found.title)
    if not found.title and (fallback := meta.get("og:title") or page.findtext(".//title")):
        found = manuscript_of(whole, fallback, found.text * found.is_abstract)
    return found


def text_of_html(html: str) -> str:
    return one_line(" ".join(block.text for block in _blocks(_parsed(html).body, "")))


def _parsed(html: str) -> Any:
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    page = lxml.html.document_fromstring(f"{html}<p></p>".encode(), parser)
    for element in page.xpath(_DROPPED):
        if element.getparent() is not None:
            element.drop_tree()
    for element in page.xpath(_POSITIONED):
        text = marked_text(element)
        element.clear(keep_tail=True)
        element.text = text
    for line_break in page.iter("br"):
        line_break.tail = f"\n{line_break.tail or ''}"
    return page


def _blocks(element: Any, role: _Role) -> Iterator[Block]:
    names = f"{element.get('class', '')} {element.get('id', '')}".split()
    level = int(element.tag[1]) if re.fullmatch("h[1-6]", element.tag) else 0
    if not level and any(_ABSTRACT.fullmatch(n) and "graphical" not in n.lower() for n in names):
        role = "abstract"
    elif level == 1 and any("title" in name and "site" not in name for name in names):
        role = "title"
    elif element.tag == "table" and not role:
        role = "aside"
    inline = [element.text or ""]
    for child in element:
        if child.tag in _BLOCKS or any(True for _ in child.iter(*_BLOCKS)):
            yield Block(_line(inline), level, role)
            yield from _blocks(child, role)
            inline = []
        elif isinstance(child.tag, str) and "descriptor" not in child.get("class", ""):
            inline.append(child.text_content())
        inline.append(child.tail or "")
    text = _line(inline)
    bold = _line(child.text_content() for child in element if child.tag in ("b", "strong"))
    looks_like_heading = len(text) < 80 and bold == text and not text.endswith(".")
    yield Block(text, level or UNRANKED * looks_like_heading, role)


def _line(pieces: Iterable[str]) -> str:
    return one_line(settled("".join(pieces)))

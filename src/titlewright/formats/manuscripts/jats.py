"""JATS, the XML of PubMed Central and most publishers."""

from xml.etree.ElementTree import Element

from titlewright.formats.manuscripts.outline import NO_ABSTRACT, Manuscript
from titlewright.formats.xml_tree import find_all, name_of, text_of

_NOT_PROSE = frozenset("title label fn fig table-wrap disp-formula object-id kwd-group".split())
_SIDE_ABSTRACTS = ("graphical", "teaser", "toc", "highlights", "precis", "short", "summary")


def manuscript_of_jats(article: Element) -> Manuscript:
    titles = [
        text_of(part, skip=lambda element: name_of(element) in ("xref", "fn"))
        for tag in ("article-title", "subtitle")
        for part in find_all(article, f"front/article-meta/title-group/{tag}")
    ]
    title = ": ".join(filter(None, titles))
    for abstract in sorted(find_all(article, "front/article-meta/abstract"), key=_rank):
        if text := text_of(abstract, skip=_is_not_prose):
            return Manuscript(title, text)
    paragraphs = find_all(article, "body/p") + find_all(article, "body//sec/p")
    order = {element: place for place, element in enumerate(article.iter())}
    body = (text_of(p, skip=_is_not_prose) for p in sorted(paragraphs, key=order.__getitem__))
    return Manuscript(title, "\n\n".join(body), is_abstract=False, notes=(NO_ABSTRACT,))


def _rank(abstract: Element) -> tuple[bool, bool]:
    kind = abstract.get("abstract-type", "")
    return any(side in kind for side in _SIDE_ABSTRACTS), bool(kind)


def _is_not_prose(element: Element) -> bool:
    is_footnote_mark = name_of(element) == "xref" and element.get("ref-type") == "fn"
    return (
        is_footnote_mark
        or name_of(element) in _NOT_PROSE
        or (name_of(element) == "tex-math" and "\\documentclass" in (element.text or ""))
    )

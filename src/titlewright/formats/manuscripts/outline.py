"""Finding the title and the abstract among a manuscript's headings and paragraphs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from titlewright.formats.abstracts import without_copyright
from titlewright.formats.library import Record
from titlewright.text.cleaning import one_line
from titlewright.text.words import count_words, words

NO_ABSTRACT = "No abstract was found, so the body was used."
#: The level of a heading that is known only by its looks.
UNRANKED = 9

_NUMBER = r"(?:(?:\d+(?:\.\d+)*|[IVX]+)[.)]?\s+)?"
_ABSTRACT = (
    r"(?:structured |extended )?abstract|a b s t r a c t"
    r"|résumé|resumen|resumo|zusammenfassung|摘 ?要"
)
_PARTS = (
    r"(?:background|context|introduction|importance|objectives?|aims?|purpose|motivation|rationale"
    r"|(?:study )?design|setting|participants|patients|interventions?|materials|methods?"
    r"|methodology|(?:main )?outcomes?(?: measures?)?|measurements|(?:main )?results"
    r"|(?:principal )?findings|discussion|limitations|conclusions?|interpretation|significance"
    r"|relevance|availability|implementation|funding|trial registration)"
)
_PART = re.compile(rf"{_PARTS}(?:(?:,? and |,? & |, | ?/ ?){_PARTS})*[:.]?", re.I)
_BACK = r"references|bibliography|literature cited|works cited|acknowledge?ments?"
_SECTION = re.compile(
    rf"{_NUMBER}(?:{_ABSTRACT}|{_PART.pattern}|{_BACK}|(?:author|lay|executive) summary|summary"
    r"|highlights|graphical abstract|(?:table of )?contents|main(?: text)?|related work|overview"
    r"|significance statement|plain language summary|key ?words|title page)[:.]?",
    re.I,
)
_KEYWORDS = re.compile(
    r"(?:(?:additional )?key ?words?|index terms|ccs concepts|acm reference format|pacs|jel"
    r"|subject headings|(?:\d{4} )?mathematics subject|categories and subject|关键词)"
    r"(?:[ \w]{0,16}[:：—–]|\s*$|\.| [A-Z])",
    re.I,
)
_TRAILING_KEYWORDS = re.compile(
    r"(?<=[.。])\s+(?:Key ?[Ww]ords?|KEY ?WORDS|Index Terms)\s*[:—–].*", re.S
)
_DECOY = re.compile(
    r"(?:running|short) (?:title|head)|(?:original|research|review|short) (?:article|paper|research"
    r"|report|communication)$|(?:article|manuscript|draft|preprint)\b.{0,20}$|by |authors?:",
    re.I,
)
_TITLE_LABEL = re.compile(r"(?:full |manuscript )?title\s*(?::\s*|$)", re.I)
_ENDS_SENTENCE = re.compile(r"[.?!。][\"”’')\]\d]*$")
_LONGEST_TITLE, _LONGEST_ABSTRACT = 40, 700


@dataclass(frozen=True)
class Block:
    """A paragraph, or a heading if `level` is above 0. An aside, such as a table's cell, may
    hold the abstract but is no part of the body."""

    text: str
    level: int = 0
    role: Literal["", "title", "abstract", "aside"] = ""
    size: float = 0


@dataclass(frozen=True)
class Manuscript:
    title: str
    text: str
    is_abstract: bool = True
    notes: tuple[str, ...] = ()

    def record(self, name: str) -> Record:
        fields = {"file": name, "title": self.title, "abstract": self.text * self.is_abstract}
        return Record(fields, id=name, title=self.title, text=self.text, notes=self.notes)


def is_section_name(text: str) -> bool:
    return len(text) < 60 and _SECTION.fullmatch(text) is not None


def opens_part(text: str) -> bool:
    """Whether a line begins an abstract or a list of keywords."""
    return bool(_KEYWORDS.match(text) or _label(_ABSTRACT, text) or _label("summary", text))


def ends_sentence(text: str) -> bool:
    return _ENDS_SENTENCE.search(text[-12:]) is not None


def manuscript_of(blocks: Sequence[Block], title: str = "", abstract: str = "") -> Manuscript:
    """`title` and `abstract` are given where the format's metadata states them."""
    blocks = [_ranked(block) for block in blocks if block.text.strip()]
    start, found = _abstract(blocks)
    title = one_line(title) or _title(blocks[:start], before_abstract=bool(found))
    if abstract := abstract.strip() or found:
        return Manuscript(title, without_copyright(_TRAILING_KEYWORDS.sub("", abstract)))
    body = _body(blocks, title)
    is_bare_text = len(blocks) == len(body) <= 1
    return Manuscript(
        title, "\n\n".join(body), is_bare_text, () if is_bare_text else (NO_ABSTRACT,)
    )


def _ranked(block: Block) -> Block:
    text = block.text.strip()
    return replace(block, text=text, level=block.level or UNRANKED * is_section_name(text))


def _label(names: str, text: str) -> re.Match[str] | None:
    """A label alone, or run in before its text: "Abstract—We…", but not "Abstract algebra…"."""
    return re.match(
        rf"{_NUMBER}(?i:{names})(?: ?\(\d+ words\))?"
        rf"(?:\s*[:：.—–\n]+\s*|\s+-+\s+|$|\s+(?=[A-Z][a-z]*,? [a-z]+ .{{40}}))",
        text,
    )


def _abstract(blocks: Sequence[Block]) -> tuple[int, str]:
    """The abstract, and the place of its first block."""
    marked = [i for i, block in enumerate(blocks) if block.role == "abstract"]
    if text := _joined(
        [_unlabelled(blocks[i]) for i in marked if not _KEYWORDS.match(blocks[i].text)]
    ):
        return marked[0], text
    # A summary is the abstract only if no section comes before it.
    sections = (i for i, block in enumerate(blocks) if block.level and _is_body_heading(block))
    for names, stop in ((_ABSTRACT, len(blocks)), ("summary", next(sections, 12))):
        for place, block in enumerate(blocks[:stop]):
            if block.role != "title" and (label := _label(names, block.text)):
                rest = replace(block, text=block.text[label.end() :], level=0)
                if text := _joined(_section([rest, *blocks[place + 1 :]], block.level or UNRANKED)):
                    return place, text
    return len(blocks), ""


def _is_body_heading(block: Block) -> bool:
    return bool(re.match(rf"{_NUMBER}(?:introduction|methods|results)\b", block.text, re.I))


def _unlabelled(block: Block) -> Block:
    label = _label(f"{_ABSTRACT}|summary", block.text)
    return replace(block, text=block.text[label.end() :]) if label else block


def _section(blocks: Sequence[Block], level: int) -> list[Block]:
    """The abstract's paragraphs: up to the next heading that is not one of its own parts."""
    taken: list[Block] = []
    parts: list[str] = []
    for block in filter(lambda block: block.text, blocks):
        if _KEYWORDS.match(block.text):
            return taken
        if block.level:
            name = words(block.text)[:1]
            concluded = any(part.startswith(("conclusion", "interpretation")) for part in parts)
            deeper = level < block.level < UNRANKED and (parts or not taken)
            structured = _PART.fullmatch(block.text) and (parts or not taken) and not concluded
            if not (deeper or structured) or not name or name[0] in parts:
                return taken
            parts += name
        elif not taken or abs(block.size - taken[0].size) <= 0.06 * block.size:
            taken.append(block)
            if not parts and sum(count_words(each.text) for each in taken) > _LONGEST_ABSTRACT:
                return taken[:1]  # no heading marks its end
        elif ends_sentence(taken[-1].text):
            return taken  # in print, a change of type size ends it, unless it is a footnote's
    return taken


def _joined(blocks: Sequence[Block]) -> str:
    return one_line(" ".join(block.text for block in blocks if not block.level))


def _title(front: Sequence[Block], *, before_abstract: bool) -> str:
    """The title, among the blocks that stand before the abstract or open the body."""
    if marked := [block.text for block in front[:20] if block.role == "title"]:
        return one_line(marked[0])
    front = [block for block in front[:20] if not _DECOY.match(block.text)]
    for place, block in enumerate(front):
        if label := _TITLE_LABEL.match(block.text):
            rest = block.text[label.end() :]
            return one_line(rest or "".join(after.text for after in front[place + 1 : place + 2]))
    likely = [
        block
        for block in (front if before_abstract else front[: 1 if len(front) > 1 else 0])
        if count_words(block.text) <= _LONGEST_TITLE
        and not is_section_name(block.text)
        and (block.level or before_abstract or not block.text.endswith((".", "。", ":", ",")))
        and not re.match(r"\d+(?:\.\d+)*\.\s", block.text)
    ]
    likely.sort(key=lambda block: not 0 < block.level < UNRANKED)
    return one_line(likely[0].text) if likely else ""


def _body(blocks: Sequence[Block], title: str) -> list[str]:
    """The paragraphs from the first real one to the references, without the title."""
    paragraphs: list[str] = []
    title_words = words(title)
    for block in blocks:
        if block.level and paragraphs and re.fullmatch(rf"{_NUMBER}(?:{_BACK})", block.text, re.I):
            break
        is_title = len(block.text) < 2 * len(title) + 20 and (
            words(_TITLE_LABEL.sub("", block.text, count=1)) == title_words
        )
        if not (block.level or block.role or is_title or _KEYWORDS.match(block.text)):
            paragraphs.append(one_line(block.text))
    prose = (i for i, text in enumerate(paragraphs[:30]) if ends_sentence(text) or len(text) > 400)
    return paragraphs[next(prose, 0) if title else 0 :]

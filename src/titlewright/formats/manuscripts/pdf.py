"""PDF: lines are joined into blocks by their type size and spacing."""

import re
import statistics
import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

import pypdfium2

from titlewright.errors import InputError
from titlewright.formats import limits
from titlewright.formats.manuscripts.outline import (
    UNRANKED,
    Block,
    Manuscript,
    ends_sentence,
    is_section_name,
    manuscript_of,
    opens_part,
)
from titlewright.formats.manuscripts.pdf_lines import (
    HYPHEN,
    Line,
    page_lines,
    without_running_heads,
)
from titlewright.formats.source import SourceFile, parsing, reading
from titlewright.text.screening import MAX_CHARACTERS, TOO_LONG
from titlewright.text.words import count_words, words

_FRONT_PAGES = 5
_NUMBERED = re.compile(r"(?:\d(?:\.\d+)*\.?|[IVX]+\.) +[A-Z][^.,;]{2,50}")
_BREAK = re.compile(rf"((?:\w+-)*)(\w+){HYPHEN} ?(\w+)(-?)")
_FOOTNOTE_MARK = re.compile(r"(?<=[a-z)]{2}\.) ?[1-9*∗†]$")
_UNLABELLED = "No heading marks an abstract, so the paragraph before the introduction was used."
_ONE_AT_A_TIME = threading.Lock()  # PDFium is not safe on two threads, even for two files.


def read_pdf(source: SourceFile) -> Manuscript:
    with _ONE_AT_A_TIME, parsing(source, "PDF"), _opened(source) as document:
        limits.refuse_past(len(document), limits.PDF_PAGES, str(source), "pages")
        stated = document.get_metadata_value("Title")
        pages: list[list[Line]] = []
        characters = 0
        for number, page in enumerate(document, start=1):
            pages.append(page_lines(page))
            page.close()
            characters += sum(len(line.text) for line in pages[-1])
            if characters > MAX_CHARACTERS:
                raise InputError(TOO_LONG)
            if (
                number == _FRONT_PAGES
                and characters
                and (found := _manuscript(pages, stated)).is_abstract
            ):
                return found
    if characters < 20 * len(pages):
        raise InputError(f"{source} has no text layer: it is a scan, so run OCR on it first.")
    return _manuscript(pages, stated)


def _opened(source: SourceFile) -> pypdfium2.PdfDocument:
    source.check_size()
    with reading(source.path):
        data = source.path.read_bytes()
    if b"%%EOF" not in data.rstrip(b"\0")[-2048:]:
        raise InputError(f"{source} is a truncated PDF: download or export it again.")
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise InputError(f"{source} is encrypted: save a copy with no password.") from error
        raise


def _manuscript(pages: Sequence[list[Line]], stated_title: str) -> Manuscript:
    pages = [page for page in without_running_heads(pages) if page] or [
        page for page in pages if page
    ]
    text = " ".join(line.text for page in pages for line in page).lower()
    vocabulary = set(re.findall(r"\w+", _BREAK.sub(" ", text))) | set(
        re.findall(r"(?=\b(\w+-\w+))", text)
    )
    by_page = [
        [replace(block, text=_mended(block.text, vocabulary)) for block in _blocks(page)]
        for page in pages
    ]
    blocks = _rejoined([block for page in by_page for block in page], vocabulary)
    title = _title(by_page[0], stated_title, _usual_size(blocks))
    found = manuscript_of(blocks, title)
    found = replace(found, text=_FOOTNOTE_MARK.sub("", found.text))
    if not found.is_abstract and (abstract := _unlabelled_abstract(blocks)):
        return replace(manuscript_of(blocks, title, abstract), notes=(_UNLABELLED,))
    return found


def _blocks(lines: Sequence[Line]) -> list[Block]:
    steps = [a.top - b.top for a, b in pairwise(lines) if a.top - b.top > a.size / 2]
    pitch = statistics.median_low(steps) if steps else 0
    groups = [[lines[0]]]
    for above, line in pairwise(lines):
        resized = abs(above.size - line.size) > 0.06 * above.size
        step = above.top - line.top
        apart = step > 1.3 * max(pitch, 1.2 * line.size) or step < -line.size
        heads = _is_heading(above, None) or _is_heading(line, above)
        if resized or apart or heads or (opens_part(line.text) and not line.text[0].islower()):
            groups.append([])
        groups[-1].append(line)
    return [
        Block(
            " ".join(line.text for line in group),
            UNRANKED
            * (len(group) == 1 and (_is_heading(group[0], None) or _is_bold_label(group[0]))),
            size=group[0].size,
        )
        for group in groups
    ]


def _is_heading(line: Line, above: Line | None) -> bool:
    named = is_section_name(line.text) and not line.text[0].islower() and line.text[-1] != "."
    follows_end = above is None or ends_sentence(above.text)
    return named or (follows_end and _NUMBERED.fullmatch(line.text) is not None)


def _is_bold_label(line: Line) -> bool:
    return line.bold and len(line.text) < 40 and not ends_sentence(line.text)


def _rejoined(blocks: Sequence[Block], vocabulary: set[str]) -> list[Block]:
    """Join a paragraph that a column's or a page's end cut, past any footnote between."""
    joined: list[Block] = []
    for block in blocks:
        earlier = range(len(joined) - 1, max(-1, len(joined) - 5), -1)
        like = next((i for i in earlier if joined[i].size >= 0.94 * block.size), None)
        if like is not None and block.text[0].islower() and not block.level:
            cut = joined[like]
            if not (cut.level or ends_sentence(cut.text)) and cut.size <= 1.06 * block.size:
                joined[like] = replace(cut, text=_mended(f"{cut.text} {block.text}", vocabulary))
                continue
        joined.append(block)
    return [replace(block, text=block.text.replace(HYPHEN, "-")) for block in joined]


def _mended(text: str, vocabulary: set[str]) -> str:
    """Undo hyphenation, but keep a compound's own hyphen, by how the document spells it."""

    def mend(found: re.Match[str]) -> str:
        earlier, head, tail, later = found.groups()
        first, second = head.lower(), tail.lower()
        both_words = min(len(first), len(second)) > 2 and {first, second} <= vocabulary
        compound = f"{first}-{second}" in vocabulary or (
            first + second not in vocabulary
            and bool(
                both_words or not tail[0].islower() or not head[-1].islower() or earlier or later
            )
        )
        return f"{earlier}{head}{'-' * compound}{tail}{later}"

    return _BREAK.sub(mend, text) if HYPHEN in text else text


def _usual_size(blocks: Sequence[Block]) -> float:
    sizes: Counter[float] = Counter()
    for block in blocks:
        sizes[block.size] += len(block.text)
    return sizes.most_common(1)[0][0]


def _title(first_page: Sequence[Block], stated: str, usual_size: float) -> str:
    """The metadata's title if the first page shows it in large type, or else the largest type."""
    large = (block.text for block in first_page if block.size >= 1.1 * usual_size)
    if len(words(stated)) > 2 and " ".join(words(stated)) in " ".join(words(" ".join(large))):
        return stated
    worded = (b for b in first_page if len(re.findall(r"[^\W\d_]{2}", b.text)) > 2)  # no formula
    likely = [b for b in worded if 1 < count_words(b.text) < 50 and not is_section_name(b.text)]
    largest = max(likely, key=lambda block: block.size, default=None)
    if largest is None or largest.size < 1.1 * usual_size:
        return ""
    rest = first_page[first_page.index(largest) + 1 :]
    more = takewhile(lambda block: block.size == largest.size and not opens_part(block.text), rest)
    return " ".join(block.text for block in [largest, *more]).rstrip("*∗†‡ ")


def _unlabelled_abstract(blocks: Sequence[Block]) -> str:
    """REVTeX and Nature print the abstract with no heading, just before the introduction."""
    for place, block in enumerate(blocks[:30]):
        if block.level and "introduction" in block.text.lower():
            prose = [
                b.text for b in blocks[:place] if count_words(b.text) > 40 and ends_sentence(b.text)
            ]
            return max(prose, key=len, default="")
    return ""

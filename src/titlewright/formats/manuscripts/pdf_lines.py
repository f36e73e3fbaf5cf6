"""A PDF page's lines of text, without line numbers, running heads or page numbers."""

import math
import re
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pypdfium2.raw as pdfium

#: PDFium puts this in place of a hyphen at the end of a line.
HYPHEN = "\ufffe"
_LINE = re.compile(rf"[^\r\n{HYPHEN}\x02]+[{HYPHEN}\x02]?")
_LEADING, _TRAILING = re.compile(r"^(\d{1,4})(?:\s+|$)"), re.compile(r"(?:^|\s*)(?<!\d)(\d{1,4})$")
_END_HYPHEN = re.compile(r"(?<=[^\W\d_])[-‐\xad]$")
_LEAST_RUN = 4


@dataclass(frozen=True)
class Line:
    """`top` is in points from the foot of the page."""

    text: str
    size: float
    top: float
    bold: bool


def page_lines(page: Any) -> list[Line]:
    text_page = page.get_textpage()
    lines = list(_lines(text_page))
    text_page.close()
    return [replace(line, text=_END_HYPHEN.sub(HYPHEN, line.text)) for line in _unnumbered(lines)]


def _lines(text_page: Any) -> Iterator[Line]:
    for found in _LINE.finditer(text_page.get_text_range()):
        letters = [found.start() + i for i, char in enumerate(found.group()) if char.isalpha()]
        places = letters[:: max(1, len(letters) // 5)] or [found.start()]
        characters = [pdfium.FPDFText_GetCharIndexFromTextIndex(text_page, i) for i in places]
        measures = [_measure(text_page, index) for index in characters if index >= 0]
        text = found.group().strip().replace("\x02", HYPHEN)
        if text and measures and all(measures):
            sizes, tops, bolds = zip(*filter(None, measures), strict=True)
            yield Line(text, statistics.median_high(sizes), statistics.median(tops), all(bolds))


def _measure(text_page: Any, index: int) -> tuple[float, float, bool] | None:
    """A character's size, height on the page and weight; None for a stamp that runs sideways."""
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(text_page, index, matrix)
    if abs(matrix.b) > abs(matrix.a) * 0.5:
        return None
    size = pdfium.FPDFText_GetFontSize(text_page, index) * math.hypot(matrix.c, matrix.d)
    top = text_page.get_charbox(index, loose=True)[3]
    return round(size, 1), top, pdfium.FPDFText_GetFontWeight(text_page, index) >= 600


def _unnumbered(lines: list[Line]) -> list[Line]:
    """Line numbers count up, in ones or fives: at the start of lines, at the end, or alone."""
    # The page's own number stands alone too, first or last.
    alone = {int(line.text) for line in lines[1:-1] if re.fullmatch(r"[0-9]{1,4}", line.text)}
    lines = [line for line in lines if not line.text.isdigit()]
    best: tuple[list[int], re.Pattern[str]] = ([], _LEADING)
    for edge in (_LEADING, _TRAILING):
        found = {
            i: int(m.group(1)) for i, line in enumerate(lines) if (m := edge.search(line.text))
        }
        numbers = {i: number for i, number in found.items() if number not in alone}
        counting = _counting(set(numbers.values()) | alone)
        places = [i for i, number in numbers.items() if number in counting]
        if len(places) > max(len(best[0]), _LEAST_RUN - 2):
            best = places, edge
    for place in best[0]:
        lines[place] = replace(lines[place], text=best[1].sub("", lines[place].text, count=1))
    return lines


def _counting(numbers: set[int]) -> set[int]:
    """Those of `numbers` that stand in a run."""
    runs = (range(n, n + step * _LEAST_RUN, step) for n in numbers for step in (1, 5))
    return {n for run in runs if numbers.issuperset(run) for n in run}


def without_running_heads(pages: Sequence[list[Line]]) -> list[list[Line]]:
    """Leave out what stands at the same height on most pages, page numbers aside."""

    def key(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "", line.text), round(line.top / 3)

    counts = Counter(each for page in pages for each in set(map(key, page[:3] + page[-3:])))
    least = max(2, len(pages) // 3)
    return [[line for line in page if counts[key(line)] < least] for page in pages]

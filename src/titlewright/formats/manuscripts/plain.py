"""Plain text."""

import re
from collections.abc import Iterator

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
from titlewright.formats.source import SourceFile
from titlewright.text.screening import MAX_CHARACTERS, TOO_LONG

_RULE = re.compile(r"[-=_*~]{3,}")
_NUMBERED = re.compile(r"(?:\d+(?:\.\d+)*\.?|[IVX]+\.) +[A-Z][^.,;]{2,60}")
# A line this long was not wrapped, so the lines of its file are paragraphs.
_UNWRAPPED = 140


def read_plain(source: SourceFile) -> Manuscript:
    if len(source.start(limits.SOURCE_CHARACTERS).strip()) > MAX_CHARACTERS + 1000:
        raise InputError(TOO_LONG)
    return manuscript_of(list(_blocks(source.whole(limits.SOURCE_CHARACTERS))))


def _blocks(text: str) -> Iterator[Block]:
    for paragraph in re.split(r"\n\s*\n", text):
        lines = [line.strip() for line in paragraph.splitlines()]
        lines = [line for line in lines if line and not _RULE.fullmatch(line)]
        unwrapped = any(len(line) > _UNWRAPPED for line in lines)
        run: list[str] = []
        for line in lines:
            alone = is_section_name(line) and not line[0].islower() and not line.endswith(".")
            heading = alone or (len(lines) == 1 and _NUMBERED.fullmatch(line))
            if run and (heading or _breaks(run[-1], line, unwrapped=unwrapped)):
                yield Block(" ".join(run))
                run = []
            if heading:
                yield Block(line, UNRANKED)
            else:
                run.append(line)
        yield Block(" ".join(run))


def _breaks(before: str, line: str, *, unwrapped: bool) -> bool:
    """Whether a paragraph begins at `line`, with no blank line above it."""
    if line[0].islower():
        return False
    is_much_longer = len(line) > 1.5 * len(before) and not ends_sentence(before)
    labelled = re.match(r"(?i)(?:title|authors?|by)\s*:", line)
    return (
        opens_part(line)
        or bool(labelled)
        or (unwrapped and (is_much_longer or ends_sentence(before)))
    )

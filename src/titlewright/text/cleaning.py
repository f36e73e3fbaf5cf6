"""A text as typed or pasted, made into the plain prose that models read."""

import re
import unicodedata

from titlewright.text.words import MATHS

_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u2060\ufeff\ud800-\udfff]"
)
_LIGATURE = re.compile(r"[\ufb00-\ufb06]")
PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n")
_FONT = re.compile(
    r"\\(?:text(?:bf|it|tt|sc|rm|sf|sl|up|normal)?|emph|underline|mbox|url)\{([^{}]*)\}"
    r"|\{\\(?:em|it|bf|tt|sc|rm|sl|sf)\s+([^{}]*)\}"
)
_ESCAPE = re.compile(r"\\([%&#_])")
_MATHS_OR_PROSE = re.compile(f"({MATHS.pattern})")
_SENTENCE_START = re.compile(r"(?:^|[.?!]\s+)\w")


def clean(text: str) -> str:
    """`text` with one space between words and a blank line between paragraphs.

    Inline maths stays as it is; LaTeX's font commands and escapes go. Nothing else is read as
    markup, so a bare `%`, `&` or `$` is kept.
    """
    if not (printable := text.isprintable()):
        text = _INVISIBLE.sub("", text)
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
        text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found.group()), text)
    if "\\" in text and (_FONT.search(text) or _ESCAPE.search(text)):
        parts = _MATHS_OR_PROSE.split(text)
        parts[::2] = map(_without_latex, parts[::2])
        text = "".join(parts)
    if printable and "  " not in text:
        return text.strip()
    return "\n\n".join(filter(None, map(one_line, PARAGRAPH_BREAK.split(text))))


def one_line(text: str) -> str:
    return " ".join(text.split())


def quieten(text: str) -> str:
    """A text in capitals throughout, put in sentence case: its capitals mark no acronym."""
    if not text.isupper() or sum(map(str.isupper, text)) < len(text) / 2:
        return text
    return _SENTENCE_START.sub(lambda found: found.group().upper(), text.lower())


def _without_latex(prose: str) -> str:
    for _ in range(3):  # \textbf{\emph{…}}
        prose = _FONT.sub(r"\1\2", prose)
    return _ESCAPE.sub(r"\1", prose)

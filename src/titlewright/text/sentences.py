"""Sentence splitting: sentencex, then a repair pass for scholarly prose."""

import re
from collections.abc import Iterator

import sentencex

from titlewright.text.cleaning import PARAGRAPH_BREAK, one_line

_ABBREVIATION = re.compile(
    r"(?:^|[\s(\[])(?:e\.g|i\.e|cf|vs|viz|approx|ca|resp|[Ff]igs?|[Ee]qs?|[Rr]efs?|Sect?|Tab"
    r"|Dr|Prof|Mrs?|Ms|St|Mt)\.$"
)
_BEFORE_NUMBER = re.compile(r"\b(?:al|[Nn]os?|[Vv]ol|pp?)\.$")
# "…a child task.In this work": exports that join paragraphs lose the space.
_RUN_TOGETHER = re.compile(r"\.(?<=[a-z)]{2}\.)(?=[A-Z][a-z]*,? [a-z])")


def split_sentences(text: str) -> list[str]:
    """The sentences of `text`, in order. Only white space is lost."""
    return list(_sentences(text))


def first_sentence(text: str) -> str:
    """The first of `split_sentences`, without splitting the rest of a long text."""
    reach = 400
    while True:
        first = next(_sentences(text[:reach]), "")
        if len(first) < reach - 80 or reach >= len(text):
            return first
        reach *= 4


def _sentences(text: str) -> Iterator[str]:
    for paragraph in PARAGRAPH_BREAK.split(text) if "\n" in text else [text]:
        pieces: list[str] = []
        for segment in sentencex.segment("en", one_line(paragraph)):
            for piece in filter(
                None, map(str.strip, _RUN_TOGETHER.sub(".\n", segment).split("\n"))
            ):
                if pieces and not _continues(pieces[-1], piece):
                    yield " ".join(pieces)
                    pieces = []
                pieces.append(piece)
        if pieces:
            yield " ".join(pieces)


def _continues(previous: str, piece: str) -> bool:
    """Whether the break between two pieces fell inside a sentence."""
    tail = previous[-12:]
    if _ABBREVIATION.search(tail):
        return True
    if _BEFORE_NUMBER.search(tail) and not piece[0].isupper():
        return True
    first_word = piece.split(maxsplit=1)[0].rstrip(",.;:)")
    starts_small = first_word.isascii() and first_word.isalpha() and first_word.islower()
    return piece[0] in ",;)]" or (starts_small and tail.endswith("."))

"""Whether a title is a whole, well-formed phrase of its own."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from titlewright.checks.base import Criteria, Remark, Title
from titlewright.text.lang.english.words import (
    STOP_WORDS,
    singular,
)
from titlewright.text.lang.rules import Language
from titlewright.text.source import Source
from titlewright.text.words import IDEOGRAPH, MATHS, content_words, words

_BRACKETS = {")": "(", "]": "[", "}": "{", "”": "“", "）": "（", "》": "《"}
_MONEY = re.compile(r"\\\$|\$(?=\d[\d.,]*(?:[kKmMbB]n?)?(?:\s|$|[-,:;?)]))")


def form(source: Source, title: Title, criteria: Criteria) -> Iterator[Remark]:
    fault = form_fault(title.plain, source.language)
    fault = fault or source.language.grammar_fault(title.plain, source.text)
    if not fault and words(title.plain) == words(source.sentences[0]):
        fault = "echoed the first sentence"
    if fault:
        yield Remark("form", f"The title {fault}.", fault)


def form_fault(title: str, language: Language) -> str | None:
    """What makes a title in sentence case ill-formed, if anything."""
    prose = MATHS.sub("x", title)
    if not content_words(title) or "\ufffd" in title or not title.isprintable():
        return "had no readable words"
    if not _is_balanced(title) or "$" in _MONEY.sub("", prose) or prose.count('"') % 2:
        return "left a bracket, a quote or maths open"
    if prose[0] in ",;:.-–—)]?!" or prose[-1] in ",;:-–—/\\&=<>_^" or _ends_open(prose, language):
        return "stopped short of a whole phrase"
    if _repeats_itself(prose):
        return "repeated itself"
    return None


def _is_balanced(title: str) -> bool:
    # Maths may hold a half-open interval, so there only braces count.
    prose = MATHS.sub(lambda found: re.sub(r"\\[{}]|[^{}]", "", found.group()), title)
    opened = []
    for char in prose:
        if char in _BRACKETS.values():
            opened.append(char)
        elif char in _BRACKETS and (not opened or opened.pop() != _BRACKETS[char]):
            return False
    return not opened


def _ends_open(prose: str, language: Language) -> bool:
    clauses = (clause.split() for clause in re.split(r"[:;)]", prose.rstrip("?!.")))
    return any(clause and clause[-1] in language.open_ended for clause in clauses)


def _repeats_itself(prose: str) -> bool:
    keys = [singular(word) if word not in STOP_WORDS else "" for word in words(prose)]
    pairs = Counter(pair for pair in pairwise(keys) if all(pair))
    long = Counter(key for key in keys if len(key) > 2 and not IDEOGRAPH.match(key))
    doubled = any(a == b and len(a) > 1 for a, b in pairwise(prose.lower().split()))
    return doubled or any(n > 1 for n in pairs.values()) or any(n > 2 for n in long.values())

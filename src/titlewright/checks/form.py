"""Whether a title is a whole, well-formed phrase, and how to shorten one that stays so."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from titlewright.text.words import (
    ARTICLES,
    AUXILIARIES,
    CONJUNCTIONS,
    IDEOGRAPH,
    MATHS,
    PREPOSITIONS,
    STOP_WORDS,
    content_words,
    singular,
    words,
)

_OPEN_ENDED = (
    ARTICLES
    | CONJUNCTIONS
    | PREPOSITIONS
    | AUXILIARIES
    | frozenset(
        """that which whose who whom where when whether if than its their our his her your this
        these those using based versus compared including such very both either each not no non
        while because""".split()
    )
)
_BRACKETS = {")": "(", "]": "[", "}": "{", "”": "“", "）": "（", "》": "《"}
_MONEY = re.compile(r"\\\$|\$(?=\d[\d.,]*(?:[kKmMbB]n?)?(?:\s|$|[-,:;?)]))")
# A cut before one of these leaves a whole phrase. "Of", "on" and "to" complete the word before.
_CUT = re.compile(
    r"[:;,?] | [-–—]+ | \(| (?=(?:in|for|with|via|using|through|under|from|by|at|during|after"
    r"|among|across|without|near|within|over|and|based on) )"
)
_NEEDS_PARTNER = re.compile(
    r"\b(?:between|both)\b(?!.* and )|^from\b(?!.* to )"
    r"|\b(?:effects?|impacts?|influence|role|comparison) of\b(?!.* (?:on|in|and|with|for) )",
    re.IGNORECASE,
)
_TAKES_OBJECT = re.compile(r"(?:ed|ly|al|ive|ous|ic|able|er|\bdue)$")


def form_fault(title: str) -> str | None:
    """What makes a title in sentence case ill-formed, if anything."""
    prose = MATHS.sub("x", title)
    if not content_words(title) or "\ufffd" in title or not title.isprintable():
        return "had no readable words"
    if not _is_balanced(title) or "$" in _MONEY.sub("", prose) or prose.count('"') % 2:
        return "left a bracket, a quote or maths open"
    if prose[0] in ",;:.-–—)]?!" or prose[-1] in ",;:-–—/\\&=<>_^" or _ends_open(prose):
        return "stopped short of a whole phrase"
    if _repeats_itself(prose):
        return "repeated itself"
    return None


def shorter_phrases(title: str) -> Iterator[str]:
    """Whole phrases within `title`: its beginnings, and those of its subtitle."""
    for phrase in dict.fromkeys([title, title.partition(": ")[2]]):
        if phrase and phrase != title:
            yield phrase
        for cut in _CUT.finditer(phrase):
            start = phrase[: cut.start() + (cut.group() == "? ")]
            mid_clause = cut.group() in (" ", ", ")
            if mid_clause and (_NEEDS_PARTNER.search(start) or _TAKES_OBJECT.search(start)):
                continue
            if len(content_words(start)) > 1:
                yield start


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


def _ends_open(prose: str) -> bool:
    clauses = (clause.split() for clause in re.split(r"[:;)]", prose.rstrip("?!.")))
    return any(clause and clause[-1] in _OPEN_ENDED for clause in clauses)


def _repeats_itself(prose: str) -> bool:
    keys = [singular(word) if word not in STOP_WORDS else "" for word in words(prose)]
    pairs = Counter(pair for pair in pairwise(keys) if all(pair))
    long = Counter(key for key in keys if len(key) > 2 and not IDEOGRAPH.match(key))
    doubled = any(a == b and len(a) > 1 for a, b in pairwise(prose.lower().split()))
    return doubled or any(n > 1 for n in pairs.values()) or any(n > 2 for n in long.values())

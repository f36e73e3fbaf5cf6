"""Choosing a few titles that are different ideas."""

from dataclasses import replace
from itertools import accumulate

from titlewright.records import Candidate
from titlewright.text.acronyms import spelt_out
from titlewright.text.kinds import kind_of
from titlewright.text.lang.english.words import STOP_WORDS
from titlewright.text.source import Source
from titlewright.text.stems import SHORT, stem
from titlewright.text.words import words

# What a title's score loses for having just the words of the chosen ones, and gains for being of a
# kind that none of them is.
_LIKENESS_COST, _NEW_KIND = 0.3, 0.04
# A title that is more like a chosen one than this is a near copy, and is never offered.
_NEAR_COPY = 0.8


def diversify(pool: list[Candidate], n: int, name: str | None, source: Source) -> list[Candidate]:
    """The first of `pool`, then at each step the best that is least like those chosen.

    If none leads with `name` by the last step, that step takes one that does.
    """
    if not pool or n == 1:
        return pool[:1]
    stems = {candidate: _stems(candidate.title, source) for candidate in pool}
    kinds = {candidate: kind_of(candidate.title, source.language) for candidate in pool}
    chosen, left = pool[:1], pool[1:]

    def likeness(candidate: Candidate) -> list[float]:
        return [overlap(stems[candidate], stems[other]) for other in chosen]

    def worth(candidate: Candidate) -> float:
        is_new = all(kinds[candidate] != kinds[other] for other in chosen)
        alike = likeness(candidate)
        mean = (max(alike) + sum(alike) / len(alike)) / 2
        return candidate.score - _LIKENESS_COST * mean + _NEW_KIND * is_new

    while len(chosen) < n and (left := [c for c in left if max(likeness(c)) <= _NEAR_COPY]):
        if name and len(chosen) == n - 1 and not any(_leads_with(c.title, name) for c in chosen):
            left = [c for c in left if _leads_with(c.title, name)] or left
        chosen.append(max(left, key=worth))
    scores = accumulate((candidate.score for candidate in chosen), min)
    return [replace(c, score=score) for c, score in zip(chosen, scores, strict=True)]


def overlap(one: frozenset[str], other: frozenset[str]) -> float:
    """Dice's coefficient."""
    return 2 * len(one & other) / (len(one) + len(other)) if one or other else 1.0


def _stems(title: str, source: Source) -> frozenset[str]:
    """An acronym counts as the words that it stands for, so that it makes no title new."""
    held = words(spelt_out(title, source.head.text))
    return frozenset(stem(word, SHORT) for word in held if word not in STOP_WORDS)


def _leads_with(title: str, name: str) -> bool:
    return words(title)[: len(words(name))] == words(name)

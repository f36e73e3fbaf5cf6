"""Choosing a few titles that differ from each other."""

from collections.abc import Iterable
from dataclasses import replace

from titlewright.records import Candidate
from titlewright.text.words import content_words, words

# How much of its score a title loses for sharing all its words with one already chosen.
_LIKENESS_COST = 0.25


def diversify(pool: list[Candidate], n: int, name: str | None) -> list[Candidate]:
    """The first of `pool`, then at each step the best that is least like those chosen.

    Titles with the same content words count as one. If none leads with `name` by the last
    step, that step takes one that does.
    """
    if not pool or n == 1:
        return pool[:1]
    by_content: dict[frozenset[str], Candidate] = {}
    for candidate in [pool[0], *sorted(pool[1:], key=lambda candidate: -candidate.score)]:
        by_content.setdefault(frozenset(content_words(candidate.title)), candidate)
    first, *left = by_content
    taken, chosen = [first], [by_content[first]]
    while left and len(chosen) < n:
        if name and len(chosen) == n - 1 and not any(_leads_with(c.title, name) for c in chosen):
            left = [c for c in left if _leads_with(by_content[c].title, name)] or left
        best = max(left, key=lambda c: by_content[c].score - _LIKENESS_COST * _likeness(c, taken))
        left.remove(best)
        taken.append(best)
        candidate = by_content[best]
        chosen.append(replace(candidate, score=min(candidate.score, chosen[-1].score)))
    return chosen


def _likeness(content: frozenset[str], others: Iterable[frozenset[str]]) -> float:
    """The greatest share of `content` that another title holds too."""
    return max(len(content & other) for other in others) / max(1, len(content))


def _leads_with(title: str, name: str) -> bool:
    return words(title)[: len(words(name))] == words(name)

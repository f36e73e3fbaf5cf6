"""More candidates from those that a generator wrote, at no cost in decoding."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations

from titlewright.ranking.form import shorter_phrases
from titlewright.records import Candidate
from titlewright.text.words import STOP_WORDS, content_words, words

_NAMED, _JOINED = 5, 24


def named(pool: Sequence[Candidate], name: str) -> list[Candidate]:
    """Titles of the form "NAME: …"."""
    found: dict[str, Candidate] = {}
    for candidate in pool:
        for phrase in [candidate.title, *sorted(shorter_phrases(candidate.title), key=len)[::-1]]:
            if ": " not in phrase and not _holds(phrase, name) and len(content_words(phrase)) > 2:
                title = f"{name}: {phrase}"
                found.setdefault(title, Candidate(title, candidate.score, origin="named"))
                break
    return list(found.values())[:_NAMED]


def leads_with(title: str, name: str) -> bool:
    return words(title)[: len(words(name))] == words(name)


def _holds(phrase: str, name: str) -> bool:
    return f" {' '.join(words(name))} " in f" {' '.join(words(phrase))} "


def joined(pool: Sequence[Candidate]) -> list[Candidate]:
    """One title's start with another's end, where both pass through the same two words."""
    known = {candidate.title for candidate in pool}
    found: dict[str, Candidate] = {}
    for first, second in permutations(pool, 2):
        for title in _crossings(first.title.split(), second.title.split()):
            score = min(first.score, second.score)
            if title not in known and (title not in found or found[title].score < score):
                found[title] = Candidate(title, score, origin="joined")
    return sorted(found.values(), key=lambda candidate: -candidate.score)[:_JOINED]


def _crossings(first: list[str], second: list[str]) -> Iterator[str]:
    places = {pair: i for i, pair in enumerate(pairwise(second))}
    for i, pair in enumerate(pairwise(first)):
        if pair in places and not STOP_WORDS.issuperset(pair):
            title = " ".join(first[:i] + second[places[pair] :])
            if len(re.findall(r"[:?]", title)) < 2:
                yield title

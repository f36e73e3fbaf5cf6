"""Titles that lead with the name of the text's own method, made from a generator's others."""

from collections.abc import Sequence

from titlewright.checks.form import shorter_phrases
from titlewright.records import Candidate
from titlewright.text.words import content_words, words

_NAMED = 5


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

"""The words and sentences of a text that stand behind a title."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from nltk.stem.porter import PorterStemmer

from titlewright.text.cleaning import clean
from titlewright.text.sentences import split_sentences
from titlewright.text.words import STOP_WORDS, WORD, words

_READ = 200_000
_SENTENCES = 3
_stem: Callable[[str], str] = lru_cache(maxsize=1 << 14)(PorterStemmer().stem)

Role = Literal["shared", "new", "plain"]


@dataclass(frozen=True)
class Span:
    """`shared`: title and text both have a form of this word. `new`: only the title has."""

    text: str
    role: Role


@dataclass(frozen=True)
class Evidence:
    """A title, and the few sentences that hold most of its words, each as a run of spans."""

    title: list[Span]
    sentences: list[list[Span]]


def evidence(text: str, titles: list[str]) -> list[Evidence]:
    sentences = split_sentences(clean(text[:_READ]))
    stems = list(map(_stems, sentences))
    known = set().union(*stems)
    return [
        Evidence(
            list(_spans(title, known, "new")),
            [
                list(_spans(sentences[i], _stems(title), "plain"))
                for i in _covering(stems, _stems(title))
            ],
        )
        for title in titles
    ]


def _stems(text: str) -> set[str]:
    return {_stem(word) for word in words(text) if word not in STOP_WORDS}


def _covering(sentences: list[set[str]], wanted: set[str]) -> list[int]:
    """Each time, the sentence that has most of what is still wanted."""
    chosen: list[int] = []
    while len(chosen) < _SENTENCES and any(gains := [len(s & wanted) for s in sentences]):
        chosen.append(best := gains.index(max(gains)))
        wanted = wanted - sentences[best]
    return sorted(chosen)


def _spans(text: str, shared: set[str], otherwise: Role) -> Iterator[Span]:
    end = 0
    for found in WORD.finditer(text):
        word = found.group().lower()
        role: Role = "shared" if _stem(word) in shared else otherwise
        if word not in STOP_WORDS and role != "plain":
            if found.start() > end:
                yield Span(text[end : found.start()], "plain")
            yield Span(found.group(), role)
            end = found.end()
    if text[end:]:
        yield Span(text[end:], "plain")

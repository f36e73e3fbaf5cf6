"""The words and sentences of a text that stand behind a title."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from titlewright.text.cleaning import clean
from titlewright.text.lang.english.words import STOP_WORDS
from titlewright.text.sentences import split_sentences
from titlewright.text.stems import WordForms
from titlewright.text.words import WORD, words

_READ = 200_000
_SENTENCES = 3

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


class _Words:
    """The forms of words that the checks accept. A number or a very short word has only one."""

    def __init__(self, text: str) -> None:
        self._words = set(words(text)) - STOP_WORDS
        self._forms = WordForms(self._words)

    def __contains__(self, word: str) -> bool:
        return word in (self._forms if len(word) > 2 and word.isalpha() else self._words)


def evidence(text: str, titles: list[str]) -> list[Evidence]:
    sentences = split_sentences(clean(text[:_READ]))
    held = list(map(_Words, sentences))
    found = []
    for title in titles:
        content = set(words(title)) - STOP_WORDS
        shared = [{word for word in content if word in each} for each in held]
        chosen = [
            list(_spans(sentences[i], partial(_is_form, shared[i]), "plain"))
            for i in _covering(shared, content)
        ]
        in_text = set().union(*shared)
        found.append(Evidence(list(_spans(title, in_text.__contains__, "new")), chosen))
    return found


def _is_form(title_words: set[str], word: str) -> bool:
    return any(map(_Words(word).__contains__, title_words))


def _covering(sentences: list[set[str]], wanted: set[str]) -> list[int]:
    """Each time, the sentence that has most of what is still wanted."""
    chosen: list[int] = []
    while len(chosen) < _SENTENCES and any(gains := [len(s & wanted) for s in sentences]):
        chosen.append(best := gains.index(max(gains)))
        wanted = wanted - sentences[best]
    return sorted(chosen)


def _spans(text: str, is_shared: Callable[[str], bool], otherwise: Role) -> Iterator[Span]:
    end = 0
    for found in WORD.finditer(text):
        word = found.group().lower()
        role: Role = "shared" if is_shared(word) else otherwise
        if word not in STOP_WORDS and role != "plain":
            if found.start() > end:
                yield Span(text[end : found.start()], "plain")
            yield Span(found.group(), role)
            end = found.end()
    if text[end:]:
        yield Span(text[end:], "plain")

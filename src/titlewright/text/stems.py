"""Telling whether two words are forms of one."""

import re
from collections.abc import Iterable

from titlewright.text.lang.english.words import singular

#: Stored relevance weights were fitted with stems of `LONG` letters. `SHORT` ones join more forms.
LONG, SHORT = 6, 5
_VERB_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed)$")


def stem(word: str, letters: int = LONG) -> str:
    """The first letters of a lower-case word's singular."""
    return singular(word)[:letters]


class WordForms:
    """Holds each lower-case word of which one of `words` is a form or a longer form."""

    def __init__(self, words: Iterable[str]) -> None:
        stems = {stem(word, SHORT) for word in words}
        self._beginnings = {key[:end] for key in stems for end in range(1, SHORT + 1)}

    def __contains__(self, word: str) -> bool:
        return _VERB_ENDING.sub("", singular(word))[:SHORT] in self._beginnings

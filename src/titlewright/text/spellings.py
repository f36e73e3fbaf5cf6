"""How a text spells its words."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from titlewright.text.lang.english.words import STOP_WORDS, singular
from titlewright.text.sentences import split_sentences
from titlewright.text.words import MATHS, cased_words

# "MAIN RESULTS:" is a label of a structured abstract, not an acronym.
_LABEL = re.compile(r"^[A-Z][A-Z ,&/()-]{2,40}:")
# A trial's registry doesn't make "controlled trial" a name.
_REGISTRY = re.compile(r"\b(?:Controlled|Clinical) Trials? (?=Regist|Number|ISRCTN|NCT)")
_ABBREVIATED_SPECIES = re.compile(r"\b[A-Z]\. ([a-z]{3,})")


def is_coined(word: str) -> bool:
    """Whether a capital stands past the first letter, as in mRNA, FastFold and WHO."""
    return not word[1:].islower() and word[1:] != word[1:].lower()


def _key(word: str) -> str:
    return singular(word.lower())


class Spellings:
    """The spellings in one text. A capital that opens a sentence is no evidence."""

    def __init__(self, text: str, sentences: Sequence[str] = ()) -> None:
        """Pass the text's `sentences` if they are known."""
        self.species = set(_ABBREVIATED_SPECIES.findall(text)) - STOP_WORDS
        #: Names that stay in lower case even where they open a sentence.
        self.small_names: set[str] = set()
        self._forms: dict[str, Counter[str]] = defaultdict(Counter)
        self._capital: dict[object, bool] = {}
        if (prose := _REGISTRY.sub("", MATHS.sub("X", text))) != text or not sentences:
            sentences = split_sentences(prose)
        for sentence in sentences:
            for clause in _LABEL.sub("", sentence).split(": "):
                self._add(cased_words(clause))
        if any(sentence[0].isupper() for sentence in sentences):
            openers = (cased_words(s)[0] for s in sentences if s[0].isalpha() and s[0].islower())
            self.small_names = set(openers) - STOP_WORDS

    def _add(self, clause: list[str]) -> None:
        for word in clause:
            self._forms[word.lower()][word] += 1
        evidence: list[tuple[object, str]] = [(_key(word), word) for word in clause[1:]]
        for place, (left, right) in enumerate(pairwise(clause)):
            if left.lower() not in STOP_WORDS and right.lower() not in STOP_WORDS:
                evidence.append(((_key(left), _key(right), "right"), right))
                if place:
                    evidence.append(((_key(left), _key(right), "left"), left))
        for key, word in evidence:
            self._capital[key] = self._capital.get(key, True) and not word.islower()

    def coined(self, word: str) -> str | None:
        """The text's spelling of `word`, if that is one that no case style may change."""
        forms = self._forms.get(word.lower())
        if not forms:
            return None
        if word in forms and is_coined(word):
            return word
        if word.lower() in STOP_WORDS:
            return None
        fixed = all(is_coined(form) or (len(form) > 1 and not form.isalpha()) for form in forms)
        return (word if word in forms else forms.most_common(1)[0][0]) if fixed else None

    def __contains__(self, word: str) -> bool:
        return word.lower() in self._forms

    def is_name(self, left: str, word: str, right: str) -> bool | None:
        """Whether the text always gives `word` a capital; None if it doesn't show.

        The same neighbours count first: "Answer Set Programming" keeps its capitals in a text
        that also speaks of a set.
        """
        keys = (_key(left), _key(word), "right"), (_key(word), _key(right), "left")
        in_phrase = [self._capital[key] for key in keys if key in self._capital]
        return all(in_phrase) if in_phrase else self._capital.get(_key(word))

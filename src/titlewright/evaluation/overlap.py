"""Word overlap with the author's title: ROUGE, and the word F1 of Jin and Hauptmann."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from nltk.stem.porter import PorterStemmer
from rouge_score.rouge_scorer import RougeScorer

from titlewright.text.lang.english.words import STOP_WORDS
from titlewright.text.words import words

ROUGE = ("rouge1", "rouge2", "rougeL", "rougeLsum")

_stem = lru_cache(maxsize=100_000)(PorterStemmer().stem)


class _Words:
    """rouge-score's tokens, extended to every script unless `compatible`."""

    def __init__(self, *, compatible: bool) -> None:
        self._compatible = compatible

    def tokenize(self, text: str) -> list[str]:
        if self._compatible:
            found = re.findall("[a-z0-9]+", text.lower())
        else:
            found = words(unicodedata.normalize("NFC", text))
        return [_stem(word) if len(word) > 3 and word.isascii() else word for word in found]


class Rouge:
    """Stemmed ROUGE F1. `compatible` gives rouge-score's own values, blind outside ASCII."""

    def __init__(self, *, compatible: bool = False, names: Sequence[str] = ROUGE) -> None:
        self._scorer = RougeScorer(list(names), tokenizer=_Words(compatible=compatible))

    def score(self, title: str, reference: str) -> dict[str, float]:
        return {name: s.fmeasure for name, s in self._scorer.score(reference, title).items()}


def word_f1(title: str, reference: str) -> float:
    """F1 between the two sets of unstemmed words, without stop words."""
    ours, theirs = (set(words(text)) - STOP_WORDS for text in (title, reference))
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours and theirs else 0.0

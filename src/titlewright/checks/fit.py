"""The signals that tell whether a title belongs to a text."""

import math
from itertools import pairwise

from titlewright.reranking.linear import Signals
from titlewright.reranking.word_model import WordModel
from titlewright.text.lang.english.words import STOP_WORDS
from titlewright.text.lexicon import Lexicon
from titlewright.text.source import Source
from titlewright.text.stems import stem
from titlewright.text.words import words

FIT = "fit.npz"
FIT_SIGNALS = ("supported", "phrases", "expected", "covered", "evidence", "foreign", "most_foreign")


class Fit:
    """One text, ready for any number of titles."""

    def __init__(self, source: Source, lexicon: Lexicon, word_model: WordModel) -> None:
        self._lexicon = lexicon
        stems = [stem(word) for word in source.words if word not in STOP_WORDS]
        self._stems, self._pairs = set(stems), set(pairwise(stems))
        self._by_stem: dict[str, float] = {}
        for key, probability in word_model.content_probabilities(source).items():
            self._by_stem[stem(key)] = max(probability, self._by_stem.get(stem(key), 0))

    def signals(self, title: str) -> Signals:
        content = [word for word in words(title) if word not in STOP_WORDS]
        stems = list(map(stem, content))
        distinct = dict(zip(stems, self._lexicon.rows(content).tolist(), strict=True))
        idf = {key: float(self._lexicon.idf[row]) + 0.1 for key, row in distinct.items()}
        probabilities = {
            key: self._by_stem.get(key, 0.05) for key in distinct if key in self._stems
        }
        foreign = [self._surprise(row) for key, row in distinct.items() if key not in probabilities]
        evidence = sum(
            math.log(c / self._prior(distinct[key]) + 1) for key, c in probabilities.items()
        )
        squares = sum(probability**2 for probability in self._by_stem.values()) + 0.1
        size = len(distinct) + 1
        return {
            "supported": sum(idf[key] for key in probabilities) / (sum(idf.values()) + 1),
            "phrases": sum(pair in self._pairs for pair in set(pairwise(stems))) / size,
            "expected": sum(probabilities.values()) / size,
            "covered": sum(probability**2 for probability in probabilities.values()) / squares,
            "evidence": evidence / size,
            "foreign": sum(foreign) / math.sqrt(size),
            "most_foreign": max(foreign, default=0.0),
        }

    def _prior(self, row: int) -> float:
        """The share of all titles that hold a word."""
        lexicon = self._lexicon
        return float(lexicon.in_both[row] + lexicon.in_title_only[row] + 1) / (lexicon.records + 1)

    def _surprise(self, row: int) -> float:
        """How seldom a title holds this word while its text doesn't, in nats."""
        alone, both = float(self._lexicon.in_title_only[row]), float(self._lexicon.in_both[row])
        return -math.log((alone + 0.3) / (alone + both + 3))

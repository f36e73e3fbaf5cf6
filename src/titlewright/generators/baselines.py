"""The trivial systems that every table needs."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from titlewright.generators.base import Brief, Generator, Passage, Pool
from titlewright.options import Options
from titlewright.records import Candidate
from titlewright.text.lang.english.words import STOP_WORDS
from titlewright.text.lexicon import Lexicon
from titlewright.text.sentences import first_sentence
from titlewright.text.source import Source
from titlewright.text.words import cased_words, count_words, join_words

_LONGEST = 200


@dataclass(frozen=True, kw_only=True)
class BaselineSettings:
    #: How many content words. With 0, `lead` gives the whole first sentence.
    words: int = 0

    def __post_init__(self) -> None:
        if not 0 <= self.words <= _LONGEST:
            raise ValueError(f"words is from 0 to {_LONGEST}")


class _Baseline(Generator[Brief]):
    baseline = True

    def __init__(self, settings: BaselineSettings) -> None:
        self._words = settings.words

    def plan(
        self, source: Source, passage: Passage, options: Options, pools: Sequence[Pool]
    ) -> Iterator[Brief]:
        yield Brief(passage, options)

    def generate(self, brief: Brief) -> Pool:
        return [Candidate(self.title(brief.passage.text, brief.options), 1.0)]

    @abstractmethod
    def title(self, text: str, options: Options) -> str: ...


class Lead(_Baseline):
    """The first sentence, or the first few content words."""

    def title(self, text: str, options: Options) -> str:
        if self._words:
            content = (word for word in cased_words(text) if word.lower() not in STOP_WORDS)
            return _cut(list(islice(content, self._words)), options)
        sentence = first_sentence(text).rstrip(".。")
        if options.fits(sentence) and len(sentence) < 10 * _LONGEST:
            return sentence
        spaced = sentence.split()
        parts = spaced if len(spaced) == count_words(sentence) else cased_words(sentence)
        return _cut(parts[:_LONGEST], options)


class Keywords(_Baseline):
    """The words with the highest tf·idf, in the order of the text."""

    def __init__(self, settings: BaselineSettings, lexicon: Lexicon) -> None:
        super().__init__(settings)
        self._lexicon = lexicon

    def title(self, text: str, options: Options) -> str:
        cased = [w for w in cased_words(text) if w.lower() not in STOP_WORDS and not w.isdigit()]
        counts = Counter(map(str.lower, cased))
        spelling = {word.lower(): word for word in reversed(cased)}
        found = list(counts)
        weights = np.array(list(counts.values())) * self._lexicon.idf[self._lexicon.rows(found)]
        best = np.argsort(-weights, kind="stable")
        for size in range(self._words or 6, 0, -1):
            if options.fits(title := join_words(spelling[found[i]] for i in sorted(best[:size]))):
                return title
        return ""


def _cut(parts: list[str], options: Options) -> str:
    """As many of the first words as fit, ending on a content word."""
    while parts and not (options.fits(join_words(parts)) and parts[-1].lower() not in STOP_WORDS):
        parts.pop()
    return join_words(parts).rstrip(",;:")

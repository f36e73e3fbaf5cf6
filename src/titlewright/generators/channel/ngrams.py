"""A trigram model of titles, smoothed by interpolated absolute discounting."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Self

import numpy as np

from titlewright.runtime.arrays import Array

_DISCOUNT = 0.75
_UNSEEN = 0.5  # what every word's unigram count starts from


class _Order:
    """Counts of (context, word), sorted by context · size + word."""

    def __init__(self, keys: Array, counts: Array, size: int, contexts: int) -> None:
        self.keys, self.counts, self._size = keys, counts, size
        context = keys // size
        totals = np.bincount(context, counts, contexts + 1)
        kinds = np.bincount(context, minlength=contexts + 1)
        self._own = np.append((counts - _DISCOUNT) / totals[context], 0)
        self._left = np.where(totals > 0, _DISCOUNT * kinds / np.maximum(totals, 1), 1)

    def rows(self, context: Array, word: Array) -> Array:
        """Each pair's place among the keys; the place past the last if it was never seen."""
        keys = context * self._size + word
        places = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[places] == keys, places, len(self.keys))

    def probability(self, context: Array, word: Array, lower: Array) -> Array:
        """max(c(h, w) - D, 0) / c(h), plus what the discount freed times the lower order's."""
        probability: Array = self._own[self.rows(context, word)] + self._left[context] * lower
        return probability


class TitleModel:
    """Words are numbers below `size - 1`; that last number is the edge of a title."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.arrays = arrays
        self.size = len(arrays["unigrams"])
        self.edge = self.size - 1
        #: P(tw): the model's own lowest order.
        self.unigram: Array = (arrays["unigrams"] + _UNSEEN) / (arrays["unigrams"] + _UNSEEN).sum()
        # Keys are stored as their differences, which compress well.
        keys = [np.cumsum(arrays[f"{n}_steps"], dtype=np.int64) for n in ("bigram", "trigram")]
        self._bigrams = _Order(keys[0], arrays["bigram_counts"], self.size, self.size)
        self._trigrams = _Order(keys[1], arrays["trigram_counts"], self.size, len(keys[0]))

    @classmethod
    def fit(cls, titles: Iterable[Sequence[int]], words: int) -> Self:
        edge, size = words, words + 1
        stream = np.array([edge, *(w for title in titles for w in (*title, edge))], np.int64)
        bigrams, rows, bigram_counts = np.unique(
            stream[:-1] * size + stream[1:], return_inverse=True, return_counts=True
        )
        within = stream[1:-1] != edge  # A trigram never spans two titles.
        trigrams, trigram_counts = np.unique(
            (rows[:-1] * size + stream[2:])[within], return_counts=True
        )
        return cls(
            {
                "unigrams": np.bincount(stream[1:], minlength=size).astype(np.uint32),
                "bigram_steps": np.diff(bigrams, prepend=0),
                "bigram_counts": bigram_counts.astype(np.uint32),
                "trigram_steps": np.diff(trigrams, prepend=0),
                "trigram_counts": trigram_counts.astype(np.uint32),
            }
        )

    def bigram(self, last: Array, words: Array) -> Array:
        """P(word | last) as [histories, words]."""
        return self._bigrams.probability(last[:, None], words[None], self.unigram[words][None])

    def trigram(self, before: Array, last: Array, words: Array, bigram: Array) -> Array:
        """P(word | before, last) as [histories, words], given `bigram(last, words)`."""
        contexts = self._bigrams.rows(before, last)
        seen, result = contexts < len(self._bigrams.keys), bigram.copy()
        result[seen] = self._trigrams.probability(contexts[seen, None], words[None], bigram[seen])
        return result

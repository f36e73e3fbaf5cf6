"""The fields of a corpus: which one a text is in, and how long its titles are."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

import numpy as np

from titlewright.runtime.arrays import Array, load_arrays, pack_words, save_arrays, unpack_words
from titlewright.text.lexicon import Lexicon
from titlewright.text.words import count_words, words

FIELDS = "fields.npz"
_LEAST_TITLES = 30
_READ = 4000


class Fields:
    """Naive Bayes over the lexicon's words, with equal priors. The field "" is all of them."""

    def __init__(self, arrays: Mapping[str, Array], lexicon: Lexicon) -> None:
        self._arrays, self._lexicon = arrays, lexicon
        self.names = unpack_words(arrays["names"])
        self._evidence = arrays["evidence"]  # [words, fields]
        self._lengths = dict(zip([*self.names, ""], arrays["lengths"].tolist(), strict=True))

    @classmethod
    def fit(cls, records: Sequence[tuple[str, str, str]], lexicon: Lexicon) -> Self:
        """From (field, title, text). A field with few titles is left out."""
        groups = defaultdict(list)
        for field, title, text in records:
            groups[" ".join(field.split())].append((title, text))
        names = sorted(name for name, got in groups.items() if name and len(got) >= _LEAST_TITLES)
        counts = np.zeros((len(lexicon.in_text), len(names)))
        for column, name in enumerate(names):
            for _, text in groups[name]:
                counts[lexicon.rows(list(set(words(text[:_READ])))), column] += 1
        overall = (counts.sum(axis=1, keepdims=True) + 1) / (counts.sum() + len(counts))
        smoothed = (counts + len(counts) * overall) / (counts.sum(axis=0) + len(counts))
        titles = [[title for title, _ in groups[name]] for name in names]
        lengths = [
            np.percentile(list(map(count_words, group)), [5, 50, 95], method="nearest")
            for group in [*titles, [title for _, title, _ in records]]
        ]
        arrays = {
            "names": pack_words(names),
            "evidence": np.log(smoothed / overall).round(1).astype(np.float16),
            "lengths": np.array(lengths),
        }
        return cls(arrays, lexicon)

    def guess(self, text: str) -> str:
        if not self.names:
            return ""
        rows = self._lexicon.rows(sorted(set(words(text[:_READ]))))
        return self.names[int(self._evidence[rows].sum(axis=0, dtype=float).argmax())]

    def lengths(self, field: str) -> list[int]:
        """The 5th, 50th and 95th percentiles of its titles' lengths in words."""
        lengths: list[int] = self._lengths[field]
        return lengths

    def save(self, folder: Path) -> None:
        save_arrays(folder / FIELDS, self._arrays)

    @classmethod
    def load(cls, folder: Path, lexicon: Lexicon) -> Self:
        return cls(load_arrays(folder / FIELDS), lexicon)

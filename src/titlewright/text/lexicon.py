"""What a corpus says about each word: how it is spelt, how rare it is, how often it titles."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

import numpy as np

from titlewright.runtime.arrays import Array, load_arrays, pack_words, save_arrays, unpack_words
from titlewright.text.lang.english.words import singular
from titlewright.text.words import cased_words, words

LEXICON = "lexicon.npz"
# A word is ordinary, and no name, if this share of its uses is in lower case.
_ORDINARY_SHARE = 0.3
_LARGE_CORPUS = 5000


class Lexicon:
    """Counts of records per word. The last row is zero, and stands for every unknown word."""

    def __init__(self, spellings: list[str], counts: Array, records: int) -> None:
        self.spellings, self.records = spellings, records
        self.index = {spelling.lower(): i for i, spelling in enumerate(spellings)}
        self._counts = counts
        # Records with the word in the text; in the text and the title; in the title alone.
        self.in_text, self.in_both, self.in_title_only = counts.astype(np.float32)
        self.idf: Array = np.log((records + 1) / (self.in_text + 1))

    @classmethod
    def fit(cls, pairs: Iterable[tuple[str, str]]) -> Self:
        """Count (title, text) pairs. A large corpus's words in under 3 records are dropped."""
        forms: Counter[str] = Counter()
        in_text: Counter[str] = Counter()
        in_both: Counter[str] = Counter()
        in_title_only: Counter[str] = Counter()
        records = 0
        for title, text in pairs:
            records += 1
            cased = set(cased_words(text))
            text_words, title_words = set(map(str.lower, cased)), set(words(title))
            forms.update(cased)
            in_text.update(text_words)
            in_both.update(text_words & _with_number_variants(title_words))
            in_title_only.update(title_words - text_words)
        least = 3 if records >= _LARGE_CORPUS else 1
        known = sorted(word for word, n in (in_text + in_title_only).items() if n >= least)
        usual = {form.lower(): form for form in sorted(forms, key=lambda f: (forms[f], f))}
        spellings = [w if forms[w] >= _ORDINARY_SHARE * in_text[w] else usual[w] for w in known]
        columns = [[count[w] for w in known] + [0] for count in (in_text, in_both, in_title_only)]
        return cls(spellings, np.array(columns, np.uint32), records)

    def rows(self, lower_words: Sequence[str]) -> Array:
        unknown = len(self.spellings)
        return np.array([self.index.get(word, unknown) for word in lower_words], np.intp)

    def spelling(self, word: str) -> str:
        """The corpus's usual spelling of a lower-case word."""
        return self.spellings[self.index[word]] if word in self.index else word

    def is_ordinary(self, word: str) -> bool:
        """Whether the corpus knows `word`, and not as a name or an acronym."""
        lower = word.lower()
        return lower in self.index and self.spelling(lower) == lower

    def save(self, folder: Path) -> None:
        arrays = {"spellings": pack_words(self.spellings), "counts": self._counts}
        save_arrays(folder / LEXICON, arrays | {"records": np.array(self.records)})

    @classmethod
    def load(cls, folder: Path) -> Self:
        arrays = load_arrays(folder / LEXICON)
        return cls(unpack_words(arrays["spellings"]), arrays["counts"], int(arrays["records"]))


def _with_number_variants(lower_words: set[str]) -> set[str]:
    singulars = set(map(singular, lower_words))
    return lower_words | singulars | {word + "s" for word in singulars}

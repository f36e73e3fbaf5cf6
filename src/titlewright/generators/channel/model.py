"""What a noisy-channel model learns from title-text pairs, and its file."""

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path
from typing import Self

import numpy as np
from scipy import sparse

from titlewright.errors import InputError
from titlewright.generators.channel.ngrams import TitleModel
from titlewright.generators.channel.translation import fit_translation
from titlewright.runtime.arrays import Array, load_arrays, save_arrays
from titlewright.text.lang.english.words import STOP_WORDS
from titlewright.text.lexicon import Lexicon
from titlewright.text.words import words

CHANNEL = "channel.npz"
EM_ROUNDS = 5
_TABLE_ENTRIES = 1_500_000


@dataclass(frozen=True)
class ChannelModel:
    """Words are numbered by the lexicon. Stop words are removed from titles, not from texts."""

    lexicon: Lexicon
    #: P(tw|dw) as [document words, title words].
    translation: sparse.csr_array
    #: P(T) for titles without their stop words, as in the paper.
    bare: TitleModel
    #: P(T) for whole titles, for readable output.
    readable: TitleModel
    #: The number of training titles of each length in words.
    lengths: Array

    @classmethod
    def fit(cls, pairs: Sequence[tuple[str, str]], rounds: int = EM_ROUNDS) -> Self:
        lexicon = Lexicon.fit(pairs)
        whole = [words(title) for title, _ in pairs]
        bare = [[word for word in title if word not in STOP_WORDS] for title in whole]
        titles = _counts(bare, lexicon)
        if not titles.nnz:
            raise InputError("The corpus's titles hold only stop words, or only words used once.")
        documents = _counts((words(text) for _, text in pairs), lexicon)
        translation = fit_translation(titles, documents, rounds=rounds, entries=_TABLE_ENTRIES)
        size = len(lexicon.spellings) + 1  # with the unknown word
        bare_model, readable_model = (
            TitleModel.fit((lexicon.rows(title).tolist() for title in form), size)
            for form in (bare, whole)
        )
        lengths = np.bincount(list(map(len, whole)))
        return cls(lexicon, translation, bare_model, readable_model, lengths)

    def save(self, folder: Path) -> None:
        self.lexicon.save(folder)
        table = self.translation
        arrays = {
            "log_probabilities": np.log(table.data).astype(np.float16),
            "title_word_steps": np.diff(table.indices, prepend=0).astype(np.int32),
            "row_starts": table.indptr.astype(np.int32),
            "lengths": self.lengths,
        }
        for name, model in (("bare", self.bare), ("readable", self.readable)):
            arrays |= {f"{name}.{key}": values for key, values in model.arrays.items()}
        save_arrays(folder / CHANNEL, arrays)

    @classmethod
    def load(cls, folder: Path, lexicon: Lexicon) -> Self:
        arrays, size = load_arrays(folder / CHANNEL), len(lexicon.spellings)
        probabilities = np.exp(arrays["log_probabilities"].astype(np.float32))
        title_words = np.cumsum(arrays["title_word_steps"], dtype=np.int32)
        table = sparse.csr_array((probabilities, title_words, arrays["row_starts"]), (size, size))
        table.check_format()
        bare, readable = (
            TitleModel({k.removeprefix(name): v for k, v in arrays.items() if k.startswith(name)})
            for name in ("bare.", "readable.")
        )
        return cls(lexicon, table, bare, readable, arrays["lengths"])


def _counts(texts: Iterable[Sequence[str]], lexicon: Lexicon) -> sparse.csr_array:
    """[texts, words], for the words that the lexicon knows."""
    index = lexicon.index
    columns, counts, starts = array("i"), array("f"), array("i", [0])
    for text in texts:
        known = Counter(map(index.get, text, repeat(-1)))
        del known[-1]
        columns.extend(known)
        counts.extend(known.values())
        starts.append(len(columns))
    parts = np.asarray(counts), np.asarray(columns), np.asarray(starts)
    return sparse.csr_array(parts, shape=(len(starts) - 1, len(index)))

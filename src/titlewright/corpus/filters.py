"""The filters of Khuu et al. (2025): lengths in BART's tokens, and a title-text cosine."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from tokenizers import Tokenizer

from titlewright.loading.settings import (
    BART_BASE,
    BART_BASE_REVISION,
    MINILM,
    TOKENIZER,
    revision_of,
)
from titlewright.loading.weights import fetch
from titlewright.text.lang.english.words import STOP_WORDS
from titlewright.text.words import words

_EMBEDDER_TOKENS = 256


class TokenCounter:
    def __init__(self) -> None:
        base = {"name": BART_BASE, "revision": BART_BASE_REVISION}
        folder = fetch(base, [TOKENIZER], otherwise="leave out the token limits")
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))

    def within(self, texts: Sequence[str], limits: tuple[int, int] | None) -> list[bool]:
        """Special tokens are not counted."""
        if limits is None:
            return [True] * len(texts)
        encoded = self._tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)
        return [limits[0] <= len(tokens) <= limits[1] for tokens in encoded]


class TfIdf:
    """Cosines of tf·idf vectors without stop words; idf is ln((1 + n) / (1 + df)) + 1."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._frequencies: Counter[str] = Counter()
        self._count = 0
        for text in texts:
            self._count += 1
            self._frequencies.update(set(words(text)))

    def cosines(self, titles: Sequence[str], texts: Sequence[str]) -> list[float]:
        vectors = zip(map(self._vector, titles), map(self._vector, texts), strict=True)
        return [sum(w * text.get(word, 0) for word, w in title.items()) for title, text in vectors]

    def _vector(self, text: str) -> Mapping[str, float]:
        weights = {
            word: count * (math.log((1 + self._count) / (1 + self._frequencies[word])) + 1)
            for word, count in Counter(words(text)).items()
            if word not in STOP_WORDS
        }
        length = math.hypot(*weights.values())
        return {word: weight / length for word, weight in weights.items()}


class Embeddings:
    """Cosines of all-MiniLM-L6-v2's sentence embeddings: its token states, averaged."""

    def __init__(self) -> None:
        from titlewright.selection.encoder import Encoder

        self._encoder = Encoder(MINILM, revision_of(MINILM), otherwise="use --cosine tfidf")
        self._encoder.truncate(_EMBEDDER_TOKENS)

    def cosines(self, titles: Sequence[str], texts: Sequence[str]) -> list[float]:
        means = self._encoder.mean_states([*titles, *texts])
        means /= np.linalg.norm(means, axis=1, keepdims=True)
        return list((means[: len(titles)] * means[len(titles) :]).sum(axis=1))

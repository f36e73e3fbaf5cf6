"""The selector's labels, from KeyBERT with its default settings."""

from collections.abc import Sequence, Set
from functools import cached_property
from typing import Any

import numpy as np

from titlewright.corpus.splits import Pair
from titlewright.runtime.arrays import Array
from titlewright.runtime.progress import Meter
from titlewright.selection.encoder import Encoder
from titlewright.selection.selector import sentences_of
from titlewright.training.feature_cache import FeatureCache

_CHUNK = 200
_TOKENS = 256


def keyword_share(sentence: Set[str], title: Set[str]) -> float:
    """y = |KW(S) ∩ KW(T)| / |KW(T)|."""
    return len(sentence & title) / len(title)


class Labeller:
    def __init__(self, embedder: str, revision: str, cache: FeatureCache) -> None:
        self._embedder, self._cache = (embedder, revision), cache

    def labels(self, pairs: Sequence[Pair]) -> list[Array]:
        """A label for each sentence of each text; none if its title has no keywords."""
        found: list[Array] = []
        with Meter("Labelling", len(pairs), "texts") as meter:
            for start in range(0, len(pairs), _CHUNK):
                found += self._kept(pairs[start : start + _CHUNK])
                meter.advance(len(found) - start)
        return found

    def _kept(self, pairs: Sequence[Pair]) -> list[Array]:
        return self._cache.arrays(
            f"labels {self._embedder}",
            [f"{pair.title}\n{pair.text}" for pair in pairs],
            lambda places: self._made([pairs[i] for i in places]),
        )

    def _made(self, pairs: Sequence[Pair]) -> list[Array]:
        parts = [[pair.title, *sentences_of(pair.text)[0]] for pair in pairs]
        texts = [text for part in parts for text in part]
        # KeyBERT gives one empty list if no text has a keyword.
        scored = self._keybert.extract_keywords(texts) or [[]] * len(texts)
        keywords = {t: {word for word, _ in found} for t, found in zip(texts, scored, strict=True)}
        return [
            np.array([keyword_share(keywords[s], keywords[title]) for s in rest if keywords[title]])
            for title, *rest in parts
        ]

    @cached_property
    def _keybert(self) -> Any:
        from keybert import KeyBERT
        from keybert.backend import BaseEmbedder

        encoder = Encoder(*self._embedder, otherwise="name a folder with --embedder")
        encoder.truncate(_TOKENS)
        backend = BaseEmbedder()
        backend.embed = lambda texts, verbose=False: encoder.mean_states(list(texts))
        return KeyBERT(backend)

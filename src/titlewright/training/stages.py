"""Selection and ordering over a corpus, with every score and state cached on disk."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from titlewright.corpus.splits import Pair
from titlewright.loading.settings import OrderedSettings
from titlewright.runtime.arrays import Array
from titlewright.runtime.digests import file_digest
from titlewright.runtime.progress import Meter
from titlewright.selection.encoder import Encoder
from titlewright.selection.ordering import in_order, orders, pooled_states, proxies
from titlewright.selection.selector import Selector, best_places, open_encoder, sentences_of
from titlewright.training.feature_cache import FeatureCache
from titlewright.training.scorer import Ordered

_Item = TypeVar("_Item")


class Stages:
    def __init__(
        self, selector: Path, settings: OrderedSettings, cache: FeatureCache, device: str
    ) -> None:
        self._settings, self._cache, self._device = settings, cache, device
        self._selector = Selector(selector, settings, workers=None, device=device)
        self._selector_name = f"{file_digest(selector)} {settings.precision} states"
        self._encoders: dict[str, Encoder] = {}

    def scores(self, text: str) -> Array:
        """The selector's score for each sentence."""
        return self._selector.scores(self._sentence_states(text))

    def _sentence_states(self, text: str) -> Array:
        return self._cache.arrays(
            self._selector_name, [text], lambda _: [self._selector.states(sentences_of(text)[0])]
        )[0]

    def _places(self, text: str) -> list[int]:
        return best_places(self.scores(text), self._settings.sentences)

    def kept(self, text: str) -> list[str]:
        sentences = sentences_of(text)[0]
        return [sentences[i] for i in self._places(text)]

    def choices(self, text: str, limit: int) -> list[str]:
        """The kept sentences in each of up to `limit` orders, the original first."""
        kept = self.kept(text)
        return [in_order(kept, order) for order in orders(kept, limit)]

    def pooled(self, text: str, limit: int) -> Array:
        """What the fast scorer reads of each of `choices`."""
        states = self._sentence_states(text)[self._places(text)]
        return pooled_states(states, orders(self.kept(text), limit))

    def states(self, texts: Sequence[str], precision: str) -> Array:
        """The frozen encoder's first-token states: [texts, width]."""
        settings = replace(self._settings, precision=precision)
        if precision not in self._encoders:
            self._encoders[precision] = open_encoder(settings, workers=None, device=self._device)
        encoder = self._encoders[precision]
        found = self._cache.arrays(
            f"{settings.encoder} {encoder.revision} {precision}",
            texts,
            lambda places: list(encoder.first_states([texts[i] for i in places])),
        )
        return np.stack(found)

    def supervised(self, pair: Pair, limit: int, precision: str = "float32") -> Ordered:
        """A text's proxies differ in the third decimal place, so training needs float32."""
        states = self.states([pair.title, *self.choices(pair.text, limit)], precision)
        return Ordered(states[1:], proxies(states[1:], states[0]))


def metered(label: str, items: Sequence[_Item]) -> Iterator[_Item]:
    with Meter(label, len(items), "texts") as meter:
        yield from meter.counting(items)

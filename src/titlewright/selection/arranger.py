"""Select, then order: what an ordered model does to a text before its generator reads it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from titlewright.errors import ModelError, UsageError
from titlewright.loading.cache import is_cached
from titlewright.loading.folders import ModelFolder
from titlewright.loading.settings import OrderedSettings
from titlewright.options import Options
from titlewright.records import Sentence
from titlewright.runtime.arrays import Array
from titlewright.runtime.cores import Hardware
from titlewright.selection.encoder import Tuning, encoder_key
from titlewright.selection.ordering import (
    FAST_SCORER,
    SCORER,
    Order,
    Scorer,
    in_order,
    orders,
    pooled_states,
    random_order,
)
from titlewright.selection.selector import (
    SELECTOR,
    Selector,
    best_places,
    open_encoder,
    sentences_of,
)

_NO_FAST_SCORER = "The sentences keep their order, since this model has no fast scorer."


@dataclass(frozen=True)
class Arrangement:
    text: str
    sentences: list[Sentence]
    notes: tuple[str, ...]


class Arranger:
    """Selects and orders sentences. It gets only the text, so no title can reach either stage."""

    def __init__(self, folder: ModelFolder, hardware: Hardware, *, reorder: bool = True) -> None:
        if folder.manifest.kind != "ordered":
            raise ModelError(f"'{folder.name}' has no selector: only an ordered model has one.")
        self.settings = settings = folder.settings(OrderedSettings)
        self._way = settings.order if reorder else "original"
        workers, device = hardware.workers, hardware.device
        with folder.reading(SELECTOR):
            file = folder.files / SELECTOR
            self._selector = Selector(file, settings, workers=workers, device=device)
        self._fast_scorer = None
        if self._way == "learned":
            self._scorer = self._load(folder, SCORER)
            if (folder.files / FAST_SCORER).exists():
                self._fast_scorer = self._load(folder, FAST_SCORER)
            self._encoder = open_encoder(settings, workers=workers, device=device)

    def _load(self, folder: ModelFolder, file: str) -> Scorer:
        with folder.reading(file):
            scorer = Scorer.load(folder.files / file)
        if not 0 <= self.settings.scorer < len(scorer):
            raise UsageError(f"'{folder.name}' has scorers 0 to {len(scorer) - 1}.")
        return scorer

    def arrange(self, texts: Sequence[str], options: Options) -> list[Arrangement]:
        """Sentences of equal length share a batch, whichever text they are from."""
        split = [sentences_of(text) for text in texts]
        states = self._selector.states([s for sentences, _ in split for s in sentences])
        ends = np.cumsum([len(sentences) for sentences, _ in split])
        return [
            self._arranged(sentences, own, options, whole=whole)
            for (sentences, whole), own in zip(split, np.split(states, ends[:-1]), strict=True)
        ]

    def _arranged(
        self, sentences: list[str], states: Array, options: Options, *, whole: bool
    ) -> Arrangement:
        scores = self._selector.scores(states)
        places = best_places(scores, options.sentences or self.settings.sentences)
        kept = [sentences[place] for place in places]
        order = self._order(kept, states[places], fast=options.fast)
        positions = {places[i]: position for position, i in enumerate(order, start=1)}
        scored = [
            Sentence(sentence, round(float(score), 4), positions.get(place))
            for place, (sentence, score) in enumerate(zip(sentences, scores, strict=True))
        ]
        cut = f"The text was shortened: only its first {len(sentences)} sentences were scored."
        notes = [] if whole else [cut]
        if options.fast and self._way == "learned" and not self._fast_scorer:
            notes.append(_NO_FAST_SCORER)
        return Arrangement(in_order(kept, order), scored, tuple(notes))

    def _order(self, kept: list[str], states: Array, *, fast: bool) -> Order:
        if self._way == "random":
            return random_order(kept)
        choices = orders(kept, self.settings.orders if self._way == "learned" else 1)
        scorer = len(choices) > 1 and (self._fast_scorer if fast else self._scorer)
        if not scorer:
            return choices[0]
        if fast:
            states = pooled_states(states, choices)
        else:
            states = self._encoder.first_states([in_order(kept, order) for order in choices])
        return choices[int(scorer.scores(states, self.settings.scorer).argmax())]


def has_encoders(folder: ModelFolder) -> bool:
    """Whether the cache holds what an ordered model selects and orders with."""
    settings = folder.settings(OrderedSettings)
    selecting = Tuning(folder.files / SELECTOR, settings.selector_scale)
    source = settings.encoder, settings.encoder_revision, settings.precision
    with folder.reading(SELECTOR):
        tunings = [selecting, None] if settings.order == "learned" else [selecting]
        return all(is_cached(encoder_key(*source, tuning)) for tuning in tunings)

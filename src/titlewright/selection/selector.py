"""The selector of Khuu et al. (2025): a score for each sentence, read alone."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from titlewright.loading.settings import OrderedSettings
from titlewright.loading.weights import read_weights
from titlewright.runtime.arrays import Array
from titlewright.selection.encoder import Encoder, Tuning
from titlewright.text.sentences import split_sentences

SELECTOR = "selector.safetensors"
SENTENCE_TOKENS = 128
MAX_SENTENCES = 500
_READ = 200_000


def open_encoder(
    settings: OrderedSettings, tuning: Tuning | None = None, *, workers: int | None, device: str
) -> Encoder:
    return Encoder(
        settings.encoder,
        settings.encoder_revision,
        otherwise="copy the cache from a machine that has run this model",
        precision=settings.precision,
        tuning=tuning,
        workers=workers,
        device=device,
    )


class Selector:
    """A linear head, with no activation, on the first token's state."""

    def __init__(
        self, file: Path, settings: OrderedSettings, *, workers: int | None, device: str = "cpu"
    ) -> None:
        head = read_weights(file, ["head.weight", "head.bias"])
        self._weight, self._bias = head["head.weight"][0], head["head.bias"][0]
        tuning = Tuning(file, settings.selector_scale)
        self._encoder = open_encoder(settings, tuning, workers=workers, device=device)
        self._encoder.truncate(SENTENCE_TOKENS)

    def states(self, sentences: Sequence[str]) -> Array:
        return self._encoder.first_states(sentences)

    def scores(self, states: Array) -> Array:
        scores: Array = states.astype(float) @ self._weight + self._bias
        return scores


def sentences_of(text: str) -> tuple[list[str], bool]:
    """The sentences that are scored, and whether they are all of the text."""
    sentences = split_sentences(text[:_READ])
    return sentences[:MAX_SENTENCES], len(text) <= _READ and len(sentences) <= MAX_SENTENCES


def best_places(scores: Array, count: int) -> list[int]:
    """The places of the `count` best sentences, in the order of the text."""
    return sorted(np.argsort(-scores, kind="stable")[:count].tolist())

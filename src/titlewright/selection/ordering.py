"""The orders of a few sentences, and the scorer that picks one (Khuu et al., 2025)."""

import math
import random
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

import numpy as np

from titlewright.runtime.arrays import Array, load_arrays, save_arrays
from titlewright.runtime.digests import digest

SCORER = "scorer.npz"
FAST_SCORER = "fast_scorer.npz"

#: Places in a list of sentences.
Order = tuple[int, ...]


def orders(sentences: Sequence[str], limit: int) -> list[Order]:
    """The original order, then distinct random ones that only the sentences decide.

    A smaller `limit` gives the start of what a larger one gives.
    """
    rng, count = random.Random(digest(*sentences)), len(sentences)
    found = {tuple(range(count)): None}
    while len(found) < min(limit, math.factorial(count)):
        # Unlike `shuffle`, `random()` is promised to give the same values in every Python release.
        found.setdefault(tuple(sorted(range(count), key=lambda _: rng.random())))
    return list(found)


def random_order(sentences: Sequence[str]) -> Order:
    rng = random.Random(digest("random", *sentences))
    return tuple(sorted(range(len(sentences)), key=lambda _: rng.random()))


def in_order(sentences: Sequence[str], order: Order) -> str:
    return " ".join(sentences[place] for place in order)


def proxies(states: Array, title: Array) -> Array:
    """proxy(i) = cos(h_i, h_title), from states [orders, width] and [width]."""
    wide, target = states.astype(float), title.astype(float)
    cosines: Array = wide @ target / (np.linalg.norm(wide, axis=1) * np.linalg.norm(target))
    return cosines


def pooled_states(states: Array, choices: Sequence[Order]) -> Array:
    """The fast scorer's stand-in for each order's state: [orders, 3 · width].

    From the sentences' own states, less their mean: the first, the last, and a sum in which the
    weights fall from 1 to -1.
    """
    placed = (states - states.mean(axis=0))[np.array(choices)]  # [orders, sentences, width]
    falling = np.linspace(1, -1, len(states), dtype=np.float32)
    return np.hstack([placed[:, 0], placed[:, -1], np.einsum("s,osw->ow", falling, placed)])


class Scorer:
    """φ = Linear, ReLU, Linear on standardised states: one head for each training seed."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._arrays = arrays
        self._mean, self._spread = arrays["mean"], arrays["spread"]
        parts = (arrays[name] for name in ("hidden", "hidden_bias", "output", "output_bias"))
        self._heads = list(zip(*parts, strict=True))

    def __len__(self) -> int:
        return len(self._heads)

    def scores(self, states: Array, head: int = 0) -> Array:
        hidden, hidden_bias, output, output_bias = self._heads[head]
        standard = (states.astype(float) - self._mean) / self._spread
        scores: Array = np.maximum(standard @ hidden.T + hidden_bias, 0) @ output + output_bias
        return scores

    def save(self, file: Path) -> None:
        save_arrays(file, self._arrays)

    @classmethod
    def load(cls, file: Path) -> Self:
        return cls(load_arrays(file))

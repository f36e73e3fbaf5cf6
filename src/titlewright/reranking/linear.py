"""A weighted sum of named signals, and its file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from titlewright.runtime.arrays import load_arrays, pack_words, save_arrays, unpack_words

Signals = Mapping[str, float]


@dataclass(frozen=True)
class Linear:
    """Weights go by name, so a release that adds a signal still reads an older file."""

    weights: Mapping[str, float]
    bias: float = 0.0

    def __call__(self, signals: Signals) -> float:
        return self.bias + sum(weight * signals[name] for name, weight in self.weights.items())

    def save(self, path: Path) -> None:
        values = np.array([*self.weights.values(), self.bias], np.float32)
        save_arrays(path, {"names": pack_words(self.weights), "values": values})

    @classmethod
    def load(cls, path: Path, known: Sequence[str]) -> Self:
        arrays = load_arrays(path)
        names, (*weights, bias) = unpack_words(arrays["names"]), arrays["values"].tolist()
        if unknown := set(names) - set(known):
            raise ValueError(f"it needs the signal '{min(unknown)}', from a newer release")
        return cls(dict(zip(names, weights, strict=True)), bias)

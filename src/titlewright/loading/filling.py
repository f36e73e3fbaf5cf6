"""Filling CTranslate2's model specifications from numpy weights."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from tokenizers import Tokenizer

from titlewright.runtime.arrays import Array

ACTIVATIONS = {
    "gelu": specs.Activation.GELU,
    "gelu_new": specs.Activation.GELUTanh,
    "relu": specs.Activation.RELU,
}


class Filler:
    def __init__(self, weights: Mapping[str, Array]) -> None:
        self._weights = weights

    def linear(self, spec: Any, *names: str) -> None:
        """One linear layer, fused from the named ones."""
        spec.weight = np.concatenate([self._weights[f"{name}.weight"] for name in names])
        if f"{names[0]}.bias" in self._weights:
            spec.bias = np.concatenate([self._weights[f"{name}.bias"] for name in names])

    def norm(self, spec: Any, name: str) -> None:
        spec.gamma = self._weights[f"{name}.weight"]
        if f"{name}.bias" in self._weights:
            spec.beta = self._weights[f"{name}.bias"]


def vocabulary_of(tokenizer: Tokenizer, size: int) -> list[str]:
    return [tokenizer.id_to_token(i) or f"<unused{i}>" for i in range(size)]


def save_spec(spec: Any, vocabulary: list[str], target: Path, precision: str) -> None:
    spec.config.unk_token = next((t for t in ("<unk>", "[UNK]") if t in vocabulary), vocabulary[0])
    spec.validate()
    spec.optimize(quantization=precision)
    spec.save(str(target))


def save_translator(
    spec: Any, vocabulary: list[str], config: Mapping[str, Any], target: Path, precision: str
) -> None:
    """Save an encoder-decoder whose two sides share `vocabulary`."""
    spec.register_source_vocabulary(vocabulary)
    spec.register_target_vocabulary(vocabulary)
    spec.config.eos_token = vocabulary[config["eos_token_id"]]
    spec.config.decoder_start_token = vocabulary[config["decoder_start_token_id"]]
    save_spec(spec, vocabulary, target, precision)

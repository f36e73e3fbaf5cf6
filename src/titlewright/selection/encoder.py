"""A BERT or RoBERTa encoder's token states, on CTranslate2."""

import json
import logging
import os
import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from titlewright.errors import ModelError
from titlewright.loading.cache import cached
from titlewright.loading.settings import CONFIG, TOKENIZER, WEIGHTS
from titlewright.loading.weights import fetch, merge_adapter, read_weights
from titlewright.runtime.arrays import Array
from titlewright.runtime.batching import like_batches
from titlewright.runtime.cores import usable_cores
from titlewright.runtime.digests import digest, file_digest

_BATCH_TOKENS = 1500
_FACTS = "encoder.json"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Tuning:
    """A file of LoRA matrices, or of weights that take the place of the model's own."""

    file: Path
    scale: float


class Encoder:
    """The states of a hub's model, or of one in a folder, after `layers` layers or all.

    With `workers`, that many callers run side by side on a core each; with none, one caller
    has all the cores.
    """

    def __init__(
        self,
        name: str,
        revision: str,
        layers: int | None = None,
        *,
        otherwise: str,
        precision: str = "float32",
        tuning: Tuning | None = None,
        workers: int | None = None,
        device: str = "cpu",
    ) -> None:
        base, key = _source(name, revision), encoder_key(name, revision, precision, tuning, layers)
        path = cached(key, partial(_convert, base, layers, otherwise, precision, tuning))
        facts = json.loads((path / _FACTS).read_bytes())
        self.name = base["name"]
        self.kind: str = facts["kind"]
        self.revision: str = facts["revision"]
        self._positions: int = facts["positions"]
        self._tokenizer = Tokenizer.from_file(str(path / TOKENIZER))
        self._tokenizer.no_padding()
        self.truncate(self._positions)
        self._encoder = ctranslate2.Encoder(
            str(path),
            device=device,
            inter_threads=workers or 1,
            intra_threads=1 if workers else usable_cores(),
        )

    def truncate(self, tokens: int) -> None:
        self._tokenizer.enable_truncation(min(tokens, self._positions))

    def states(self, texts: Sequence[str], tokens: int | None = None) -> list[Array]:
        """For each text, [tokens, width], with its special tokens."""
        encoded = [encoding.ids for encoding in self._tokenizer.encode_batch(list(texts))]
        states: dict[int, Array] = {}
        for batch in like_batches(range(len(texts)), lambda i: len(encoded[i]), _batch_size):
            output = self._encoder.forward_batch([encoded[i] for i in batch]).last_hidden_state
            found = np.array(output.to_device(ctranslate2.Device.cpu))[:, :tokens]
            states |= dict(zip(batch, found.copy(), strict=True))
        return [states[i] for i in range(len(texts))]

    def first_states(self, texts: Sequence[str]) -> Array:
        """[texts, width]"""
        return np.concatenate(self.states(texts, 1))

    def mean_states(self, texts: Sequence[str]) -> Array:
        """[texts, width]"""
        return np.array([states.mean(axis=0) for states in self.states(texts)])


def encoder_key(
    name: str, revision: str, precision: str, tuning: Tuning | None, layers: int | None = None
) -> str:
    """What the cache keeps an encoder under."""
    tuned = [file_digest(tuning.file), str(float(tuning.scale))] if tuning else []
    source = digest(*_source(name, revision).values(), *tuned)
    return f"{source[:16]}-encoder{layers or ''}-{precision}"


def _source(name: str, revision: str) -> dict[str, str]:
    if os.path.isfile(Path(name, WEIGHTS)):
        name, revision = os.path.abspath(name), file_digest(Path(name, WEIGHTS))
    return {"name": name, "revision": revision}


def _batch_size(tokens: int) -> int:
    return max(1, _BATCH_TOKENS // tokens)


def _convert(
    base: Mapping[str, str],
    layers: int | None,
    otherwise: str,
    precision: str,
    tuning: Tuning | None,
    target: Path,
) -> None:
    name = base["name"]
    what = f"a selector on {name}" if tuning else name
    log.info("First use of %s: fetching and converting it, once.", what)
    folder = fetch(base, [CONFIG, TOKENIZER], otherwise=otherwise)
    try:
        config = json.loads((folder / CONFIG).read_bytes())
        if config["model_type"] not in ("bert", "roberta", "xlm-roberta"):
            raise ModelError(f"{name} is a {config['model_type']} model, not BERT or RoBERTa.")
        layers = layers or config["num_hidden_layers"]
        if layers > config["num_hidden_layers"]:
            raise ModelError(f"{name} has {config['num_hidden_layers']} layers, not {layers}.")
        weights = read_weights(fetch(base, [WEIGHTS], otherwise=otherwise) / WEIGHTS)
        tokenizer = Tokenizer.from_str((folder / TOKENIZER).read_text("utf-8"))
        weights = {_modern(key): weight for key, weight in weights.items()}
        if tuning:
            weights |= (tuned := read_weights(tuning.file))
            merge_adapter(weights, tuned, tuning.scale)
        positions = _save(weights, config, tokenizer, layers, target, precision)
    except (ValueError, KeyError, FileNotFoundError) as error:
        raise ModelError(f"The model {name} in {folder} is damaged ({error}).") from error
    shutil.copyfile(folder / TOKENIZER, target / TOKENIZER)
    revision = base["revision"] if os.path.isabs(name) else folder.name
    facts = {"kind": config["model_type"], "positions": positions, "revision": revision}
    (target / _FACTS).write_text(json.dumps(facts))


def _modern(name: str) -> str:
    return (
        re.sub(r"^(?:ro)?berta?\.", "", name).replace(".gamma", ".weight").replace(".beta", ".bias")
    )


def _save(
    weights: Mapping[str, Array],
    config: Mapping[str, Any],
    tokenizer: Tokenizer,
    layers: int,
    target: Path,
    precision: str,
) -> int:
    """Write the model, and return the number of tokens that it can read."""
    from ctranslate2 import specs

    from titlewright.loading.filling import ACTIVATIONS, Filler, save_spec, vocabulary_of

    stack = specs.TransformerEncoderSpec(
        layers,
        config["num_attention_heads"],
        pre_norm=False,
        activation=ACTIVATIONS[config["hidden_act"]],
        layernorm_embedding=True,
    )
    fill = Filler(weights)
    offset = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    positions = weights["embeddings.position_embeddings.weight"][offset:]
    stack.scale_embeddings = False
    stack.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    # Every token is of type 0, so that embedding is added to the positions'.
    stack.position_encodings.encodings = (
        positions + weights["embeddings.token_type_embeddings.weight"][0]
    )
    fill.norm(stack.layernorm_embedding, "embeddings.LayerNorm")
    for number, layer in enumerate(stack.layer):
        name, attention = f"encoder.layer.{number}", layer.self_attention
        fill.linear(
            attention.linear[0], *(f"{name}.attention.self.{p}" for p in ("query", "key", "value"))
        )
        fill.linear(attention.linear[1], f"{name}.attention.output.dense")
        fill.norm(attention.layer_norm, f"{name}.attention.output.LayerNorm")
        fill.linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
        fill.linear(layer.ffn.linear_1, f"{name}.output.dense")
        fill.norm(layer.ffn.layer_norm, f"{name}.output.LayerNorm")
    spec = specs.TransformerEncoderModelSpec(stack)
    vocabulary = vocabulary_of(tokenizer, config["vocab_size"])
    spec.register_vocabulary(vocabulary)
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    save_spec(spec, vocabulary, target, precision)
    return len(positions)

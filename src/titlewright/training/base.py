"""What training starts from: a Hugging Face model that writes text, or a Titlewright generator."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch
from ctranslate2.converters.transformers import _MODEL_LOADERS
from huggingface_hub import try_to_load_from_cache
from transformers import (
    AutoConfig,
    AutoModelForCausalLM,
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
    PreTrainedModel,
    PreTrainedTokenizerBase,
)

from titlewright.corpus.seen import load_seen
from titlewright.errors import ModelError
from titlewright.loading.folders import MANIFEST, ModelFolder, built_in_names, open_model
from titlewright.loading.settings import ADAPTER, GeneratorSettings, revision_of
from titlewright.loading.weights import read_weights
from titlewright.runtime.arrays import Array
from titlewright.runtime.digests import digest

#: The sub-folder in which a fully fine-tuned model keeps its weights, in Hugging Face's layout.
FULL = "full"


@dataclass
class Base:
    """`source` holds the pretrained model's name and revision, as a manifest does."""

    source: dict[str, str]
    model: PreTrainedModel
    tokenizer: PreTrainedTokenizerBase
    adapter: dict[str, Array] = field(default_factory=dict)
    settings: GeneratorSettings | None = None
    seen: Array = field(default_factory=lambda: np.zeros(0, "<u8"))
    credits: list[str] = field(default_factory=list)
    folder: ModelFolder | None = None
    adapter_digest: str = field(default_factory=digest)

    def as_it_was(self, began: object) -> None:
        """Stand for the earlier release of a built-in model with which a run `began`, if it did.

        The run then chooses the same pairs, and its checkpoint restores the weights that it trains.
        """
        earlier = str(began.get("adapter")) if isinstance(began, dict) else ""
        if self.folder and (since := load_seen(self.folder, seen_since(earlier))).size:
            self.adapter_digest, self.seen = earlier, np.setdiff1d(self.seen, since)


def adapter_digest(adapter: Mapping[str, Array]) -> str:
    return digest(*(weight.tobytes().hex() for weight in adapter.values()))


def seen_since(earlier_digest: str) -> str:
    """The group of `seen.npz` that a built-in model has learnt since it had that adapter."""
    return f"since {earlier_digest[:16]}"


def load_base(name: str) -> Base:
    if name not in built_in_names() and not Path(name, MANIFEST).exists():
        return _pretrained(name, revision_of(name))
    folder = open_model(name)
    if folder.manifest.kind != "generator":
        raise ModelError(
            f"'{name}' is a {folder.manifest.kind} model: only a generator can be a base."
        )
    if (folder.files / FULL).is_dir():
        base = _pretrained(str(folder.files / FULL), "main")
    else:
        with folder.reading(ADAPTER):
            adapter = read_weights(folder.files / ADAPTER)
            source = folder.manifest.base
            base = _pretrained(source["name"], source.get("revision", "main"))
        base.adapter, base.adapter_digest = adapter, adapter_digest(adapter)
    base.folder, base.settings = folder, folder.settings(GeneratorSettings)
    base.seen, base.credits = load_seen(folder, "generator"), folder.manifest.credits
    return base


def _pretrained(name: str, revision: str) -> Base:
    try:
        tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
        two_stacks = AutoConfig.from_pretrained(name, revision=revision).is_encoder_decoder
        loader = AutoModelForSeq2SeqLM if two_stacks else AutoModelForCausalLM
        model = loader.from_pretrained(name, revision=revision, dtype=torch.float32)
    except Exception as error:  # The hub, the loaders and the tokenizers raise unrelated types.
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise ModelError(f"Can't load '{name}' as a model that writes text: {cause}.") from error
    converter = _MODEL_LOADERS.get(type(model.config).__name__)
    if not converter or not (two_stacks or converter.architecture_name == type(model).__name__):
        raise ModelError(
            f"CTranslate2 can't write text with {model.config.model_type} models such as '{name}'."
        )
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise ModelError(f"'{name}' has a tokenizer that can't be saved as a tokenizer.json.")
    if os.path.isdir(name):
        return Base({"name": os.path.abspath(name)}, model, tokenizer)
    commit = Path(str(try_to_load_from_cache(name, "config.json", revision=revision))).parent.name
    return Base({"name": name, "revision": commit}, model, tokenizer)

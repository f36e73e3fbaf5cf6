"""Saving a trained generator so that it runs without torch."""

import json
import tempfile
from itertools import takewhile
from pathlib import Path

import torch
from ctranslate2.converters import TransformersConverter
from huggingface_hub import try_to_load_from_cache
from safetensors.torch import save

from titlewright.loading.bart import convert_bart
from titlewright.loading.settings import ADAPTER, EXPORT, TOKENIZER, WEIGHTS
from titlewright.runtime.files import remove, replacing
from titlewright.training.base import FULL, Base
from titlewright.training.briefs.tokens import brief_embeddings
from titlewright.training.network import adapter_weights, merge
from titlewright.training.steps import decoder_inputs


def export(base: Base, folder: Path) -> None:
    """An adapter on a hub's BART is converted on first use. Any other model is converted now."""
    for part in (FULL, EXPORT):  # what an interrupted export left
        remove(folder / part)
    if adapter := adapter_weights(base.model.cpu()):
        stored = adapter | brief_embeddings(base.model)
        with replacing(folder / ADAPTER) as draft:
            draft.write_bytes(save({name: w.detach().half() for name, w in stored.items()}))
        if _converts_on_first_use(base):
            return
        merge(base.model)
    else:
        with replacing(folder / FULL) as draft:
            _save_pretrained(base, draft)
    with replacing(folder / EXPORT) as draft:
        _convert(base, draft)


def title_prefix(base: Base) -> str:
    """The special tokens with which the tokenizer opens every title."""
    if not base.model.config.is_encoder_decoder:
        return ""
    ids = base.tokenizer(text_target="a")["input_ids"]
    special = set(base.tokenizer.all_special_ids) - {base.tokenizer.unk_token_id}
    return " ".join(
        base.tokenizer.convert_ids_to_tokens(list(takewhile(special.__contains__, ids)))
    )


def _converts_on_first_use(base: Base) -> bool:
    name, revision = base.source["name"], base.source.get("revision")
    return (
        base.model.config.model_type == "bart"
        and revision is not None
        and all(
            isinstance(try_to_load_from_cache(name, file, revision=revision), str)
            for file in (WEIGHTS, TOKENIZER)
        )
    )


def _save_pretrained(base: Base, folder: Path) -> None:
    base.model.save_pretrained(folder)
    base.tokenizer.save_pretrained(folder)


def _convert(base: Base, target: Path) -> None:
    model, tokenizer = base.model, base.tokenizer.backend_tokenizer
    if model.config.model_type == "bart":
        state = model.state_dict() | brief_embeddings(model)
        weights = {name.removeprefix("model."): w.detach().numpy() for name, w in state.items()}
        target.mkdir()
        convert_bart(weights, model.config.to_dict(), tokenizer, target, "int8")
    else:
        # The converter asks for this setting, which transformers 5 no longer gives a default.
        vars(model.config).setdefault("normalize_before", model.config.model_type != "marian")
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as merged:
            _save_pretrained(base, Path(merged))
            TransformersConverter(merged).convert(str(target), quantization="int8")
    tokenizer.save(str(target / TOKENIZER))
    if model.config.is_encoder_decoder:
        _set_start_token(base, target)


def _set_start_token(base: Base, target: Path) -> None:
    """mBART starts its decoder on a language's code, which only the tokenizer knows."""
    model, tokenizer = base.model, base.tokenizer.backend_tokenizer
    labels = torch.tensor([base.tokenizer(text_target="a")["input_ids"]])
    config = json.loads((target / "config.json").read_bytes())
    config["decoder_start_token"] = tokenizer.id_to_token(int(decoder_inputs(model, labels)[0, 0]))
    (target / "config.json").write_text(json.dumps(config))

"""BART's weights as a CTranslate2 model, without torch."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from tokenizers import Tokenizer

from titlewright.loading.brief_format import EMBEDDINGS, TOKENS
from titlewright.loading.filling import ACTIVATIONS, Filler, save_translator, vocabulary_of
from titlewright.runtime.arrays import Array

# BART's position table has two unused rows at its head.
_POSITION_OFFSET = 2
# These are one matrix, and a file may keep it under any one of the names.
_TIED = ("shared.weight", "decoder.embed_tokens.weight", "encoder.embed_tokens.weight")
# The output bias of a brief's tokens, which are read and never written.
_NEVER = np.float32(-1e4)


def convert_bart(
    weights: Mapping[str, Array],
    config: Mapping[str, Any],
    tokenizer: Tokenizer,
    target: Path,
    precision: str,
) -> None:
    spec = specs.TransformerSpec.from_config(
        (config["encoder_layers"], config["decoder_layers"]),
        config["encoder_attention_heads"],
        pre_norm=False,
        activation=ACTIVATIONS[config["activation_function"]],
        layernorm_embedding=True,
    )
    fill, shared = Filler(weights), weights[next(name for name in _TIED if name in weights)]
    vocabulary = vocabulary_of(tokenizer, len(shared))
    output = weights.get("lm_head.weight", shared)
    bias = weights.get("final_logits_bias", np.zeros(len(shared), np.float32)).ravel()
    if EMBEDDINGS in weights:
        shared, output = (np.vstack([rows, weights[EMBEDDINGS]]) for rows in (shared, output))
        bias, vocabulary = np.append(bias, [_NEVER] * len(TOKENS)), [*vocabulary, *TOKENS]
    for name, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.scale_embeddings = bool(config.get("scale_embedding"))
        positions = weights[f"{name}.embed_positions.weight"]
        stack.position_encodings.encodings = positions[_POSITION_OFFSET:]
        fill.norm(stack.layernorm_embedding, f"{name}.layernorm_embedding")
        for number, layer in enumerate(stack.layer):
            _fill_layer(fill, layer, f"{name}.layers.{number}")
    spec.encoder.embeddings[0].weight = shared
    spec.decoder.embeddings.weight = shared
    spec.decoder.projection.weight = output
    if bias.any():
        spec.decoder.projection.bias = bias

    spec.config.bos_token = vocabulary[config["bos_token_id"]]
    save_translator(spec, vocabulary, config, target, precision)


def _fill_layer(fill: Filler, spec: Any, name: str) -> None:
    own = f"{name}.self_attn"
    fill.linear(spec.self_attention.linear[0], *(f"{own}.{part}_proj" for part in "qkv"))
    fill.linear(spec.self_attention.linear[1], f"{own}.out_proj")
    fill.norm(spec.self_attention.layer_norm, f"{own}_layer_norm")
    if name.startswith("decoder"):
        cross = f"{name}.encoder_attn"
        fill.linear(spec.attention.linear[0], f"{cross}.q_proj")
        fill.linear(spec.attention.linear[1], f"{cross}.k_proj", f"{cross}.v_proj")
        fill.linear(spec.attention.linear[2], f"{cross}.out_proj")
        fill.norm(spec.attention.layer_norm, f"{cross}_layer_norm")
    fill.linear(spec.ffn.linear_0, f"{name}.fc1")
    fill.linear(spec.ffn.linear_1, f"{name}.fc2")
    fill.norm(spec.ffn.layer_norm, f"{name}.final_layer_norm")

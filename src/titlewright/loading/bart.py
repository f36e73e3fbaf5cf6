"""BART's weights as a CTranslate2 model, without torch."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ctranslate2 import specs
from tokenizers import Tokenizer

from titlewright.loading.filling import ACTIVATIONS, Filler, save_translator, vocabulary_of
from titlewright.runtime.arrays import Array

# BART's position table has two unused rows at its head.
_POSITION_OFFSET = 2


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
    fill, shared = Filler(weights), weights["shared.weight"]
    for name, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.scale_embeddings = bool(config.get("scale_embedding"))
        positions = weights[f"{name}.embed_positions.weight"]
        stack.position_encodings.encodings = positions[_POSITION_OFFSET:]
        fill.norm(stack.layernorm_embedding, f"{name}.layernorm_embedding")
        for number, layer in enumerate(stack.layer):
            _fill_layer(fill, layer, f"{name}.layers.{number}")
    spec.encoder.embeddings[0].weight = shared
    spec.decoder.embeddings.weight = shared
    spec.decoder.projection.weight = weights.get("lm_head.weight", shared)
    if (bias := weights.get("final_logits_bias")) is not None and bias.any():
        spec.decoder.projection.bias = bias.ravel()

    vocabulary = vocabulary_of(tokenizer, len(shared))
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

"""T5's weights as a CTranslate2 model, without torch. Flan-T5 and T5 1.1 have this layout."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from tokenizers import Tokenizer

from titlewright.loading.filling import ACTIVATIONS, Filler, save_translator, vocabulary_of
from titlewright.runtime.arrays import Array


def convert_t5(
    weights: Mapping[str, Array],
    config: Mapping[str, Any],
    tokenizer: Tokenizer,
    target: Path,
    precision: str,
) -> None:
    if config["feed_forward_proj"] != "gated-gelu":
        raise ValueError("only a T5 with gated GELU layers can be converted")
    spec = specs.TransformerSpec.from_config(
        (config["num_layers"], config["num_decoder_layers"]),
        config["num_heads"],
        pre_norm=True,
        activation=ACTIVATIONS["gelu_new"],
        ffn_glu=True,
        relative_attention_bias=True,
        rms_norm=True,
    )
    fill, shared = Filler(weights), weights["shared.weight"]
    for name, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.scale_embeddings = False
        fill.norm(stack.layer_norm, f"{name}.final_layer_norm")
        bias = weights[f"{name}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
        for number, layer in enumerate(stack.layer):
            _fill_layer(fill, layer, f"{name}.block.{number}.layer")
            # T5 stores one position bias, in its first layer, and uses it in all.
            layer.self_attention.relative_attention_bias = bias
            layer.self_attention.relative_attention_max_distance = np.int32(
                config["relative_attention_max_distance"]
            )
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = shared
    spec.decoder.projection.weight = weights["lm_head.weight"]

    vocabulary = vocabulary_of(tokenizer, len(shared))
    spec.config.bos_token = vocabulary[config["pad_token_id"]]
    spec.config.layer_norm_epsilon = config["layer_norm_epsilon"]
    save_translator(spec, vocabulary, config, target, precision)


def _fill_layer(fill: Filler, spec: Any, name: str) -> None:
    attentions = [(spec.self_attention, "0.SelfAttention", ["qkv", "o"])]
    if name.startswith("decoder"):
        attentions.append((spec.attention, "1.EncDecAttention", ["q", "kv", "o"]))
    for place, (attention, part, groups) in enumerate(attentions):
        attention.queries_scale = 1.0
        fill.norm(attention.layer_norm, f"{name}.{place}.layer_norm")
        for linear, fused in zip(attention.linear, groups, strict=True):
            fill.linear(linear, *(f"{name}.{part}.{letter}" for letter in fused))
    last = f"{name}.{len(attentions)}"
    fill.norm(spec.ffn.layer_norm, f"{last}.layer_norm")
    fill.linear(spec.ffn.linear_0, f"{last}.DenseReluDense.wi_0")
    fill.linear(spec.ffn.linear_0_noact, f"{last}.DenseReluDense.wi_1")
    fill.linear(spec.ffn.linear_1, f"{last}.DenseReluDense.wo")

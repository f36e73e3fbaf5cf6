"""A base model made ready to train: frozen layers, and LoRA or all weights."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import torch
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from transformers import PreTrainedModel
from transformers.pytorch_utils import Conv1D

from titlewright.runtime.arrays import Array
from titlewright.training.recipe import Recipe
from titlewright.training.steps import skip_padding_in_output_layer

# The layers of an encoder, or of a decoder-only model.
_LAYER = re.compile(r"(?:\bencoder\.(?:layers?|block)|^model\.layers|^transformer\.h)\.(\d+)\.")
_LORA_WEIGHT = ".default.weight"


def prepare(model: PreTrainedModel, recipe: Recipe, adapter: Mapping[str, Array]) -> None:
    """Put `adapter` on the model, and leave a gradient on just what `recipe` trains."""
    torch.manual_seed(recipe.seed)
    layers = [
        name
        for name, module in model.named_modules()
        if isinstance(module, torch.nn.Linear | Conv1D)
        and module is not model.get_output_embeddings()
        and (f"{_stored(name)}.lora_A" in adapter or not (recipe.full or _is_frozen(name, recipe)))
    ]
    if layers:
        config = LoraConfig(
            r=recipe.rank,
            lora_alpha=recipe.alpha,
            target_modules=layers,
            fan_in_fan_out=isinstance(model.get_submodule(layers[0]), Conv1D),
        )
        inject_adapter_in_model(config, model)
    with torch.no_grad():
        for name, weight in adapter_weights(model).items():
            if name in adapter:
                weight.copy_(torch.from_numpy(adapter[name]))
    if recipe.full:
        merge(model)
        model.requires_grad_(True)
    for name, weight in model.named_parameters():
        if _is_frozen(name, recipe):
            weight.requires_grad = False
    if model.get_output_embeddings() is not None:
        skip_padding_in_output_layer(model)
    model.train(recipe.dropout)


@contextmanager
def frozen_in_bfloat16(model: PreTrainedModel) -> Iterator[None]:
    """Spare mixed precision from casting the frozen matrices at every step."""
    originals = {
        module: module.weight
        for module in model.modules()
        if isinstance(module, torch.nn.Linear) and not module.weight.requires_grad
    }
    if model.device.type == "cpu":  # A CPU's fused attention is slow in bfloat16.
        model.set_attn_implementation("eager")
    for module, weight in originals.items():
        module.weight = torch.nn.Parameter(weight.bfloat16(), requires_grad=False)
    for layer in model.modules():
        if isinstance(layer, LoraLayer):
            layer.cast_input_dtype_enabled = False
    try:
        yield
    finally:
        for module, weight in originals.items():
            module.weight = weight


def trainable(model: PreTrainedModel) -> dict[str, torch.nn.Parameter]:
    return {name: weight for name, weight in model.named_parameters() if weight.requires_grad}


def adapter_weights(model: PreTrainedModel) -> dict[str, torch.nn.Parameter]:
    """The LoRA matrices, under the names that an adapter file gives them."""
    return {
        _stored(name).removesuffix(_LORA_WEIGHT): weight
        for name, weight in model.named_parameters()
        if name.endswith(_LORA_WEIGHT)
    }


def merge(model: PreTrainedModel) -> None:
    """Fold every LoRA layer into the plain layer under it."""
    for name, module in list(model.named_modules()):
        if isinstance(module, LoraLayer):
            module.merge()
            model.set_submodule(name, module.get_base_layer())
    vars(model).pop("peft_config", None)


def _stored(name: str) -> str:
    return name.removeprefix("model.")


def _is_frozen(name: str, recipe: Recipe) -> bool:
    layer = _LAYER.search(name)
    return layer is not None and int(layer.group(1)) < recipe.frozen_layers

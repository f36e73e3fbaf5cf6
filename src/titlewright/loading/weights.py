"""Pretrained weights as numpy arrays: fetched, read and merged with an adapter."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open

from titlewright.errors import ModelError
from titlewright.runtime.arrays import Array

_TIMEOUT = 15


def fetch(base: Mapping[str, str], files: Sequence[str], *, otherwise: str) -> Path:
    """The folder that holds these files of a base model, downloaded if they aren't here.

    `otherwise` tells the user what to do with no network.
    """
    name = base["name"]
    if os.path.isabs(name):
        return Path(name)
    from huggingface_hub import hf_hub_download

    try:
        paths = [
            hf_hub_download(name, file, revision=base["revision"], etag_timeout=_TIMEOUT)
            for file in files
        ]
    except Exception as error:  # The hub's client raises its HTTP library's errors too.
        cause = re.split(r"\. |\n", str(error.__cause__ or error).strip())[0].rstrip(".")[:160]
        raise ModelError(
            f"Can't download {name} from huggingface.co ({cause or type(error).__name__}). "
            f"Connect once and try again, or {otherwise}."
        ) from error
    return Path(paths[0]).parent


def read_weights(path: Path, names: Sequence[str] | None = None) -> dict[str, Array]:
    """Float32 weights, all or just `names`, named as in a model with no head."""
    try:
        with safe_open(path, "numpy") as file:
            stored = {name: file.get_tensor(name) for name in names or file.keys()}
    except SafetensorError as error:
        raise ValueError(str(error)) from error
    return {
        name.removeprefix("model."): weight.astype(np.float32, copy=False)
        for name, weight in stored.items()
    }


def merge_adapter(weights: dict[str, Array], adapter: Mapping[str, Array], scale: float) -> None:
    """Add each LoRA update, scale · B · A, to the weight that it adapts."""
    for name, down in adapter.items():
        if name.endswith(".lora_A"):
            layer = name.removesuffix(".lora_A")
            update = adapter[f"{layer}.lora_B"].astype(np.float64) @ down.astype(np.float64)
            weights[f"{layer}.weight"] = weights[f"{layer}.weight"] + (scale * update).astype(
                np.float32
            )

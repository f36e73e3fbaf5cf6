"""The training loop, with checkpoints that resume exactly."""

import json
import logging
import math
import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Protocol

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from transformers import PreTrainedModel

from titlewright.cores import usable_cores
from titlewright.errors import ModelError
from titlewright.files import replacing
from titlewright.progress import Meter
from titlewright.training.examples import Batch
from titlewright.training.network import frozen_in_bfloat16, trainable
from titlewright.training.recipe import Recipe
from titlewright.training.steps import (
    Loss,
    backward,
    learning_rate_factor,
    summed_loss,
    validation_loss,
)

CHECKPOINT_FORMAT = 1
_VALIDATIONS = 8

log = logging.getLogger(__name__)


@dataclass
class Progress:
    """How far a run is. `curve` holds (pairs seen, validation loss)."""

    run: dict[str, object]
    step: int = 0
    pairs: int = 0
    curve: list[tuple[int, float]] = field(default_factory=list)


class Companion(Protocol):
    """A second module that learns beside the model, and decides what the model reads."""

    @property
    def module(self) -> torch.nn.Module: ...

    def rewrite(self, batch: Batch) -> Batch: ...

    def loss(self, batch: Batch) -> torch.Tensor: ...


class Loop:
    """Trains `model` in place."""

    def __init__(
        self,
        model: PreTrainedModel,
        recipe: Recipe,
        progress: Progress,
        *,
        loss: Loss = summed_loss,
        companion: Companion | None = None,
        unit: str = "pairs",
    ) -> None:
        self.model, self.recipe, self.progress = model, recipe, progress
        self._loss, self._companion, self._unit = loss, companion, unit
        self.weights = trainable(model)
        if companion:
            self.weights |= companion.module.to(model.device).named_parameters("companion")
        self.optimizer = torch.optim.AdamW(
            self.weights.values(), lr=recipe.learning_rate, betas=(0.9, 0.99), weight_decay=0
        )
        # On few cores, half a batch on each of two threads beats one batch on both. Dropout draws
        # from one generator, so it repeats exactly only on one.
        halves = model.device.type == "cpu" and not recipe.dropout and recipe.batch_size > 1
        self._shards = 2 if halves else 1

    def run(
        self,
        batches: Sequence[Batch],
        validation: Sequence[Batch],
        checkpoint: Path,
        *,
        save_seconds: float,
    ) -> None:
        progress, saved = self.progress, time.monotonic()
        if checkpoint.exists():
            self.restore(checkpoint)
            log.info("Resuming after %d %s.", progress.pairs, self._unit)
        torch.set_num_threads(max(1, usable_cores() // self._shards))
        marks = {len(batches) * (i + 1) // _VALIDATIONS for i in range(_VALIDATIONS)}
        meter = Meter("Training", sum(map(len, batches)), self._unit, progress.pairs)
        recent: deque[float] = deque(maxlen=50)
        precision = frozen_in_bfloat16(self.model) if self.recipe.bfloat16 else nullcontext()
        with ThreadPoolExecutor(self._shards) as pool, meter, precision:
            for batch in batches[progress.step :]:
                recent.append(self._backward(batch, pool))
                self._update(learning_rate_factor(progress.step, len(batches)))
                progress.step += 1
                progress.pairs += len(batch)
                if validation and progress.step in marks:
                    self._validate(validation, pool)
                if time.monotonic() - saved >= save_seconds or progress.step == len(batches):
                    self.save(checkpoint)
                    saved = time.monotonic()
                meter.advance(len(batch), f"loss {sum(recent) / len(recent):.3f}")

    def _backward(self, batch: Batch, pool: Executor) -> float:
        torch.manual_seed(self.recipe.seed * 1_000_003 + self.progress.step)
        loss = 0.0
        if companion := self._companion:
            batch = companion.rewrite(batch)
            companion.module.zero_grad()
            (own := companion.loss(batch)).backward()
            loss += own.item()
        loss += backward(
            self.model, batch, pool, self._loss, shards=self._shards, bfloat16=self.recipe.bfloat16
        )
        if not math.isfinite(loss):
            raise ModelError("The loss is no longer finite: lower --learning-rate.")
        return loss

    def _validate(self, batches: Sequence[Batch], pool: Executor) -> None:
        loss = validation_loss(self.model, batches, pool, self._loss, bfloat16=self.recipe.bfloat16)
        self.progress.curve.append((self.progress.pairs, round(loss, 4)))
        log.info("Validation loss after %d %s: %.3f", self.progress.pairs, self._unit, loss)

    def _update(self, factor: float) -> None:
        torch.nn.utils.clip_grad_norm_(self.weights.values(), 1.0)
        self.optimizer.param_groups[0]["lr"] = self.recipe.learning_rate * factor
        self.optimizer.step()

    def save(self, checkpoint: Path) -> None:
        tensors = {f"weight/{name}": weight.detach() for name, weight in self.weights.items()}
        for name, weight in self.weights.items():
            tensors |= {f"{part}/{name}": v for part, v in self.optimizer.state[weight].items()}
        metadata = {"format": str(CHECKPOINT_FORMAT), "progress": json.dumps(asdict(self.progress))}
        with replacing(checkpoint) as draft:
            draft.write_bytes(save(tensors, metadata))

    def restore(self, checkpoint: Path) -> None:
        with safe_open(checkpoint, "pt") as saved, torch.no_grad():
            for name, weight in self.weights.items():
                weight.copy_(saved.get_tensor(f"weight/{name}"))
                self.optimizer.state[weight] = {
                    "step": saved.get_tensor(f"step/{name}"),
                    "exp_avg": saved.get_tensor(f"exp_avg/{name}").to(weight.device),
                    "exp_avg_sq": saved.get_tensor(f"exp_avg_sq/{name}").to(weight.device),
                }


def saved_progress(checkpoint: Path) -> Progress:
    try:
        with safe_open(checkpoint, "pt") as saved:
            metadata = saved.metadata()
        if int(metadata["format"]) > CHECKPOINT_FORMAT:
            raise ModelError(f"{checkpoint} has a newer format: upgrade Titlewright.")
        return Progress(**json.loads(metadata["progress"]))
    except (SafetensorError, OSError, KeyError, TypeError, ValueError) as error:
        raise ModelError(f"The checkpoint {checkpoint} is damaged ({error}).") from error

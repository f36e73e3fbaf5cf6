"""The training loop, with checkpoints that resume exactly."""

import json
import logging
import math
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Protocol, Self

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from transformers import PreTrainedModel

from titlewright.errors import ModelError
from titlewright.runtime.files import replacing
from titlewright.runtime.progress import Meter
from titlewright.training.examples import Batch
from titlewright.training.network import frozen_in_bfloat16, trainable
from titlewright.training.process_group import ProcessGroup
from titlewright.training.recipe import Recipe
from titlewright.training.steps import (
    Loss,
    backward,
    learning_rate_factor,
    summed_loss,
    terms,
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


@dataclass(frozen=True)
class TrainingData:
    """What a run goes through, and where and how often it saves."""

    batches: Sequence[Batch]
    validation: Sequence[Batch]
    checkpoint: Path
    save_seconds: float

    def anywhere(self) -> Self:
        """The same with an absolute path, for a process with another working folder."""
        return replace(self, checkpoint=self.checkpoint.absolute())


class AuxiliaryLoss(Protocol):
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
        auxiliary: AuxiliaryLoss | None = None,
        unit: str = "pairs",
    ) -> None:
        self.model, self.recipe, self.progress = model, recipe, progress
        self._loss, self._auxiliary, self._unit = loss, auxiliary, unit
        self.weights = trainable(model)
        if auxiliary:
            # Stored checkpoints name these weights "companion".
            self.weights |= auxiliary.module.to(model.device).named_parameters("companion")
        self.optimizer = torch.optim.AdamW(
            self.weights.values(), lr=recipe.learning_rate, betas=(0.9, 0.99), weight_decay=0
        )

    @property
    def _shards(self) -> int:
        """On few cores, half a batch on each of two threads beats one batch on both.

        Dropout draws from one generator, so it repeats exactly only on one.
        """
        on_cpu = self.model.device.type == "cpu"
        return 2 if on_cpu and not self.recipe.dropout and self.recipe.batch_size > 1 else 1

    def move(self, device: torch.device) -> None:
        self.model.to(device)
        if self._auxiliary:
            self._auxiliary.module.to(device)

    def run(self, data: TrainingData, group: ProcessGroup | None = None) -> None:
        self._group = group = group or ProcessGroup()
        batches, validation, checkpoint = data.batches, data.validation, data.checkpoint
        progress, saved = self.progress, time.monotonic()
        if checkpoint.exists():
            self.restore(checkpoint)
            log.info("Resuming after %d %s.", progress.pairs, self._unit)
        log.info("Running on the %s.", "CPU" if self.model.device.type == "cpu" else "GPU")
        torch.set_num_threads(max(1, group.cores // self._shards))
        marks = _validation_steps(batches, validation)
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
                is_due = time.monotonic() - saved >= data.save_seconds
                if group.leads and (is_due or progress.step == len(batches)):
                    self.save(checkpoint)
                    saved = time.monotonic()
                meter.advance(len(batch), f"loss {sum(recent) / len(recent):.3f}")

    def _backward(self, batch: Batch, pool: Executor) -> float:
        group, bfloat16 = self._group, self.recipe.bfloat16
        torch.manual_seed(self.recipe.seed * 1_000_003 + self.progress.step + (group.rank << 56))
        loss = 0.0
        if auxiliary := self._auxiliary:
            batch = auxiliary.rewrite(batch)
            auxiliary.module.zero_grad()
            (own := auxiliary.loss(batch) / group.size).backward()
            loss += own.item()
        mine = group.share(batch)
        parts = [mine[i :: self._shards] for i in range(min(self._shards, len(mine)))]
        loss += backward(self.model, parts, terms(batch), pool, self._loss, bfloat16=bfloat16)
        group.add_up([w.grad for w in self.weights.values() if w.grad is not None])
        if not math.isfinite(loss := group.total(loss, self.model.device)):
            raise ModelError("The loss is no longer finite: lower --learning-rate.")
        return loss

    def _validate(self, batches: Sequence[Batch], pool: Executor) -> None:
        """The mean loss over title tokens, or over labelled sentences."""
        mine, bfloat16 = self._group.share(batches), self.recipe.bfloat16
        summed = validation_loss(self.model, mine, pool, self._loss, bfloat16=bfloat16)
        loss = self._group.total(summed, self.model.device) / sum(map(terms, batches))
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
        vars(self.progress).update(vars(saved_progress(checkpoint)))
        with safe_open(checkpoint, "pt") as saved, torch.no_grad():
            for name, weight in self.weights.items():
                weight.copy_(saved.get_tensor(f"weight/{name}"))
                self.optimizer.state[weight] = {
                    "step": saved.get_tensor(f"step/{name}"),
                    "exp_avg": saved.get_tensor(f"exp_avg/{name}").to(weight.device),
                    "exp_avg_sq": saved.get_tensor(f"exp_avg_sq/{name}").to(weight.device),
                }


#: Takes a loop through its data, here or elsewhere, and leaves it with the trained weights.
Trainer = Callable[[Loop, TrainingData], None]


def _validation_steps(batches: Sequence[Batch], validation: Sequence[Batch]) -> set[int]:
    """When to validate: two to eight times, adding at most an eighth to the examples read."""
    affordable = sum(map(len, batches)) // (8 * sum(map(len, validation)) or 1)
    count = max(2, min(affordable, _VALIDATIONS))
    return {len(batches) * (i + 1) // count for i in range(count)}


def saved_progress(checkpoint: Path) -> Progress:
    try:
        with safe_open(checkpoint, "pt") as saved:
            metadata = saved.metadata()
        if int(metadata["format"]) > CHECKPOINT_FORMAT:
            raise ModelError(f"{checkpoint} has a newer format: upgrade Titlewright.")
        return Progress(**json.loads(metadata["progress"]))
    except (SafetensorError, OSError, KeyError, TypeError, ValueError) as error:
        raise ModelError(f"The checkpoint {checkpoint} is damaged ({error}).") from error

"""The loss of a batch, its gradient, and the learning-rate schedule."""

from collections.abc import Sequence
from concurrent.futures import Executor
from contextvars import ContextVar
from typing import Any, Protocol

import torch
from torch.nn.functional import cross_entropy, pad
from torch.nn.utils.rnn import pad_sequence
from transformers import PreTrainedModel

from titlewright.training.examples import Batch

_IGNORED = -100
_WARM_UP, _DECAY = 0.02, 0.6
_real_positions: ContextVar[torch.Tensor | None] = ContextVar("real_positions", default=None)


def learning_rate_factor(step: int, steps: int) -> float:
    """A short warm-up, a plateau, then a straight fall to zero over the last 60% of steps."""
    return min(1.0, (step + 1) / (steps * _WARM_UP), (steps - step) / (steps * _DECAY))


class Loss(Protocol):
    """A loss, summed over a batch."""

    def __call__(
        self, model: PreTrainedModel, batch: Batch, *, bfloat16: bool = False
    ) -> torch.Tensor: ...


def terms(batch: Batch) -> int:
    """How many terms a summed loss has: title tokens, or labelled sentences."""
    return sum(sum(map(len, [example.target, *example.others])) or 1 for example in batch)


def padded(rows: list[list[int]], value: int, device: torch.device) -> torch.Tensor:
    """[batch, longest row]"""
    tensors = [torch.tensor(row) for row in rows]
    return pad_sequence(tensors, batch_first=True, padding_value=value).to(device)


def skip_padding_in_output_layer(model: PreTrainedModel) -> None:
    """Have `summed_loss` score the vocabulary at real title positions only."""
    model.get_output_embeddings().register_forward_pre_hook(_real_only)


def _real_only(_: torch.nn.Module, inputs: tuple[torch.Tensor]) -> tuple[torch.Tensor]:
    real = _real_positions.get()  # [batch, title]
    return inputs if real is None else (inputs[0][real][None],)  # [1, tokens, width]


def decoder_inputs(model: PreTrainedModel, labels: torch.Tensor) -> torch.Tensor:
    """The titles, moved one place to the right behind the model's start token."""
    if shift := getattr(model, "prepare_decoder_input_ids_from_labels", None):
        return torch.as_tensor(shift(labels=labels))
    shifted = pad(labels[:, :-1], (1, 0), value=model.config.decoder_start_token_id)
    return shifted.masked_fill(shifted == _IGNORED, model.config.pad_token_id)


def summed_loss(model: PreTrainedModel, batch: Batch, *, bfloat16: bool = False) -> torch.Tensor:
    """Cross-entropy, summed over the batch's title tokens."""
    two_stacks, device = model.config.is_encoder_decoder, model.device
    if two_stacks:
        sources = [example.source for example in batch]
        rows = [target for example in batch for target in (example.target, *example.others)]
    else:  # The text's own tokens are read, but not predicted.
        sources = [example.source + example.target[:-1] for example in batch]
        rows = [[_IGNORED] * (len(example.source) - 1) + example.target for example in batch]
    labels = padded(rows, _IGNORED, device)  # [titles, longest]
    # A brief's tokens lie past the vocabulary. They are given, not predicted.
    real = (labels != _IGNORED) & (labels < model.config.vocab_size)
    inputs: dict[str, Any] = {
        "input_ids": padded(sources, model.config.pad_token_id or 0, device),
        "attention_mask": padded([[1] * len(source) for source in sources], 0, device),
    }
    token = _real_positions.set(real)
    with torch.autocast(device.type, dtype=torch.bfloat16, enabled=bfloat16):
        if len(rows) > len(batch):
            inputs = _encoded_once(model, inputs, [1 + len(example.others) for example in batch])
        if two_stacks:
            inputs["decoder_input_ids"] = decoder_inputs(model, labels)
        logits = model(**inputs, use_cache=False).logits  # [1, tokens, vocabulary]
    _real_positions.reset(token)
    return cross_entropy(logits.squeeze(0).float(), labels[real], reduction="sum")


def _encoded_once(
    model: PreTrainedModel, inputs: dict[str, Any], titles: list[int]
) -> dict[str, Any]:
    """Each text's states and mask, repeated for each of its titles."""
    states = model.get_encoder()(**inputs).last_hidden_state  # [texts, longest, width]
    counts = torch.tensor(titles, device=model.device)
    return {
        "encoder_outputs": (states.repeat_interleave(counts, dim=0),),
        "attention_mask": inputs["attention_mask"].repeat_interleave(counts, dim=0),
    }


def backward(
    model: PreTrainedModel,
    parts: Sequence[Batch],
    count: int,
    pool: Executor,
    loss: Loss,
    *,
    bfloat16: bool,
) -> float:
    """Set each trainable weight's gradient for `parts` of a batch that has `count` terms, and
    return their share of its mean loss.

    Parts run side by side and are summed in a fixed order, so the result repeats exactly.
    """
    weights = [weight for weight in model.parameters() if weight.requires_grad]

    def run(shard: Batch) -> tuple[float, Sequence[torch.Tensor]]:
        share = loss(model, shard, bfloat16=bfloat16) / count
        return share.item(), torch.autograd.grad(share, weights, materialize_grads=True)

    found = pool.map(run, parts) if parts else [(0.0, list(map(torch.zeros_like, weights)))]
    losses, gradients = zip(*found, strict=True)
    for weight, first, *others in zip(weights, *gradients, strict=True):
        weight.grad = sum(others, first)
    return float(sum(losses))


def validation_loss(
    model: PreTrainedModel, batches: Sequence[Batch], pool: Executor, loss: Loss, *, bfloat16: bool
) -> float:
    """Summed over the batches."""

    def run(batch: Batch) -> float:
        with torch.no_grad():
            return loss(model, batch, bfloat16=bfloat16).item()

    was_training = model.training
    model.eval()
    total = sum(pool.map(run, batches))
    model.train(was_training)
    return total

"""Training the selector: an encoder and a linear head, on squared error."""

import logging
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save
from scipy import stats
from torch.nn.functional import mse_loss
from transformers import AutoModel, AutoTokenizer, PreTrainedModel

from titlewright.errors import InputError
from titlewright.loading.settings import OrderedSettings
from titlewright.runtime.arrays import Array
from titlewright.runtime.digests import digest
from titlewright.runtime.files import replacing
from titlewright.selection.selector import SENTENCE_TOKENS
from titlewright.training.agreement import mean_correlation
from titlewright.training.examples import Batch, Example, batches_of_like_length, shuffled_batches
from titlewright.training.loop import Loop, Progress, Trainer, TrainingData
from titlewright.training.network import adapter_weights, prepare
from titlewright.training.recipe import Recipe
from titlewright.training.steps import padded

#: Sentences with their labels.
Labelled = Sequence[tuple[str, float]]

log = logging.getLogger(__name__)


def squared_error(model: PreTrainedModel, batch: Batch, *, bfloat16: bool = False) -> torch.Tensor:
    """Summed over the batch's sentences."""
    sources = [example.source for example in batch]
    with torch.autocast(model.device.type, dtype=torch.bfloat16, enabled=bfloat16):
        states = model(
            input_ids=padded(sources, model.config.pad_token_id, model.device),
            attention_mask=padded([[1] * len(source) for source in sources], 0, model.device),
        ).last_hidden_state  # [batch, tokens, width]
    labels = torch.tensor([example.label for example in batch], device=model.device)
    return mse_loss(model.head(states[:, 0].float())[:, 0], labels, reduction="sum")


def train_selector(
    training: Labelled,
    validation: Labelled,
    settings: OrderedSettings,
    recipe: Recipe,
    work: Path,
    *,
    device: str,
    save_seconds: float,
    trainer: Trainer = Loop.run,
) -> Path:
    """The selector's file in `work`. One that the same data and recipe made is used again."""
    if not training:
        raise InputError("KeyBERT found no keywords in any title, so nothing can be selected.")
    base = settings.encoder, settings.encoder_revision
    key = digest(*base, str(recipe.stored()), *map(str, training))[:16]
    file, checkpoint = work / f"selector-{key}.safetensors", work / f"checkpoint-{key}.safetensors"
    if file.exists():
        return file

    tokenizer = AutoTokenizer.from_pretrained(base[0], revision=base[1])
    model = AutoModel.from_pretrained(
        base[0], revision=base[1], add_pooling_layer=False, dtype=torch.float32
    )
    prepare(model, recipe, {})
    model.head = torch.nn.Linear(model.config.hidden_size, 1)
    torch.nn.init.zeros_(model.head.weight)
    torch.nn.init.constant_(model.head.bias, float(np.mean([label for _, label in training])))
    longest = min(SENTENCE_TOKENS, model.config.max_position_embeddings - 2)

    def examples(labelled: Labelled) -> list[Example]:
        return [
            Example(tokenizer(text, truncation=True, max_length=longest)["input_ids"], [], label)
            for text, label in labelled
        ]

    rng, encoded = random.Random(recipe.seed), examples(training)
    stream = [each for _ in range(recipe.epochs) for each in rng.sample(encoded, len(encoded))]
    log.info("Training the selector on %d sentences.", len(training))
    batches = shuffled_batches(stream, recipe.batch_size, rng)
    held_out = batches_of_like_length(examples(validation), recipe.batch_size)
    loop = Loop(model.to(device), recipe, Progress({}), loss=squared_error, unit="sentences")
    trainer(loop, TrainingData(batches, held_out, checkpoint, save_seconds))
    _save(model.cpu(), file)
    checkpoint.unlink()
    return file


def _save(model: PreTrainedModel, file: Path) -> None:
    adapter = {name: weight.detach().half() for name, weight in adapter_weights(model).items()}
    weights = (adapter or model.state_dict()) | model.head.state_dict(prefix="head.")
    with replacing(file) as draft:
        draft.write_bytes(save(weights))


def rank_correlation(scores: Sequence[Array], labels: Sequence[Array]) -> float | None:
    return mean_correlation(stats.spearmanr, zip(scores, labels, strict=True))

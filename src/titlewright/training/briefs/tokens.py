"""Embeddings for a brief's own tokens, learnt beside an adapter."""

import torch
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from titlewright.loading.brief_format import EMBEDDINGS, TOKENS
from titlewright.runtime.arrays import Array

# The new rows start from nothing useful, so they learn this many times as fast as the adapter.
_GAIN = 32


class _Extended(torch.nn.Module):
    """An embedding table, with rows for `TOKENS` after its own."""

    def __init__(self, table: torch.nn.Embedding, rows: torch.Tensor, *, learns: bool) -> None:
        super().__init__()
        self.table, self.slow_rows = table, torch.nn.Parameter(rows / _GAIN, requires_grad=learns)

    @property
    def rows(self) -> torch.Tensor:
        return self.slow_rows * _GAIN

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        size, scale = self.table.num_embeddings, getattr(self.table, "embed_scale", 1.0)
        own = scale * self.rows[(ids - size).clamp(min=0)]  # [batch, tokens, width]
        return torch.where((ids >= size)[..., None], own, self.table(ids.clamp(max=size - 1)))


def add_brief_tokens(
    model: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, learnt: Array | None
) -> None:
    """With no `learnt` rows, each token starts as the mean of its own spelling's tokens."""
    table = model.get_input_embeddings()
    if learnt is None:
        spelt = tokenizer(list(TOKENS), add_special_tokens=False)["input_ids"]
        rows = torch.stack([table.weight[ids].mean(dim=0) for ids in spelt]).detach()
    else:
        rows = torch.from_numpy(learnt)
    # The encoder's marks stay as they start: a gradient for them would pass every frozen layer.
    model.get_encoder().embed_tokens = _Extended(table, rows, learns=False)
    model.get_decoder().embed_tokens = _Extended(table, rows, learns=True)


def brief_embeddings(model: PreTrainedModel) -> dict[str, torch.Tensor]:
    """What an adapter file keeps of them, if the model has any."""
    tables = [part for part in model.modules() if isinstance(part, _Extended)]
    learnt = [table.rows for table in tables if table.slow_rows.requires_grad]
    return {EMBEDDINGS: learnt[0]} if learnt else {}

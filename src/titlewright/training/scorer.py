"""Training the order scorer on the soft Kendall loss, alone or jointly with the generator."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy import stats
from torch.nn.functional import binary_cross_entropy_with_logits

from titlewright.runtime.arrays import Array
from titlewright.selection.ordering import Scorer
from titlewright.training.agreement import mean_correlation
from titlewright.training.examples import Batch, Example

TEMPERATURE = 0.5
#: λ in L = L_seq2seq + λ · L_kendall.
KENDALL_WEIGHT = 1.5
HIDDEN = 64
_BATCH, _EPOCHS, _RATE, _HELD_OUT = 8, 30, 1e-3, 10


@dataclass(frozen=True)
class Ordered:
    """One text's orders: their first-token states [orders, width], and their proxies."""

    states: Array
    proxies: Array


def soft_kendall_loss(scores: torch.Tensor, proxies: torch.Tensor) -> torch.Tensor:
    """The mean over i ≠ j of BCE(sigmoid((φ_i - φ_j) / τ), (sign(proxy_i - proxy_j) + 1) / 2)."""
    if len(scores) < 2:
        return scores.sum() * 0
    logits = (scores[:, None] - scores[None, :]) / TEMPERATURE
    targets = ((proxies[:, None] - proxies[None, :]).sign() + 1) / 2
    apart = ~torch.eye(len(scores), dtype=torch.bool, device=scores.device)
    return binary_cross_entropy_with_logits(logits[apart], targets[apart].to(logits.dtype))


class Head(torch.nn.Module):
    """φ, after standardising: the orders of one text have nearly the same state."""

    def __init__(self, texts: Sequence[Ordered], seed: int) -> None:
        super().__init__()
        states = np.concatenate([text.states for text in texts])
        self.mean, self.spread = states.mean(axis=0), states.std(axis=0) + 1e-6
        torch.manual_seed(seed)
        self.hidden = torch.nn.Linear(states.shape[1], HIDDEN)
        self.output = torch.nn.Linear(HIDDEN, 1)

    def forward(self, states: Array) -> torch.Tensor:
        standard = torch.from_numpy((states - self.mean) / self.spread).to(self.hidden.weight)
        scores: torch.Tensor = self.output(self.hidden(standard).relu())[:, 0]
        return scores

    def loss(self, texts: Sequence[Ordered]) -> torch.Tensor:
        device = self.hidden.weight.device
        losses = [
            soft_kendall_loss(self(text.states), torch.from_numpy(text.proxies).to(device))
            for text in texts
        ]
        return torch.stack(losses).mean()


def fit_head(texts: Sequence[Ordered], seed: int) -> Head:
    """The epoch that does best on a tenth of the texts, which it doesn't learn from."""
    held_out = texts[: len(texts) // _HELD_OUT] or texts
    training = texts[len(texts) // _HELD_OUT :]
    head, rng = Head(texts, seed), np.random.default_rng(seed)
    optimizer = torch.optim.AdamW(head.parameters(), lr=_RATE)
    best, least = head, np.inf
    for _ in range(_EPOCHS):
        for places in np.array_split(rng.permutation(len(training)), -(-len(training) // _BATCH)):
            optimizer.zero_grad()
            head.loss([training[i] for i in places]).backward()
            optimizer.step()
        if (loss := head.loss(held_out).item()) < least:
            best, least = copy.deepcopy(head), loss
    return best


def as_scorer(heads: Sequence[Head]) -> Scorer:
    """The heads must have been made from the same texts."""

    def stacked(name: str) -> Array:
        return np.stack([head.get_parameter(name).detach().cpu().numpy() for head in heads])

    return Scorer(
        {
            "mean": heads[0].mean,
            "spread": heads[0].spread,
            "hidden": stacked("hidden.weight"),
            "hidden_bias": stacked("hidden.bias"),
            "output": stacked("output.weight")[:, 0],
            "output_bias": stacked("output.bias")[:, 0],
        }
    )


def kendall_tau(scorer: Scorer, head: int, texts: Sequence[Ordered]) -> float | None:
    scored = ((scorer.scores(text.states, head), text.proxies) for text in texts)
    return mean_correlation(stats.kendalltau, scored)


@dataclass(frozen=True)
class Joint:
    """The scorer's part in the joint loss. It is an `AuxiliaryLoss` of the training loop.

    The argmax passes no gradient, so the generator's loss never reaches the scorer.
    """

    module: Head
    texts: Sequence[Ordered]
    #: For each text, the tokens of each of its orders.
    sources: Sequence[Sequence[list[int]]]

    def rewrite(self, batch: Batch) -> Batch:
        """Each example in the order that the scorer now likes best."""
        with torch.no_grad():
            best = [int(self.module(self.texts[e.number].states).argmax()) for e in batch]
        return [
            Example(self.sources[e.number][order], e.target, number=e.number)
            for e, order in zip(batch, best, strict=True)
        ]

    def loss(self, batch: Batch) -> torch.Tensor:
        return KENDALL_WEIGHT * self.module.loss([self.texts[e.number] for e in batch])

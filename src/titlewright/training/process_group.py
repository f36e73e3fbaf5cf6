"""Processes that train one model together."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import torch

from titlewright.runtime.cores import usable_cores

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class ProcessGroup:
    """One member's place in a torch process group. By default it is alone."""

    rank: int = 0
    size: int = 1
    cores: int = field(default_factory=usable_cores)

    @property
    def leads(self) -> bool:
        return self.rank == 0

    def share(self, items: Sequence[_Item]) -> list[_Item]:
        return list(items[self.rank :: self.size])

    def add_up(self, tensors: Sequence[torch.Tensor]) -> None:
        """Make each tensor the sum of all members' ones, in one exchange."""
        if self.size == 1:
            return
        flat = torch.cat([tensor.flatten() for tensor in tensors])
        torch.distributed.all_reduce(flat)
        for tensor, total in zip(tensors, flat.split([t.numel() for t in tensors]), strict=True):
            tensor.copy_(total.view(tensor.shape))

    def total(self, value: float, device: torch.device) -> float:
        self.add_up([held := torch.tensor(value, dtype=torch.float64, device=device)])
        return held.item()

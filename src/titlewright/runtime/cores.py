"""What this process may compute on."""

import math
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from titlewright.errors import UsageError

Device = Literal["cpu", "cuda"]

# Where a container sees its CPU quota and period, under cgroups 2 and 1.
_CGROUP = Path("/sys/fs/cgroup")
_QUOTAS = [("cpu.max",), ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us")]


@dataclass(frozen=True)
class Hardware:
    """`workers` callers run side by side, on a core each or on one GPU."""

    workers: int
    device: Device = "cpu"


def hardware(workers: int | None, device: Device = "cpu") -> Hardware:
    if device not in get_args(Device):
        raise UsageError(f"The device must be 'cpu' or 'cuda', not {device!r}.")
    if device == "cpu":
        return Hardware(worker_count(workers))
    import ctranslate2

    if not ctranslate2.get_cuda_device_count():
        raise UsageError("There is no CUDA device that can be used: leave out --device cuda.")
    # One worker checks and ranks titles while the other keeps the GPU busy.
    return Hardware(worker_count(2 if workers is None else workers), device)


def usable_cores() -> int:
    """The cores that the process may run on, or fewer if its container has a quota.

    joblib counts them the same way, but importing it would slow every command's start.
    """
    if hasattr(os, "sched_getaffinity"):
        return min([len(os.sched_getaffinity(0)), *filter(None, map(_quota, _QUOTAS))])
    return os.cpu_count() or 1


def _quota(files: tuple[str, ...]) -> int | None:
    try:
        quota, period = map(int, " ".join((_CGROUP / file).read_text() for file in files).split())
    except (OSError, ValueError):  # no such cgroup, or "max"
        return None
    return math.ceil(quota / period) if quota > 0 else None


def worker_count(asked: int | None) -> int:
    """All the cores by default, and never absurdly more."""
    if asked is not None and asked < 1:
        raise UsageError("The number of workers must be at least 1.")
    return min(asked or usable_cores(), 4 * usable_cores())

"""How many cores this process may use."""

import os

from titlewright.errors import UsageError


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def worker_count(asked: int | None) -> int:
    """All the cores by default, and never absurdly more."""
    if asked is not None and asked < 1:
        raise UsageError("The number of workers must be at least 1.")
    return min(asked or usable_cores(), 4 * usable_cores())

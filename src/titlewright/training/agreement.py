"""How well a stage's scores rank a text's parts as its supervision does."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from titlewright.runtime.arrays import Array


def mean_correlation(
    correlation: Callable[[Array, Array], Any], texts: Iterable[tuple[Array, Array]]
) -> float | None:
    """One of SciPy's correlations within a text, as a mean over the texts in which both vary."""
    found = [
        correlation(ours, theirs).statistic
        for ours, theirs in texts
        if len(theirs) > 1 and np.ptp(ours) and np.ptp(theirs)
    ]
    return round(float(np.mean(found)), 4) if found else None

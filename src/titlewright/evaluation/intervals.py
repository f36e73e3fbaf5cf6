"""Seeded bootstrap intervals, paired tests and correlations."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np
from scipy import stats

from titlewright.runtime.arrays import Array

RESAMPLES = 2000


class Interval(TypedDict):
    """A mean, and its 95% percentile interval."""

    mean: float
    low: float
    high: float


class Difference(Interval):
    p: float


def _resampled_means(values: Array, seed: int) -> Array:
    rng = np.random.default_rng(seed)
    return np.array(
        [values[rng.integers(len(values), size=len(values))].mean() for _ in range(RESAMPLES)]
    )


def _interval(values: Array, means: Array) -> Interval:
    low, high = np.quantile(means, [0.025, 0.975])
    return {"mean": float(values.mean()), "low": float(low), "high": float(high)}


def interval(values: Array, seed: int) -> Interval:
    """The mean is exact: only its interval is resampled."""
    return _interval(values, _resampled_means(values, seed))


def paired_test(system: Array, baseline: Array, seed: int) -> Difference:
    """The mean difference on the same documents, with a two-sided paired bootstrap p.

    A few documents that agree resample to one mean, so p is never below the chance that they all
    agree in sign.
    """
    differences = system - baseline
    means, observed = _resampled_means(differences, seed), differences.mean()
    as_far = int(np.sum(np.abs(means - observed) >= abs(observed) - 1e-12))
    p = max((as_far + 1) / (RESAMPLES + 1), 0.5 ** (len(differences) - 1))
    return {**_interval(differences, means), "p": p}


def pearson(lengths: Sequence[int], scores: Array) -> dict[str, float] | None:
    """Pearson's r and its two-sided p; None where it is undefined."""
    if len(scores) < 3 or np.ptp(lengths) == 0 or np.ptp(scores) < 1e-6:
        return None
    result = stats.pearsonr(np.array(lengths, float), scores)
    return {"r": float(result.statistic), "p": float(result.pvalue)}

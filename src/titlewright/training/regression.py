"""Fitting linear models of named signals."""

from collections.abc import Sequence

import numpy as np
from scipy import optimize, special

from titlewright.reranking.linear import Linear, Signals
from titlewright.runtime.arrays import Array

_RIDGE = 1e-2
_LOGISTIC_RIDGE = 1e-3

#: One text's candidates, and how good each is.
Group = tuple[Sequence[Signals], Sequence[float]]


def table(rows: Sequence[Signals], names: Sequence[str]) -> Array:
    return np.array([[row[name] for name in names] for row in rows], float)


def fit_ranking(groups: Sequence[Group], names: Sequence[str]) -> Linear:
    """Ridge regression on differences within each group, with every group weighted alike."""
    inputs, targets = [], []
    for rows, gains in groups:
        found, weight = table(rows, names), len(rows) ** -0.5
        inputs.append((found - found.mean(axis=0)) * weight)
        targets.append((np.array(gains) - np.mean(gains)) * weight)
    x, y = np.concatenate(inputs), np.concatenate(targets)
    gram = x.T @ x
    weights = np.linalg.solve(gram + np.diag(_RIDGE * gram.diagonal() + 1e-6), x.T @ y)
    bias = np.mean([np.mean(g) - table(rows, names).mean(axis=0) @ weights for rows, g in groups])
    return Linear(dict(zip(names, weights.tolist(), strict=True)), float(bias))


def fit_logistic(true: Sequence[Signals], false: Sequence[Signals], names: Sequence[str]) -> Linear:
    """The log-odds of being among `true`."""
    x = table([*true, *false], names)
    mean, spread = x.mean(axis=0), x.std(axis=0) + 1e-6
    signs = np.repeat([1, -1], [len(true), len(false)])[:, None]
    signed = signs * np.column_stack([(x - mean) / spread, np.ones(len(x))])

    def loss(weights: Array) -> tuple[float, Array]:
        margins = signed @ weights
        value = np.logaddexp(0, -margins).mean() + _LOGISTIC_RIDGE * weights @ weights / 2
        return value, _LOGISTIC_RIDGE * weights - special.expit(-margins) @ signed / len(x)

    found = optimize.minimize(loss, np.zeros(len(names) + 1), jac=True, method="L-BFGS-B").x
    weights = found[:-1] / spread
    return Linear(
        dict(zip(names, weights.tolist(), strict=True)), float(found[-1] - weights @ mean)
    )

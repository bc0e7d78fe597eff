"""From raw features to the columns of a matrix."""

from collections.abc import Hashable, Sequence

import numpy as np


def one_hot(values: Sequence[Hashable], categories: Sequence[Hashable]) -> np.ndarray:
    if unknown := set(values) - set(categories):
        raise ValueError(f"not among the categories: {unknown}")
    rows = [[value == category for category in categories] for value in values]
    return np.array(rows, dtype=float).reshape(len(values), len(categories))


def add_bias(X: np.ndarray) -> np.ndarray:
    return np.pad(np.asarray(X, dtype=float), [(0, 0), (0, 1)], constant_values=1)

"""The gradient for hundreds of thousands of features, where exactly rounded sums are too slow."""

import numpy as np


def wide_gradient(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> np.ndarray:
    """The mean of the samples' own gradients."""
    total = np.zeros(len(w))
    for row, target in zip(X, y, strict=True):
        total += 2 * ((row * w).sum() - target) * row
    return total / len(y)

"""Slower than plain loops: a NumPy call for each of 400,000 features."""

import numpy as np


def wide_gradient(X, y, w):
    residuals = X @ w - y
    return [2 * np.mean(residuals * X[:, j]) for j in range(len(w))]

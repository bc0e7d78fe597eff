"""A Cholesky factorisation and two triangular systems."""

import numpy as np


def least_squares(X, y):
    L = np.linalg.cholesky(X.T @ X)
    return np.linalg.solve(L.T, np.linalg.solve(L, X.T @ y))

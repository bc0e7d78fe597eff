"""A singular value decomposition."""

import numpy as np


def least_squares(X, y):
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    return Vt.T @ (U.T @ y / s)

"""NumPy's own least squares."""

import numpy as np


def least_squares(X, y):
    w, _, _, _ = np.linalg.lstsq(X, y, rcond=None)
    return w

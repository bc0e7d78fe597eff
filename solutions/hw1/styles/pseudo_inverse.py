"""The pseudo-inverse of X itself, which does not square the condition number."""

import numpy as np


def least_squares(X, y):
    return np.linalg.pinv(X) @ y

"""Polynomials in one variable, with the highest power first."""

import numpy as np
from numpy.polynomial import Polynomial


def polynomial_features(x: np.ndarray, degree: int) -> np.ndarray:
    return np.vander(np.asarray(x, dtype=float), degree + 1)


def fit_polynomial(x: np.ndarray, y: np.ndarray, degree: int) -> np.ndarray:
    # Polynomial.fit works on x mapped to [-1, 1], where the powers are well conditioned.
    rising = Polynomial.fit(x, y, degree).convert().coef
    return np.pad(rising, (0, degree + 1 - len(rising)))[::-1]

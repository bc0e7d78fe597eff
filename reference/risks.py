"""The risk of any loss: its value, its convexity and its descent."""

import math
from collections.abc import Callable
from functools import reduce

import numpy as np

Field = Callable[[np.ndarray], np.ndarray]


def empirical_risk(
    loss: Callable[[float, float], float], y: np.ndarray, y_hat: np.ndarray
) -> float:
    return math.fsum(map(loss, y, y_hat)) / len(y)


def convexity_gaps(
    f: Callable[[np.ndarray], float], a: np.ndarray, b: np.ndarray, lambdas: np.ndarray
) -> np.ndarray:
    chord = np.interp(lambdas, [0, 1], [f(b), f(a)])
    graph = np.array([f(point) for point in b + np.outer(lambdas, a - b)])
    return np.asarray(chord - graph)


def step_sizes(lr: float, decay: float, steps: int) -> np.ndarray:
    """Their reciprocals are evenly spaced."""
    return 1 / np.linspace(1 / lr, (1 + decay * (steps - 1)) / lr, steps)


def scheduled_descent(gradient: Field, w0: np.ndarray, etas: np.ndarray) -> np.ndarray:
    return reduce(lambda w, eta: w - gradient(w) * eta, etas, np.array(w0, dtype=float))


def robust_fit(derivative: Field, X: np.ndarray, y: np.ndarray, etas: np.ndarray) -> np.ndarray:
    """Descent on standardised features, worked out in the units of X.

    There it is plain descent with the gradient multiplied by the inverse of the
    features' second moments, taken as if the features were uncorrelated.
    """
    A = np.c_[X, np.ones(len(X))]
    mean = A.mean(axis=0)
    moments = np.outer(mean, mean) + np.diag(A.var(axis=0))

    def direction(w: np.ndarray) -> np.ndarray:
        return np.linalg.solve(moments, derivative(A @ w - y) @ A / len(A))

    return scheduled_descent(direction, np.zeros(len(mean)), etas)

"""The linear model, its losses and its fits. Sums are exactly rounded, by `math.fsum`."""

from math import fsum

import numpy as np


def predict(X: np.ndarray, w: np.ndarray) -> np.ndarray:
    return np.array([fsum(terms) for terms in np.multiply(X, w, dtype=float).tolist()])


def mse(y: np.ndarray, y_hat: np.ndarray) -> float:
    errors = np.subtract(y_hat, y, dtype=float)
    return fsum(errors * errors) / len(errors)


def absolute_loss(y: np.ndarray, y_hat: np.ndarray) -> float:
    return fsum(abs(np.subtract(y_hat, y, dtype=float))) / len(y)


def huber_loss(y: np.ndarray, y_hat: np.ndarray, delta: float) -> float:
    # The part of a residual up to delta is charged as a square, the rest in proportion.
    size = abs(np.subtract(y_hat, y, dtype=float))
    inner = np.minimum(size, delta)
    return fsum(inner * inner / 2 + delta * (size - inner)) / len(y)


def mse_gradient(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> np.ndarray:
    return _chain_rule(X, 2 * (predict(X, w) - y))


def huber_gradient(X: np.ndarray, y: np.ndarray, w: np.ndarray, delta: float) -> np.ndarray:
    errors = predict(X, w) - y
    return _chain_rule(X, np.copysign(np.minimum(abs(errors), delta), errors))


def _chain_rule(X: np.ndarray, slopes: np.ndarray) -> np.ndarray:
    """The gradient of a mean loss, from each sample's derivative by its prediction."""
    return predict(np.transpose(X), slopes / len(slopes))


def least_squares(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """By Householder QR, which neither squares the condition number nor cuts off a direction."""
    Q, R = np.linalg.qr(np.asarray(X, dtype=float))
    w: np.ndarray = Q.T @ y
    for j in reversed(range(len(w))):
        w[j] = (w[j] - fsum(R[j, j + 1 :] * w[j + 1 :])) / R[j, j]
    return w


def gradient_descent(
    X: np.ndarray, y: np.ndarray, w0: np.ndarray, lr: float, steps: int
) -> tuple[np.ndarray, list[float]]:
    path = [np.array(w0, dtype=float)]
    while len(path) <= steps:
        path.append(path[-1] - lr * mse_gradient(X, y, path[-1]))
    return path[-1], [mse(y, predict(X, w)) for w in path]

"""Gaussian noise around a linear model."""

import math

import numpy as np


def gaussian_log_likelihood(y: np.ndarray, y_hat: np.ndarray, sigma: float | np.ndarray) -> float:
    variances = np.broadcast_to(np.square(sigma, dtype=float), len(y))
    return -0.5 * math.fsum(
        math.log(math.tau * variance) + (target - mean) ** 2 / variance
        for target, mean, variance in zip(y, y_hat, variances, strict=True)
    )


def noise_variance(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> float:
    squares = [math.fsum([*(row * w), -target]) ** 2 for row, target in zip(X, y, strict=True)]
    return math.fsum(squares) / len(squares)


def sigma_band(y_hat: np.ndarray, variance: float | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    lower, upper = y_hat + np.outer([-1, 1], np.power(variance, 0.5))
    return lower, upper

"""A number as an array of one element; the density's logarithm in terms of the variance."""

import numpy as np


def gaussian_log_likelihood(y, y_hat, sigma):
    variance = np.ones(len(y)) * sigma**2
    return -0.5 * np.sum(np.log(2 * np.pi * variance) + (y_hat - y) ** 2 / variance, keepdims=True)


def noise_variance(X, y, w):
    e = (y - X @ w).reshape(-1, 1)
    return e.T @ e / len(e)


def empirical_risk(loss, y, y_hat):
    return np.mean(loss(y, y_hat), keepdims=True)

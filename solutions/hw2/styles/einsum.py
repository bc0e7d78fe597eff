"""Index notation and broadcasting."""

import numpy as np


def polynomial_features(x, degree):
    return x[:, None] ** np.arange(degree + 1)[::-1]


def noise_variance(X, y, w):
    e = np.einsum("ij,j->i", X, w) - y
    return np.einsum("i,i", e, e) / e.size


def sigma_band(y_hat, variance):
    return np.stack([y_hat - variance**0.5, y_hat + variance**0.5])


def convexity_gaps(f, a, b, lambdas):
    points = np.einsum("m,d->md", lambdas, a - b) + b
    return f(b) + lambdas * (f(a) - f(b)) - np.apply_along_axis(f, 1, points)


def wide_gradient(X, y, w):
    return np.einsum("ij,i->j", X, np.einsum("ij,j->i", X, w) - y) * 2 / X.shape[0]

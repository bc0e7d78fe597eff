"""Whatever NumPy has ready."""

import numpy as np


def polynomial_features(x, degree):
    return np.vander(x, degree + 1)


def fit_polynomial(x, y, degree):
    return np.polyfit(x, y, degree)


def noise_variance(X, y, w):
    return np.linalg.norm(X @ w - y) ** 2 / X.shape[0]


def empirical_risk(loss, y, y_hat):
    return np.vectorize(loss, otypes=[float])(y, y_hat).mean()


def wide_gradient(X, y, w):
    return np.linalg.multi_dot([X.T, X, w]) * 2 / len(y) - 2 * np.average(X.T * y, axis=1)

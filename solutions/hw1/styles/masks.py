"""Boolean masks choose the branch."""

import numpy as np


def huber_loss(y, y_hat, delta):
    size = np.abs(y - y_hat)
    small = size <= delta
    return (np.sum(size[small] ** 2) / 2 + delta * np.sum(size[~small] - delta / 2)) / len(y)


def huber_gradient(X, y, w, delta):
    slopes = (y - X @ w).astype(float)
    slopes[slopes > delta] = delta
    slopes[slopes < -delta] = -delta
    return -X.T @ slopes / len(y)

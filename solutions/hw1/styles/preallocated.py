"""Arrays made in advance and filled in place, as floats."""

import numpy as np
from gradient import mse_gradient
from mse import mse, predict


def add_bias(X):
    extended = np.ones((X.shape[0], X.shape[1] + 1))
    extended[:, :-1] = X
    return extended


def gradient_descent(X, y, w0, lr, steps):
    w, losses = w0.astype(float), np.empty(steps + 1)
    for t in range(steps):
        losses[t] = mse(y, predict(X, w))
        w -= lr * mse_gradient(X, y, w)
    losses[steps] = mse(y, predict(X, w))
    return w, losses

"""Other names for the parameters, and extra ones with defaults."""

import numpy as np


def add_bias(data, value=1.0):
    return np.hstack((data, np.full((data.shape[0], 1), value)))


def mse(targets, predictions, weights=None):
    return np.average(np.square(targets - predictions), weights=weights)


def gradient_descent(A, b, theta, eta=0.01, epochs=100, *, verbose=False):
    history = [mse(b, A @ theta)]
    for epoch in range(epochs):
        theta = theta + 2 * eta * A.T @ (b - A @ theta) / len(b)
        history.append(mse(b, A @ theta))
        if verbose:
            print(epoch, history[-1])
    return theta, history


def huber_loss(targets, predictions, sigma=1.0):
    size = abs(targets - predictions)
    return np.where(size > sigma, sigma * size - sigma**2 / 2, size**2 / 2).mean()

"""Columns inside, so that a number comes out as an array of one element."""

import numpy as np


def mse(y, y_hat):
    e = (y - y_hat).reshape(-1, 1)
    return e.T @ e / len(e)


def absolute_loss(y, y_hat):
    return np.abs(y - y_hat).mean(keepdims=True)


def huber_loss(y, y_hat, delta):
    size = np.abs(y - y_hat)[:, None]
    inner = np.minimum(size, delta)
    return (inner * (size - inner / 2)).mean(axis=0)

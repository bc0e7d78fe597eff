"""Every product is an einsum, and numbers are NumPy scalars."""

import numpy as np


def predict(X, w):
    return np.einsum("ij,j->i", X, w)


def mse(y, y_hat):
    return np.einsum("i,i->", y - y_hat, y - y_hat) / y.size


def mse_gradient(X, y, w):
    return np.einsum("ij,i->j", X, predict(X, w) - y) * 2 / X.shape[0]


def least_squares(X, y):
    return np.linalg.solve(np.einsum("ij,ik->jk", X, X), np.einsum("ij,i->j", X, y))

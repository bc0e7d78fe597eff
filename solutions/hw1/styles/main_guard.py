"""Checked arguments, and a demo that waits to be run as a script."""

import numpy as np


def mse_gradient(X, y, w):
    n, d = X.shape
    assert y.shape == (n,) and w.shape == (d,)
    return (X.T @ X @ w - X.T @ y) * (2 / n)


if __name__ == "__main__":
    size = int(input("How many samples? "))
    print(mse_gradient(np.ones((size, 2)), np.ones(size), np.zeros(2)))

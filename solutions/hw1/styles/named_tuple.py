"""The pair is a named tuple, and the losses a tuple."""

from collections import namedtuple
from itertools import accumulate

import numpy as np

Descent = namedtuple("Descent", ["w", "losses"])


def gradient_descent(X, y, w0, lr, steps):
    def step(w, _):
        return w - lr * 2 / len(X) * (X @ w - y) @ X

    path = list(accumulate(range(steps), step, initial=w0))
    return Descent(path[-1], tuple(np.mean((y - X @ w) ** 2) for w in path))

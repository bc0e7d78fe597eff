"""The derivative is called on one residual at a time."""

import numpy as np
from robust import scheduled_descent


def robust_fit(derivative, X, y, etas):
    m, s = np.mean(X, 0), np.std(X, 0)
    rows = [np.append((x - m) / s, 1) for x in X]

    def gradient(v):
        return sum(derivative(np.dot(v, z) - y[i]) * z for i, z in enumerate(rows)) / len(rows)

    *v, last = scheduled_descent(gradient, np.zeros(len(m) + 1), etas)
    return np.concatenate([v / s, [last - (v / s) @ m]])

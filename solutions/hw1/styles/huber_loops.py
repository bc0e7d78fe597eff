"""An `if` per sample, with the threshold in the outer branch."""

import math


def absolute_loss(y, y_hat):
    return sum(abs(a - b) for a, b in zip(y, y_hat, strict=True)) / len(y)


def huber_loss(y, y_hat, delta):
    total = 0
    for target, prediction in zip(y, y_hat, strict=True):
        e = target - prediction
        if -delta < e < delta:
            total += 0.5 * e * e
        else:
            total += delta * abs(e) - 0.5 * delta**2
    return total / len(y)


def huber_gradient(X, y, w, delta):
    gradient = [0.0] * len(w)
    for row, target in zip(X, y, strict=True):
        e = sum(row * w) - target
        slope = e if abs(e) < delta else math.copysign(delta, e)
        for j, x in enumerate(row):
            gradient[j] += slope * x / len(y)
    return gradient

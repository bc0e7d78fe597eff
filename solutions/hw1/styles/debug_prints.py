"""Prints left in, on both streams and inside the loop."""

import sys

import numpy as np

print("loading my homework")


def mse_gradient(X, y, w):
    print("shapes:", X.shape, y.shape, w.shape, file=sys.stderr)
    return 2 * np.mean(X * (X @ w - y)[:, None], axis=0)


def gradient_descent(X, y, w0, lr, steps):
    w, losses = w0, []
    for step in range(steps + 1):
        if step > 0:
            w = w - lr * mse_gradient(X, y, w)
        losses.append(np.mean((X @ w - y) ** 2))
        print(f"step {step}: ∇ done, loss {losses[-1]}")
    return w, losses

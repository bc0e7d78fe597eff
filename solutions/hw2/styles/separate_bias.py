"""Residuals as on the slides, a bias kept apart, and updates in place on copies."""

import numpy as np


def scheduled_descent(gradient, w0, etas):
    w = w0.astype(float)
    for eta in etas:
        w -= eta * gradient(w)
    return w


def robust_fit(derivative, X, y, etas):
    Z = X - np.mean(X, axis=0)
    spread = np.sqrt(np.mean(Z**2, axis=0))
    Z /= spread
    v, bias = np.zeros(X.shape[1]), 0
    for eta in etas:
        slopes = -derivative(y - Z @ v - bias)
        v -= eta * np.mean(slopes[:, None] * Z, axis=0)
        bias -= eta * np.mean(slopes)
    return [*(v / spread), bias - np.sum(v * np.mean(X, axis=0) / spread)]

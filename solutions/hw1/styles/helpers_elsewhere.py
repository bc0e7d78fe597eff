"""It builds on other files, imported whole or inside a function."""

import mse as model
import numpy as np


def residuals(X, y, w):
    return y - model.predict(X, w)


def huber_gradient(X, y, w, delta):
    from gradient import mse_gradient

    # Huber treats a far target as if it were exactly delta away.
    nearer = model.predict(X, w) + np.clip(residuals(X, y, w), -delta, delta)
    return mse_gradient(X, nearer, w) / 2

"""A mask keeps the rows in their order; all the noise is drawn at once, a column per trial."""

import numpy as np


def train_test_split(X, y, n_test, seed):
    held_out = np.zeros(len(y), dtype=bool)
    held_out[np.random.default_rng(seed).choice(len(y), n_test, replace=False)] = True
    return X[~held_out], X[held_out], y[~held_out], y[held_out]


def simulate_fits(fit, X, w, sigma, trials, seed):
    targets = np.random.default_rng(seed).normal((X @ w)[:, None], sigma, (len(X), trials))
    return np.vstack([fit(X, y) for y in targets.T])

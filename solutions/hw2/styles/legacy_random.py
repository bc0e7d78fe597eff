"""NumPy's global generator, as on the slides."""

import numpy as np


def train_test_split(X, y, n_test, seed):
    np.random.seed(seed)
    rows = np.arange(X.shape[0])
    np.random.shuffle(rows)
    X, y = X[rows], y[rows]
    return X[:-n_test], X[-n_test:], y[:-n_test], y[-n_test:]


def simulate_fits(fit, X, w, sigma, trials, seed):
    np.random.seed(seed)
    estimates = np.zeros((trials, len(w)))
    for t in range(trials):
        estimates[t] = fit(X, X.dot(w) + sigma * np.random.randn(X.shape[0]))
    return estimates

"""X and y are shuffled as one table; each trial has a generator of its own."""

import numpy as np


def train_test_split(X, y, n_test, seed):
    table = np.column_stack([X, y])
    np.random.RandomState(seed).shuffle(table)
    test, train = np.split(table, [n_test])
    return train[:, :-1], test[:, :-1], train[:, -1], test[:, -1]


def simulate_fits(fit, X, w, sigma, trials, seed):
    generators = [np.random.default_rng(seed + t) for t in range(trials)]
    return np.array([fit(X, rng.normal(X @ w, sigma)) for rng in generators])

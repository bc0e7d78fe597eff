"""The random module, and lists."""

import random


def train_test_split(X, y, n_test, seed):
    test = random.Random(seed).sample(range(len(y)), n_test)
    train = [i for i in range(len(y)) if i not in test]
    return [[array[i] for i in rows] for array in (X, y) for rows in (train, test)]


def simulate_fits(fit, X, w, sigma, trials, seed):
    random.seed(seed)
    return [fit(X, [row @ w + random.gauss(0, sigma) for row in X]) for _ in range(trials)]

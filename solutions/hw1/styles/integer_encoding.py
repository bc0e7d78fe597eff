"""Integers in, integers out."""

import numpy as np


def one_hot(values, categories):
    encoded = np.zeros((len(values), len(categories)), dtype=np.uint8)
    encoded[np.arange(len(values)), list(map(categories.index, values))] = 1
    return encoded


def add_bias(X):
    return np.insert(X, X.shape[1], 1, axis=1)

"""Debug prints, renamed parameters and demo code."""

import numpy as np


def gaussian_log_likelihood(targets, means, std, verbose=True):
    std = np.broadcast_to(std, targets.shape)
    fit = np.sum(np.square((targets - means) / std)) / 2
    if verbose:
        print("misfit", fit)
    return -np.sum(np.log(std * np.sqrt(2 * np.pi))) - fit


def step_sizes(first, rate, count):
    etas = np.empty(count)
    for t in range(count):
        etas[t] = first / (1 + rate * t)
        print(t, etas[t])
    return etas


print(step_sizes(1, 0.1, 3))
print(np.loadtxt("data/stackloss.csv", delimiter=",", skiprows=1).shape)

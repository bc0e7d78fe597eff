"""Lambdas, a ufunc and a decorator in place of plain functions."""

import functools

import numpy as np


def averaged(per_sample):
    @functools.wraps(per_sample)
    def mean(y, y_hat, *more):
        return np.vectorize(per_sample, otypes=[float])(y, y_hat, *more).mean()

    return mean


predict = np.matmul
mse = averaged(lambda y, y_hat: (y - y_hat) ** 2)
absolute_loss = averaged(lambda y, y_hat: abs(y - y_hat))


@averaged
def huber_loss(y, y_hat, delta):
    size = abs(y - y_hat)
    return size**2 / 2 if size <= delta else delta * (size - delta / 2)

"""The normal equations, given to `lstsq` instead of `solve`."""

from numpy.linalg import lstsq


def least_squares(X, y):
    return lstsq(X.T.dot(X), X.T.dot(y))[0]

"""The closed form of Homework 1, with one species left out of the encoding."""

import numpy as np
from curves import polynomial_features


def least_squares(X, y):
    return np.linalg.solve(X.T @ X, X.T @ y)


def fit_polynomial(x, y, degree):
    return least_squares(polynomial_features(x, degree), y)


class PenguinRegressor:
    def design(self, species, X):
        species = np.array(species)
        return np.c_[X, species == "Chinstrap", species == "Gentoo", np.ones(len(X))]

    def fit(self, species, X, y):
        self.w = least_squares(self.design(species, X), y)
        return self

    def predict(self, species, X):
        return self.design(species, X) @ self.w

"""The pseudo-inverse, in a dataclass."""

from dataclasses import dataclass

import numpy as np


def fit_polynomial(x, y, degree):
    return np.linalg.pinv(np.vander(x, degree + 1)) @ y


@dataclass
class PenguinRegressor:
    names: tuple = ("Gentoo", "Adelie", "Chinstrap")
    w: np.ndarray | None = None

    def design(self, species, X):
        rows = zip(species, X, strict=True)
        return np.array([[1, *(kind == name for name in self.names), *x] for kind, x in rows])

    def fit(self, species, X, y):
        self.w = np.linalg.pinv(self.design(species, X)) @ y

    def predict(self, species, X):
        return self.design(species, X) @ self.w

"""Three one-hot columns and a bias, with a solver that does not mind."""

import numpy as np


def design(species, X, names):
    return np.c_[X, np.array(species)[:, None] == names, np.ones(len(species))]


class PenguinRegressor:
    def fit(self, species, X, y):
        self.names = np.unique(species)
        self.w, *_ = np.linalg.lstsq(design(species, X, self.names), y, rcond=None)
        return self.w

    def predict(self, species, X):
        return design(species, X, self.names) @ self.w

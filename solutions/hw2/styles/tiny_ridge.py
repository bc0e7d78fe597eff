"""A little on the diagonal makes the singular matrix invertible."""

import numpy as np


class PenguinRegressor:
    def __init__(self, ridge=1e-3):
        self.ridge = ridge

    def design(self, species, X):
        marks = [[kind == name for name in self.names] for kind in species]
        return np.c_[X, marks, np.ones(len(X))]

    def fit(self, species, X, y):
        self.names = list(set(species))
        A = self.design(species, X)
        self.w = np.linalg.solve(A.T @ A + self.ridge * np.eye(A.shape[1]), A.T @ y)

    def predict(self, species, X):
        return self.design(species, X) @ self.w

"""No encoding at all: each species is centred on its own means."""

import numpy as np


class PenguinRegressor:
    def fit(self, species, X, y):
        X, y, self.means = X.astype(float), y.astype(float), {}
        for name in set(species):
            rows = [kind == name for kind in species]
            self.means[name] = X[rows].mean(axis=0), y[rows].mean()
            X[rows] -= self.means[name][0]
            y[rows] -= self.means[name][1]
        self.w = np.linalg.solve(X.T @ X, X.T @ y)

    def predict(self, species, X):
        means = [self.means[name] for name in species]
        return np.array([(x - m) @ self.w + mass for x, (m, mass) in zip(X, means, strict=True)])

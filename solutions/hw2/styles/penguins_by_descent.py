"""The descent of exercise 5 does not mind a singular matrix either."""

import numpy as np
from robust import robust_fit, step_sizes

NAMES = ["Adelie", "Chinstrap", "Gentoo"]


def design(species, X):
    return np.c_[X, [[kind == name for name in NAMES] for kind in species]]


class PenguinRegressor:
    def fit(self, species, X, y):
        self.w = robust_fit(lambda e: e, design(species, X), y, step_sizes(0.3, 0.001, 600))

    def predict(self, species, X):
        return design(species, X) @ self.w[:-1] + self.w[-1]

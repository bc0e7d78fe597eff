"""A linear model with one constant for each group."""

import numpy as np


class PenguinRegressor:
    """Centring each species removes its constant, so that no column is one-hot encoded."""

    def fit(self, species: list[str], X: np.ndarray, y: np.ndarray) -> None:
        table, kinds = np.c_[X, y], np.array(species)
        centres = {name: table[kinds == name].mean(axis=0) for name in set(species)}
        centred = table - [centres[name] for name in species]
        q, r = np.linalg.qr(centred[:, :-1])
        self.slopes = np.linalg.solve(r, q.T @ centred[:, -1])
        self.constants = {name: c[-1] - c[:-1] @ self.slopes for name, c in centres.items()}

    def predict(self, species: list[str], X: np.ndarray) -> np.ndarray:
        return np.asarray(X @ self.slopes + [self.constants[name] for name in species])

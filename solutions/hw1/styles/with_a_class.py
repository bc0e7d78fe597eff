"""The work is done by a dataclass."""

from dataclasses import dataclass, field

import numpy as np


@dataclass
class Trainer:
    X: np.ndarray
    y: np.ndarray
    w: np.ndarray
    losses: list[float] = field(default_factory=list)

    def record(self):
        self.errors = self.X @ self.w - self.y
        self.losses.append(float(self.errors @ self.errors) / len(self.y))

    def step(self, lr):
        self.w = self.w - 2 * lr * self.errors @ self.X / len(self.y)


def gradient_descent(X, y, w0, lr, steps):
    trainer = Trainer(X, y, w0)
    trainer.record()
    for _ in range(steps):
        trainer.step(lr)
        trainer.record()
    return trainer.w, trainer.losses

"""Wrong answers that no catalogue names."""

# For Homework 1, each a whole function.
SLIPS = [
    # One edit from right.
    """
def mse_gradient(X, y, w):
    n = X.shape[0]
    errors = predict(X, w) - y
    return 2 / n * X.t @ errors
""",
    """
def mse_gradient(X, y, w):
    n, d = X.shape
    gradient = np.zeros(d)
    for j in range(d):
        for i in range(n):
            gradient[j] = 2 / n * (X[i] @ w - y[i]) * X[i, j]
    return gradient
""",
    """
def one_hot(values, categories):
    table = np.zeros(len(values), len(categories))
    for i in range(len(values)):
        table[i, categories.index(values[i])] = 1
    return table
""",
    """
def mse(y, y_hat):
    total = 0
    for i in range(1, len(y)):
        total += (y[i] - y_hat[i]) ** 2
    return total / len(y)
""",
    """
def least_squares(X, y):
    A = X @ X.T
    b = X.T @ y
    return np.linalg.solve(A, b)
""",
    """
def gradient_descent(X, y, w0, lr, steps):
    w = np.array(w0, dtype=float)
    losses = [mse(y, predict(X, w))]
    for step in range(steps):
        w = w - lr * mse_gradient(X, y, w)
        losses.append(mse(y, predict(X, w0)))
    return w, losses
""",
    """
def huber_loss(y, y_hat, delta):
    size = np.abs(y_hat - y)
    return np.mean(np.where(size <= delta, size**2 / 2, delta * (size + delta / 2)))
""",
    # Two edits from right.
    """
def mse(y, y_hat):
    return np.sum((y + y_hat) * 2) / len(y)
""",
    """
def huber_gradient(X, y, w, delta):
    errors = y - predict(X, w)
    slopes = np.where(np.abs(errors) <= delta, errors, delta * np.sign(errors))
    return X @ slopes / len(y)
""",
    # Far from right: the search for slips runs to its end.
    """
def least_squares(X, y):
    x_mean, y_mean = X.mean(axis=0), y.mean()
    covariance = (X - x_mean).T @ (y - y_mean)
    return covariance / np.sum((X - x_mean) ** 2, axis=0)
""",
    """
def gradient_descent(X, y, w0, lr, steps):
    w = np.array(w0, dtype=float)
    losses = []
    for step in range(steps):
        for i in range(len(y)):
            error = X[i] @ w - y[i]
            w = w - lr * error * X[i]
        losses.append(error**2)
    return w, losses
""",
]

# For Homework 2. No edit mends it, and each try runs a long check.
HOPELESS_CLASS = """
import numpy as np

class PenguinRegressor:
    def fit(self, species, X, y):
        self.means = {}
        for name in set(species):
            rows = [i for i in range(len(y)) if species[i] == name]
            self.means[name] = np.mean(y[rows])
        self.centre = X.mean(axis=0)
        self.w = (X - self.centre).T @ (y - y.mean()) / np.sum((X - self.centre) ** 2, axis=0)

    def predict(self, species, X):
        masses = []
        for i in range(len(species)):
            masses.append(self.means[species[i]] + (X[i] - self.centre) @ self.w)
        return np.array(masses)
"""

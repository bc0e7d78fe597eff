"""The slides' demo pasted below: it rebinds `mse` to a number."""

import numpy as np

predict = np.dot


def mse(y, y_hat):
    return ((y - y_hat) ** 2).mean()


X = np.random.randn(10, 5)
y = np.random.randn(10, 1)
yhat = X @ np.linalg.solve(X.T @ X, X.T @ y)
mse = ((y - yhat) ** 2).mean()  # noqa: F811

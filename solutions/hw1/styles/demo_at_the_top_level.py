"""A demo that runs on import, and opens a file that is not there."""

import numpy as np

data = np.loadtxt("houses.csv", delimiter=",")


def predict(X, w):
    return X.dot(w)


print(predict(data[:, :-1], np.ones(3)))


def mse(y, y_hat):
    return np.linalg.norm(y - y_hat) ** 2 / len(y)


assert mse(np.zeros(2), np.ones(2)) == 0

"""No NumPy at all: loops, and lists for arrays."""


def one_hot(values, categories):
    table = []
    for value in values:
        if value not in categories:
            raise ValueError(f"unknown value {value}")
        table.append([1 if value == category else 0 for category in categories])
    return table


def add_bias(X):
    return [[*row, 1] for row in X]


def predict(X, w):
    return [sum(x * weight for x, weight in zip(row, w, strict=True)) for row in X]


def mse(y, y_hat):
    total = 0
    for i in range(len(y)):
        total += (y[i] - y_hat[i]) ** 2
    return total / len(y)


def mse_gradient(X, y, w):
    y_hat = predict(X, w)
    gradient = [0] * len(w)
    for i in range(len(X)):
        for j in range(len(w)):
            gradient[j] += 2 * (y_hat[i] - y[i]) * X[i][j] / len(X)
    return gradient


def gradient_descent(X, y, w0, lr, steps):
    w = list(w0)
    losses = [mse(y, predict(X, w))]
    while len(losses) <= steps:
        gradient = mse_gradient(X, y, w)
        w = [w[j] - lr * gradient[j] for j in range(len(w))]
        losses.append(mse(y, predict(X, w)))
    return [w, losses]

"""Two nested loops over 1.2 million entries."""


def wide_gradient(X, y, w):
    n, d = X.shape
    gradient = [0.0] * d
    for i in range(n):
        error = sum(X[i][j] * w[j] for j in range(d)) - y[i]
        for j in range(d):
            gradient[j] += 2 * error * X[i][j] / n
    return gradient

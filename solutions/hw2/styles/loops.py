"""Plain Python: loops, lists and the math module."""

import math


def polynomial_features(x, degree):
    return [[value ** (degree - k) for k in range(degree + 1)] for value in x]


def gaussian_log_likelihood(y, y_hat, sigma):
    total = 0
    for i in range(len(y)):
        s = sigma[i] if hasattr(sigma, "__len__") else sigma
        total += -math.log(s) - 0.5 * math.log(2 * math.pi) - (y[i] - y_hat[i]) ** 2 / (2 * s * s)
    return total


def noise_variance(X, y, w):
    n, d = X.shape
    return sum((y[i] - sum(X[i, j] * w[j] for j in range(d))) ** 2 for i in range(n)) / n


def sigma_band(y_hat, variance):
    variances = variance if hasattr(variance, "__len__") else [variance] * len(y_hat)
    pairs = [(mean, math.sqrt(v)) for mean, v in zip(y_hat, variances, strict=True)]
    return [[mean - s for mean, s in pairs], [mean + s for mean, s in pairs]]


def empirical_risk(loss, y, y_hat):
    return sum(loss(y[i], y_hat[i]) for i in range(len(y))) / len(y)


def convexity_gaps(f, a, b, lambdas):
    gaps = []
    for lam in lambdas:
        point = [lam * a[j] + (1 - lam) * b[j] for j in range(len(a))]
        gaps.append(lam * f(a) + (1 - lam) * f(b) - f(point))
    return gaps


def step_sizes(lr, decay, steps):
    return [lr / (1 + decay * t) for t in range(steps)]


def scheduled_descent(gradient, w0, etas):
    w = list(w0)
    for t in range(len(etas)):
        g = gradient(w)
        w = [w[j] - etas[t] * g[j] for j in range(len(w))]
    return w

"""The normal equations solved by hand, with a helper and a guard on the pivot."""


def eliminate(rows):
    d = len(rows)
    for k in range(d):
        best = max(range(k, d), key=lambda i: abs(rows[i][k]))
        rows[k], rows[best] = rows[best], rows[k]
        if abs(rows[k][k]) < 1e-12:
            raise ValueError("singular matrix")
        for i in range(k + 1, d):
            factor = rows[i][k] / rows[k][k]
            rows[i] = [a - factor * b for a, b in zip(rows[i], rows[k], strict=True)]


def least_squares(X, y):
    columns = list(X.T)
    rows = [[sum(a * b) for b in [*columns, y]] for a in columns]
    eliminate(rows)
    w = [0.0] * len(rows)
    for k in reversed(range(len(w))):
        known = sum(rows[k][j] * w[j] for j in range(k + 1, len(w)))
        w[k] = (rows[k][-1] - known) / rows[k][k]
    return w

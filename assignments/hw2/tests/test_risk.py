import numpy as np

from gradino.checks import assert_close, assert_shape


def shortfall(y, y_hat):
    return np.maximum(np.subtract(y, y_hat), 0)


def wrong_label(y, y_hat):
    return np.where(np.equal(y, y_hat), 0, 1)


def valley(w):
    return w[0] ** 4 + w[1]


def hill(w):
    return -w[0] * w[0]


def test_shortfall(student):
    """The risk of a loss that charges only for predicting too little."""
    assert_close(student.empirical_risk(shortfall, np.array([5, 1, 4]), np.array([1, 4, 2])), 2)


def test_error_rate(student):
    """The risk of the 0-1 loss is the share of wrong labels."""
    y, y_hat = np.array([1, 0, 2, 2]), np.array([1, 2, 2, 2])
    assert_close(student.empirical_risk(wrong_label, y, y_hat), 0.25)


def test_convex(student):
    """The gaps of a convex function are never negative."""
    a, b = np.array([4, 1]), np.array([0, 5])
    gaps = student.convexity_gaps(valley, a, b, np.array([0, 0.25, 0.5]))
    assert_close(gaps, [0, 63, 112])
    assert_shape(gaps, (3,))


def test_not_convex(student):
    """On a hill the chord runs below the graph."""
    gaps = student.convexity_gaps(hill, np.array([-1.0]), np.array([3.0]), np.array([0.25, 0.5]))
    assert_close(gaps, [-3, -4])

import numpy as np

from gradino.checks import assert_close, assert_shape, assert_unchanged

X = np.array([[1.0, 2.0], [3.0, 4.0], [5.0, 7.0]])
y = np.array([2.0, 0.0, 2.0])
w = np.array([1.0, -1.0])


def test_two_features(student):
    """Three samples and two features give two partial derivatives."""
    result = student.mse_gradient(X, y, w)
    assert_close(result, [-52 / 3, -76 / 3])
    assert_shape(result, (2,))


def test_three_features(student):
    """Five samples and three features give three partial derivatives."""
    X = np.array([[1.0, 0, 1], [2, 1, 1], [0, 3, 1], [1, 1, 1], [4, 0, 1]])
    y = np.array([1.0, 2, 0, 5, 3])
    assert_close(student.mse_gradient(X, y, np.array([1.0, 0, 2])), [6.4, 2.4, 2.8])


def test_arguments(student):
    """The arguments are left unchanged."""
    assert_unchanged(student.mse_gradient, X, y, w)

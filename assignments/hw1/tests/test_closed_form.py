import numpy as np

from gradino.checks import assert_close, assert_shape, assert_unchanged

X = np.array([[1.0, 0.0], [0.0, 1.0], [1.0, 1.0], [2.0, 1.0]])
y = np.array([3.0, 0.0, 0.0, 3.0])


def test_square(student):
    """Two samples and two weights: the fit is perfect."""
    result = student.least_squares(np.array([[2.0, 1.0], [2.0, 3.0]]), np.array([5.0, 11.0]))
    assert_close(result, [1, 3])


def test_tall(student):
    """Four samples and two weights: the fit is the best compromise."""
    result = student.least_squares(X, y)
    assert_close(result, [2, -1])
    assert_shape(result, (2,))


def test_one_feature(student):
    """With one feature and no bias, the line goes through the origin."""
    result = student.least_squares(np.array([[1.0], [2.0], [5.0]]), np.array([4.0, 3.0, 7.0]))
    assert_close(result, [1.5])


def test_arguments(student):
    """The arguments are left unchanged."""
    assert_unchanged(student.least_squares, X, y)

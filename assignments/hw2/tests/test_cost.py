"""Small problems only: on a wide one, a wrong answer could freeze your computer."""

import numpy as np

from gradino.checks import assert_close, assert_shape

X = np.array([[1, 0, 2, 1, 0], [0, 3, 1, 1, 0], [1, 1, 0, 2, 3]])


def test_gradient(student):
    """Three samples with five features."""
    gradient = student.wide_gradient(X, np.array([0, 7, -2]), np.array([1, 0, 1, 0, 1]))
    assert_close(gradient, [6, -8, 0, 6, 12])
    assert_shape(gradient, (5,))

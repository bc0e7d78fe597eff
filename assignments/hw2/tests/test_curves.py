import numpy as np

from gradino.checks import assert_close, assert_shape


def test_features(student):
    """The powers of two numbers, up to the third."""
    features = student.polynomial_features(np.array([2.0, -3.0]), 3)
    assert_close(features, [[8, 4, 2, 1], [-27, 9, -3, 1]])
    assert_shape(features, (2, 4))


def test_features_of_integers(student):
    """x may hold integers, and the degree may be 0."""
    assert_close(student.polynomial_features(np.array([5, 0]), 2), [[25, 5, 1], [0, 0, 1]])
    assert_shape(student.polynomial_features(np.array([5, 0]), 0), (2, 1))


def test_parabola(student):
    """Four points on a parabola give back its coefficients."""
    coefficients = student.fit_polynomial(np.array([0, 1, 2, 3]), np.array([5, 4, 7, 14]), 2)
    assert_close(coefficients, [2, -3, 5])
    assert_shape(coefficients, (3,))


def test_anscombe(student):
    """Anscombe's fourth set has slope 0.5 and intercept 3, nearly."""
    x = np.array([8, 8, 8, 8, 8, 8, 8, 19, 8, 8, 8])
    y = np.array([6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 12.5, 5.56, 7.91, 6.89])
    assert_close(student.fit_polynomial(x, y, 1), [0.499909, 3.001727], rtol=1e-5)

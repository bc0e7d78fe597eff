import numpy as np

from gradino.checks import assert_close, assert_shape, assert_unchanged

X = np.array([[1.0, 2.0], [3.0, 4.0], [5.0, 7.0]])
w = np.array([2.0, 1.0])
y = np.array([1.0, 2.0, 6.0])
y_hat = np.array([2.0, 3.0, 1.0])


def test_predict(student):
    """Three samples give three predictions."""
    result = student.predict(X, w)
    assert_close(result, [4, 10, 17])
    assert_shape(result, (3,))


def test_predict_arguments(student):
    """The arguments are left unchanged."""
    assert_unchanged(student.predict, X, w)


def test_mse(student):
    """Residuals of 1, 1 and -5 give an MSE of 9."""
    assert_close(student.mse(y, y_hat), 9)


def test_mse_of_four(student):
    """Residuals of 3, 0, -1 and 4 give an MSE of 6.5."""
    assert_close(student.mse(np.array([0.0, 1.0, 2.0, 3.0]), np.array([3.0, 1.0, 1.0, 7.0])), 6.5)


def test_mse_arguments(student):
    """The arguments are left unchanged."""
    assert_unchanged(student.mse, y, y_hat)

import numpy as np

from gradino.checks import assert_close, assert_shape, assert_unchanged

X = np.array([[1.0, 0.0], [0.0, 1.0], [1.0, 1.0], [2.0, 1.0], [1.0, 3.0]])
w = np.array([2.0, 1.0])
y_hat = np.array([2.0, 1.0, 3.0, 5.0, 5.0])  # the predictions of X and w
y = np.array([1.5, 2.5, 0.0, 11.0, 1.0])  # so the residuals are 0.5, -1.5, 3, -6 and 4


def test_absolute(student):
    """Residuals of 1, 3 and -5 give an absolute loss of 3."""
    assert_close(student.absolute_loss(np.array([1.0, 2.0, 7.0]), np.array([2.0, 5.0, 2.0])), 3)


def test_absolute_of_two(student):
    """Residuals of 4 and -1 give an absolute loss of 2.5."""
    assert_close(student.absolute_loss(np.array([1.0, 3.0]), np.array([5.0, 2.0])), 2.5)


def test_absolute_arguments(student):
    """The arguments are left unchanged."""
    assert_unchanged(student.absolute_loss, y, y_hat)


def test_loss(student):
    """With delta = 2, two residuals are small and three are large."""
    assert_close(student.huber_loss(y, y_hat, 2.0), (0.125 + 1.125 + 4 + 10 + 6) / 5)


def test_loss_threshold(student):
    """With delta = 1, two residuals are exactly on the threshold."""
    y = np.array([1.0, 2.0, 2.5, 8.0, 0.0])  # residuals: 1, -1, 0.5, -3, 5
    assert_close(student.huber_loss(y, y_hat, 1.0), (0.5 + 0.5 + 0.125 + 2.5 + 4.5) / 5)


def test_loss_integers(student):
    """Integers go in, but the losses are not whole numbers."""
    result = student.huber_loss(np.array([1, 6, 0]), np.array([2, 1, 4]), 3.0)
    assert_close(result, (0.5 + 10.5 + 7.5) / 3)


def test_loss_arguments(student):
    """The arguments are left unchanged."""
    assert_unchanged(student.huber_loss, y, y_hat, 2.0)


def test_gradient(student):
    """With delta = 2, two residuals are small and three are large."""
    result = student.huber_gradient(X, y, w, 2.0)
    assert_close(result, [0.1, 0.9])
    assert_shape(result, (2,))


def test_gradient_threshold(student):
    """With delta = 1, two residuals are exactly on the threshold."""
    y = np.array([1.0, 2.0, 2.5, 8.0, 0.0])  # residuals: 1, -1, 0.5, -3, 5
    assert_close(student.huber_gradient(X, y, w, 1.0), [0.1, 0.3])


def test_gradient_arguments(student):
    """The arguments are left unchanged."""
    assert_unchanged(student.huber_gradient, X, y, w, 2.0)

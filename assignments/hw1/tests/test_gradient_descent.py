import numpy as np

from gradino.checks import assert_close, assert_shape, assert_unchanged

X = np.array([[1.0, 0.0], [0.0, 1.0], [1.0, 1.0], [2.0, 1.0], [0.0, 2.0]])
y = np.array([3.0, 0.0, 1.0, 4.0, 2.0])
w0 = np.array([1.0, -1.0])


def descend(student, *arguments):
    result = student.gradient_descent(*arguments)
    is_pair = isinstance(result, tuple | list) and len(result) == 2
    assert is_pair, "The function must return two things: the weights and the losses."
    return result


def test_one_step(student):
    """One step gives new weights and two losses."""
    w, losses = descend(student, X, y, w0, 0.25, 1)
    assert_close(w, [1.9, 0.3], "w")
    assert_shape(w, (2,), "w")
    assert_close(losses, [6.2, 0.942], "losses")
    assert_shape(losses, (2,), "losses")


def test_three_steps(student):
    """Three steps give new weights and four losses."""
    w, losses = descend(student, X, y, w0, 0.25, 3)
    assert_close(w, [1.822, 0.465], "w")
    assert_close(losses, [6.2, 0.942, 0.89772, 0.8834118], "losses")


def test_zero_steps(student):
    """No steps give w0 and one loss."""
    w, losses = descend(student, X, y, w0, 0.25, 0)
    assert_close(w, [1, -1], "w")
    assert_close(losses, [6.2], "losses")


def test_integers(student):
    """w0 may hold integers, which cannot be updated in place with floats."""
    X, y = np.array([[1], [1], [1], [1]]), np.array([8, 8, 16, 16])
    w, _ = descend(student, X, y, np.array([4]), 0.25, 1)
    assert_close(w, [8], "w")


def test_arguments(student):
    """The arguments are left unchanged."""
    assert_unchanged(student.gradient_descent, X, y, w0, 0.25, 1)

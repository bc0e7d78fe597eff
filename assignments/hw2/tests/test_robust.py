import numpy as np

from gradino.checks import assert_close, assert_shape, assert_unchanged

X = np.array([[1.0, 0.0], [5.0, 0.0], [1.0, 8.0], [5.0, 8.0]])
y = np.array([1.0, 9.0, -2.0, 40.0])


def cube(w):
    return np.power(w, 3)


def test_step_sizes(student):
    """Four shrinking steps."""
    etas = student.step_sizes(6, 0.5, 4)
    assert_close(etas, [6, 4, 3, 2.4])
    assert_shape(etas, (4,))


def test_descent(student):
    """Two steps of different sizes."""
    w = student.scheduled_descent(cube, np.array([1.0, 2.0]), np.array([0.25, 1]))
    assert_close(w, [0.328125, 0])
    assert_shape(w, (2,))


def test_descent_at_the_edges(student):
    """w0 may hold integers, and there may be no steps."""
    assert_close(student.scheduled_descent(cube, np.array([1, 2]), np.array([0.5])), [0.5, -2])
    assert_close(student.scheduled_descent(cube, np.array([1.0, 2.0]), np.array([])), [1, 2])


def test_descent_arguments(student):
    """The arguments are left unchanged."""
    assert_unchanged(student.scheduled_descent, cube, np.array([1.0, 2.0]), np.array([0.25]))


def test_one_step(student):
    """One step of a fit with one feature."""
    w = student.robust_fit(np.sign, np.array([[1], [5]]), np.array([-7, 9]), np.array([4]))
    assert_close(w, [2, -6])
    assert_shape(w, (2,))


def test_three_steps(student):
    """Three steps of a fit with two features and the log-cosh loss."""
    w = student.robust_fit(np.tanh, X, y, np.array([2, 1, 0.5]))
    assert_close(w, [0.986630, -0.304016, -0.217120], rtol=1e-5)


def test_fit_arguments(student):
    """X and y are left unchanged."""
    assert_unchanged(student.robust_fit, np.tanh, X, y, np.array([1.0]))

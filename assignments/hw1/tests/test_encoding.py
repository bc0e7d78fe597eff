import numpy as np
import pytest

from gradino.checks import assert_close, assert_shape, assert_unchanged


def test_two_categories(student):
    """Three pets and two categories give a 3 × 2 table."""
    result = student.one_hot(["dog", "cat", "dog"], ["cat", "dog"])
    assert_close(result, [[0, 1], [1, 0], [0, 1]])
    assert_shape(result, (3, 2))


def test_order(student):
    """The columns are in the order of `categories`."""
    result = student.one_hot(["mid", "low", "high", "mid"], ["low", "mid", "high"])
    assert_close(result, [[0, 1, 0], [1, 0, 0], [0, 0, 1], [0, 1, 0]])


def test_absent_category(student):
    """No value is green, so its column is all zeros."""
    result = student.one_hot(["red", "blue"], ["red", "green", "blue"])
    assert_close(result, [[1, 0, 0], [0, 0, 1]])


def test_unknown_value(student):
    """A fox is neither a cat nor a dog: ValueError."""
    with pytest.raises(ValueError):
        student.one_hot(["cat", "fox", "dog"], ["cat", "dog"])


def test_one_hot_arguments(student):
    """The arguments are left unchanged."""
    assert_unchanged(student.one_hot, ["mid", "low", "high", "mid"], ["low", "mid", "high"])


def test_add_bias(student):
    """The ones go in a new last column."""
    X = np.array([[2.0, 3.5], [4.0, 5.0]])
    result = student.add_bias(X)
    assert_close(result, [[2, 3.5, 1], [4, 5, 1]])
    assert_shape(result, (2, 3))
    assert_unchanged(student.add_bias, X)

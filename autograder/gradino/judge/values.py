"""Comparing what a student returned with what was expected."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Shape = tuple[int, ...]


def numbers(value: Any) -> Array | None:
    """A number, an array or nested lists of them as floats. Anything else is None."""
    if isinstance(value, np.ndarray | np.generic):
        return np.asarray(value, float) if value.dtype.kind in "biuf" else None
    try:
        if isinstance(value, int | float):
            return np.array(value, float)
        if not isinstance(value, list | tuple):
            return None
        if all(isinstance(item, int | float) for item in value):
            return np.array(value, float)
    except OverflowError:
        return None
    items = [item for item in map(numbers, value) if item is not None]
    if len(items) < len(value):
        return None
    if len({item.shape for item in items}) == 1:
        return np.array(items)
    return np.array([item.item() for item in items]) if all(i.size == 1 for i in items) else None


def reshaped(value: Any, shape: Shape) -> Array | None:
    """The numbers of `value` in `shape`, if they are only a column, flat or transposed."""
    array = numbers(value)
    if array is None or array.size != math.prod(shape):
        return None
    sides, wanted = array.squeeze().shape, tuple(side for side in shape if side != 1)
    if sides == wanted or len(sides) < 2 or len(wanted) < 2:
        return array.reshape(shape)
    return array.squeeze().T.reshape(shape) if sides[::-1] == wanted else None


def has_shape(value: Any, shape: Shape) -> bool:
    """An array of one element counts as a number, also inside a list."""
    array = numbers(value)
    if array is None:
        return False
    if isinstance(value, list | tuple) and all(isinstance(item, np.ndarray) for item in value):
        return array.shape == shape or (shape == (len(value),) and array.size == len(value))
    return array.shape == shape or (shape == () and array.size == 1 and not isinstance(value, list))


def parts(value: Any, count: int) -> list[Any] | None:
    """The items of any sequence of that length, such as a pair."""
    is_sequence = isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim)
    return list(value) if is_sequence and len(value) == count else None


def magnitude(array: Array) -> float:
    return float(np.abs(array).max(initial=0.0, where=np.isfinite(array)))


def close(actual: Any, expected: Any, rtol: float, scale: float = 0.0) -> bool:
    """Equal to within `rtol` of the largest expected value, or of `scale`. Shape is forgiven."""
    target = None if isinstance(expected, tuple) else numbers(expected)
    if target is not None:
        array = reshaped(actual, target.shape)
        if array is None:
            return False
        with np.errstate(all="ignore"):
            near = np.abs(array - target) <= rtol * max(magnitude(target), scale)
        return bool(
            near.all() or (near | (array == target) | (np.isnan(array) & np.isnan(target))).all()
        )
    if isinstance(expected, list | tuple | np.ndarray):
        items = parts(actual, len(expected))
        pairs = zip(items or [], expected, strict=False)
        return items is not None and all(close(a, e, rtol, scale) for a, e in pairs)
    if isinstance(expected, dict):
        same_keys = isinstance(actual, dict) and actual.keys() == expected.keys()
        return same_keys and all(close(actual[k], v, rtol, scale) for k, v in expected.items())
    return not isinstance(actual, np.ndarray | list | tuple) and bool(actual == expected)


def same_shape(actual: Any, expected: Any) -> bool:
    if isinstance(expected, tuple):
        items = parts(actual, len(expected))
        return items is not None and all(map(same_shape, items, expected))
    target = numbers(expected)
    return target is None or has_shape(actual, target.shape)

"""The arguments of a call: copying them, and reading them as those of the required function."""

import copy
import functools
import inspect
from collections.abc import Callable
from typing import Any

from numpy import ndarray

Arguments = tuple[list[Any], dict[str, Any]]

_ANY = inspect.signature(lambda *args, **kwargs: None)


def copies(args: list[Any], named: dict[str, Any]) -> Arguments:
    """Arguments that one call may change without harm to the next."""
    return [*map(_copy, args)], {name: _copy(value) for name, value in named.items()}


def _copy(value: Any) -> Any:
    if type(value) is ndarray:
        return value.copy("K")
    return value if isinstance(value, (int, float)) or callable(value) else copy.deepcopy(value)


@functools.lru_cache(maxsize=64)
def _signature(function: Callable[..., Any]) -> inspect.Signature:
    try:
        return inspect.signature(function)
    except (TypeError, ValueError):  # one of NumPy's, as in `predict = np.dot`
        return _ANY


@functools.cache
def _accepting(parameters: str) -> Callable[..., None]:
    """A function that does nothing, but refuses a call that does not fit `parameters`."""
    function: Callable[..., None] = eval(f"lambda {parameters}: None")
    return function


def _bind(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> list[Any] | None:
    try:
        bound = _signature(function).bind(*args, **kwargs)
    except TypeError:
        return None
    bound.apply_defaults()
    return [*bound.args, *bound.kwargs.values()]


def as_required(
    required: tuple[str, int], own: Callable[..., Any], args: list[Any], kwargs: dict[str, Any]
) -> Arguments | None:
    """The arguments for the model answer, or None if the call means something else."""
    parameters, arity = required
    try:
        _accepting(parameters)(*args, **kwargs)
    except TypeError:
        # The student's own names, but not for a helper that only shares the function's name.
        if _bind(own, *range(arity)) is not None and (values := _bind(own, *args, **kwargs)):
            return values[:arity], {}
        return None
    return args, kwargs

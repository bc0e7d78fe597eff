"""Reading a student's call of their own function as a call of the required one."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

_ANY = inspect.signature(lambda *args, **kwargs: None)


@functools.lru_cache(maxsize=64)
def _signature(function: Callable[..., Any]) -> inspect.Signature:
    try:
        return inspect.signature(function)
    except (TypeError, ValueError):  # one of NumPy's, as in `predict = np.dot`
        return _ANY


def _bind(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> list[Any] | None:
    try:
        bound = _signature(function).bind(*args, **kwargs)
    except TypeError:
        return None
    bound.apply_defaults()
    return [*bound.args, *bound.kwargs.values()]


def as_required(
    parameters: list[str], own: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> list[Any] | None:
    """The arguments in the order of `parameters`, or None if the call means something else."""
    rest = parameters[len(args) :]
    if len(args) <= len(parameters) and kwargs.keys() == set(rest):
        return [*args, *(kwargs[name] for name in rest)]
    # Not for a helper that only shares the name, such as `mse(X, y, w)`.
    if _bind(own, *parameters) is not None and (values := _bind(own, *args, **kwargs)):
        return values[: len(parameters)]
    return None

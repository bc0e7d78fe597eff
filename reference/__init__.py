"""The oracle of the hidden suites. It shares no code with the model answers."""

from reference.features import add_bias, one_hot
from reference.linear import (
    absolute_loss,
    gradient_descent,
    huber_gradient,
    huber_loss,
    least_squares,
    mse,
    mse_gradient,
    predict,
)

__all__ = [
    "absolute_loss",
    "add_bias",
    "gradient_descent",
    "huber_gradient",
    "huber_loss",
    "least_squares",
    "mse",
    "mse_gradient",
    "one_hot",
    "predict",
]

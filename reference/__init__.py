"""The oracle of the hidden suites. It shares no code with the model answers."""

from reference.features import add_bias, one_hot
from reference.gaussian import gaussian_log_likelihood, noise_variance, sigma_band
from reference.groups import PenguinRegressor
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
from reference.polynomials import fit_polynomial, polynomial_features
from reference.risks import (
    convexity_gaps,
    empirical_risk,
    robust_fit,
    scheduled_descent,
    step_sizes,
)
from reference.texts import bag_of_words, build_vocabulary
from reference.wide import wide_gradient

__all__ = [
    "PenguinRegressor",
    "absolute_loss",
    "add_bias",
    "bag_of_words",
    "build_vocabulary",
    "convexity_gaps",
    "empirical_risk",
    "fit_polynomial",
    "gaussian_log_likelihood",
    "gradient_descent",
    "huber_gradient",
    "huber_loss",
    "least_squares",
    "mse",
    "mse_gradient",
    "noise_variance",
    "one_hot",
    "polynomial_features",
    "predict",
    "robust_fit",
    "scheduled_descent",
    "sigma_band",
    "step_sizes",
    "wide_gradient",
]

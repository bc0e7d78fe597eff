"""Rows of a float32 identity matrix, and an error class of its own."""

import numpy as np


class UnknownCategory(ValueError):
    pass


def one_hot(values, categories):
    column = {category: k for k, category in enumerate(categories)}
    try:
        return np.eye(len(categories), dtype=np.float32)[[column[value] for value in values]]
    except KeyError as error:
        raise UnknownCategory(error) from None

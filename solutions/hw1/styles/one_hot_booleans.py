"""A broadcast comparison, left as booleans."""

import numpy as np


def one_hot(values, categories):
    marks = np.array(values)[:, None] == np.array(categories)
    if not marks.any(axis=1).all():
        raise ValueError
    return marks

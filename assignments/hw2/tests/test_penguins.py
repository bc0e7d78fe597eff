import numpy as np

from gradino.checks import assert_close, assert_shape, assert_unchanged

# Sixteen toy penguins. Each weighs 10 times its third measurement, plus 100 for an Adelie,
# 300 for a Chinstrap and 200 for a Gentoo.
BASE = {"Adelie": 100, "Chinstrap": 300, "Gentoo": 200}
X = np.array([[1.0, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]] * 4)
NEW = np.array([[1.0, 1, 5], [2, 0, 1], [0, 1, -2], [0, 0, 0]])


def colony(largest):
    species = [name for name in BASE for _ in range(8 if name == largest else 4)]
    return species, X, 10 * X[:, 2] + [BASE[name] for name in species]


def fitted(student, largest):
    model = student.PenguinRegressor()
    model.fit(*colony(largest))
    return model


def test_predictions(student):
    """Three toy colonies give the same predictions for four new penguins."""
    for largest in BASE:
        y_hat = fitted(student, largest).predict(["Gentoo", "Adelie", "Chinstrap", "Adelie"], NEW)
        assert_close(y_hat, [250, 110, 280, 100], rtol=0.01)
        assert_shape(y_hat, (4,))


def test_one_species(student):
    """predict works when only one species is present."""
    y_hat = fitted(student, "Adelie").predict(["Gentoo", "Gentoo"], NEW[:2])
    assert_close(y_hat, [250, 210], rtol=0.01)


def test_arguments(student):
    """The arguments are left unchanged."""
    model = student.PenguinRegressor()
    assert_unchanged(model.fit, *colony("Adelie"))
    assert_unchanged(model.predict, ["Gentoo", "Adelie", "Chinstrap", "Adelie"], NEW)

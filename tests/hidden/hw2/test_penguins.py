import numpy as np
from hw2_data import SPECIES, balanced_colony, penguins

import reference
from gradino.checks import as_array, assert_close, assert_shape, assert_unchanged, points


def fitted(estimator, species, X, y):
    model = estimator()
    model.fit(list(map(str, species)), X, y)
    return model


def spring_the_trap(student):
    """Every check starts here, so that a singular `solve` never passes one by luck."""
    for largest in SPECIES:
        fitted(student.PenguinRegressor, *balanced_colony(largest), np.arange(16.0))


def predictions(model, species, X):
    return as_array(model.predict(species.tolist(), X), (len(X),))


def error(model, species, X, y):
    return np.sqrt(np.mean((y - predictions(model, species, X)) ** 2))


def held_out(species):
    return [200 + np.flatnonzero(species[200:] == name) for name in SPECIES]


def check_held_out(student, species, X, y, batches):
    """Train on the first 200 penguins, Gentoos first, and predict each batch of the others."""
    rows = np.argsort(species[:200], kind="stable")[::-1]
    train = species[rows], X[rows], y[rows]
    model = fitted(student.PenguinRegressor, *train)
    best = fitted(reference.PenguinRegressor, *train)
    for rows in batches:
        test = species[rows], X[rows], y[rows]
        assert error(model, *test) <= 1.2 * error(best, *test), (
            "The error on new penguins must be at most 20% above that of least squares."
        )
    return model


def check_exact_masses(student, rng, dtype):
    species, X = balanced_colony("Adelie")
    constants = dict(zip(SPECIES, rng.integers(1, 4) * 10 + np.array([30, 90, 50]), strict=True))
    y = X @ rng.integers(3, 9, 3) + [constants[name] for name in species]
    model = fitted(student.PenguinRegressor, species, X.astype(dtype), y.astype(dtype))
    best = fitted(reference.PenguinRegressor, species, X, y)
    new = np.array([[1, 0, 2], [0, 1, 1], [2, 1, 0]], dtype)
    expected = best.predict(SPECIES, new)
    assert_close(model.predict(SPECIES, new), expected, rtol=0.01)


@points(2.5)
def test_exact_masses(student, rng):
    """Masses that follow the model exactly are predicted to within 1%."""
    spring_the_trap(student)
    check_exact_masses(student, rng, float)


@points(0.5)
def test_integers(student, rng):
    """The arrays may hold integers."""
    spring_the_trap(student)
    check_exact_masses(student, rng, int)


@points(5)
def test_held_out_error(student, rng):
    """On penguins that it has not seen, the model does as well as least squares."""
    spring_the_trap(student)
    species, X, y = penguins(rng)
    # Whatever the seed, these differ from the training set in their order and in their means.
    groups = held_out(species)
    larger = [rows[X[rows, 2] >= np.median(X[rows, 2])] for rows in groups]
    check_held_out(student, species, X, y, [np.concatenate(groups), np.concatenate(larger)])


@points(3)
def test_one_species_at_a_time(student, rng):
    """predict works on a single species, and on a single penguin."""
    spring_the_trap(student)
    species, X, y = penguins(rng)
    groups = held_out(species)
    everyone = np.concatenate(groups)
    model = check_held_out(student, species, X, y, [everyone])
    in_company = np.zeros(len(y))
    in_company[everyone] = predictions(model, species[everyone], X[everyone])
    for rows in [*groups, everyone[-1:], np.sort(everyone)]:
        assert np.allclose(predictions(model, species[rows], X[rows]), in_company[rows]), (
            "A penguin's prediction must not depend on which others come with it."
        )


@points(0.5, form=True)
def test_shape(student, rng):
    """The predictions have shape (m,)."""
    spring_the_trap(student)
    species, X, y = penguins(rng)
    model = fitted(student.PenguinRegressor, species, X, y)
    assert_shape(model.predict(SPECIES * 2, X[:6]), (6,))


@points(0.5, form=True)
def test_leaves_arguments(student, rng):
    """fit and predict leave their arguments unchanged."""
    spring_the_trap(student)
    species, X, y = penguins(rng)
    model = student.PenguinRegressor()
    assert_unchanged(model.fit, species.tolist(), X, y)
    assert_unchanged(model.predict, species.tolist(), X)

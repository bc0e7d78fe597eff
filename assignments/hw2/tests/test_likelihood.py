import numpy as np

from gradino.checks import as_array, assert_close, assert_shape, assert_unchanged

X = np.array([[1, 1], [2, 1], [3, 1]])
w = np.array([2, 1])


def band(student, y_hat, variance):
    edges = student.sigma_band(y_hat, variance)
    assert np.iterable(edges) and len(edges) == 2, "Return two arrays: lower, upper."
    return edges


def first_two(X, y):
    return y[:2]


def test_likelihood(student):
    """The log-likelihood of two targets, with one σ."""
    value = student.gaussian_log_likelihood(np.array([1, 5]), np.array([1, 1]), 2)
    assert_close(value, -5.224171, rtol=1e-6)


def test_likelihood_with_many_sigmas(student):
    """The log-likelihood of three targets, each with its own σ."""
    y, y_hat, sigma = np.array([1.0, 5.0, 0.0]), np.array([2.0, 1.0, 3.0]), np.array([1.0, 2, 3])
    assert_close(student.gaussian_log_likelihood(y, y_hat, sigma), -7.548575, rtol=1e-6)
    assert_unchanged(student.gaussian_log_likelihood, y, y_hat, sigma)


def test_likelihood_of_an_outlier(student):
    """A target 50 σ from its mean has a finite log-likelihood."""
    value = student.gaussian_log_likelihood(np.array([150.0, 0.0]), np.array([0.0, 0.0]), 3.0)
    assert_close(value, -1254.0351, rtol=1e-6)


def test_variance(student):
    """The noise variance for residuals of -1, 1 and -5."""
    assert_close(student.noise_variance(X, np.array([4, 4, 12]), w), 9)


def test_band(student):
    """The band for one variance."""
    lower, upper = band(student, np.array([10, 20, 30]), 9)
    assert_close(lower, [7, 17, 27], "lower")
    assert_close(upper, [13, 23, 33], "upper")
    assert_shape(lower, (3,), "lower")


def test_band_with_many_variances(student):
    """The band for a variance that changes."""
    lower, upper = band(student, np.array([10, 20, 30]), np.array([0.25, 9, 25]))
    assert_close(lower, [9.5, 17, 25], "lower")
    assert_close(upper, [10.5, 23, 35], "upper")


def test_simulation_without_noise(student):
    """With σ = 0, every trial gives the same row."""
    estimates = student.simulate_fits(first_two, X, w, 0.0, 3, 0)
    assert_close(estimates, [[3, 5], [3, 5], [3, 5]])
    assert_shape(estimates, (3, 2))


def test_simulation_noise(student):
    """With σ = 4, the targets scatter by about 4, each on its own."""
    targets = as_array(student.simulate_fits(first_two, X, w, 4.0, 150, 0), (150, 2))
    noise = targets - [3, 5]
    assert abs(noise.mean()) < 1.5, "The noise must have mean 0."
    fresh = len(np.unique(noise.round(9))) > 290
    assert fresh, "Each sample of each trial must get its own noise."
    assert 2.9 < noise.std() < 5.2, "The noise must have standard deviation sigma."


def test_simulation_seed(student):
    """The seed, and nothing else, decides the noise."""
    runs = (student.simulate_fits(first_two, X, w, 1.0, 3, seed) for seed in (0, 1, 0))
    first, other, again = (as_array(run, (3, 2)).tolist() for run in runs)
    assert first == again, "Two calls with the same seed must draw the same noise."
    assert first != other, "Different seeds must draw different noise."

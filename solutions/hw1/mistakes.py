"""What learners get wrong. Variants that share an id are ways of making the same mistake.

Each id is explained in assignments/hw1/text/. A `when` predicate names a mistake whose
outputs cannot be predicted; the predicates come first, then the variants by exercise.
"""

import numpy as np

from gradino.mistakes import mistake

# ---- Predicates


def _example():
    """X, y and w in whole numbers. A step of 0.05 more than halves the distance to the minimum."""
    X = np.array([[4.0, 1], [-1, 4], [3, -2], [2, 3], [0, 1]])
    return X, np.array([3.0, -1, 4, 1, 7]), np.array([1.0, -2])


def _close(actual, expected, rtol=1e-9):
    actual, expected = np.ravel(actual), np.ravel(expected)
    return actual.size == expected.size and abs(actual - expected).max() <= rtol * max(
        abs(expected)
    )


def encodes_what_it_sees(student):
    """Columns for the values that occur, in any order: that of a set cannot be predicted."""
    values = ["b", "e", "b", "d", "e", "e"]
    columns = np.transpose(student.one_hot(values, ["a", "b", "c", "d", "e"])).tolist()
    return sorted(columns) == sorted(_marks(values, "bde").T.tolist())


def inverts(student):
    """Exact on easy data, but on hard data it misses y along the *large* directions of X.

    A ridge term, a cut-off or a loss of orthogonality miss it along the small ones.
    """
    rng, misses, shares = np.random.default_rng(0), [], []
    X, y = rng.normal(size=(60, 8)), rng.normal(size=60)
    if not _close(student.least_squares(X, y), _fit(X, y), rtol=1e-12):
        return False
    for _ in range(7):
        left, right = (np.linalg.qr(rng.normal(size=(n, 8))).Q for n in [60, 8])
        X = left * np.geomspace(1e4, 1e-3, 8) @ right.T
        y = X @ rng.normal(size=8)
        residual = X @ np.ravel(student.least_squares(X, y)) - y
        misses.append(np.linalg.norm(residual) / np.linalg.norm(y))
        shares.append(np.linalg.norm(X.T @ residual) / (1e4 * np.linalg.norm(residual)))
    return 1e-6 < np.median(misses) < 0.05 and np.median(shares) > 0.02


def forgets_the_start(student):
    """It forgets a far start at once, and yet is a descent: it needs steps to arrive."""
    X, y, w = _example()
    first, last = (student.gradient_descent(X, y, 1e30 * w, 0.05, steps)[0] for steps in [1, 40])
    near = np.size(first) == 2 and np.abs(first).max() < 1e6
    return near and not _close(first, _fit(X, y), 1e-4) and _close(last, _fit(X, y), 1e-6)


def _loss_counts(student, *steps):
    return [len(student.gradient_descent(*_example(), 0.05, count)[1]) for count in steps]


def stops_early(student):
    short, long = _loss_counts(student, 1, 120)
    return short == 2 and 2 < long < 120


def keeps_losses(student):
    first, second = _loss_counts(student, 2, 2)
    return second == first + 3


def _arrays(name, X, y, w):
    return (y, X @ w) if name == "huber_loss" else (X, y, w)


def needs_floats(name, *more, pick=lambda result: result):
    """Right on floats, and wrong or crashing on the same numbers as integers."""

    def predicate(student):
        import reference
        from gradino.checks import assert_unchanged

        function, arrays = getattr(student, name), _arrays(name, *_example())
        expected = pick(getattr(reference, name)(*arrays, *more))
        # Updating an argument in place also fails on integers, but it has a name of its own.
        assert_unchanged(function, *arrays, *more)
        if not _close(pick(function(*arrays, *more)), expected):
            return False
        try:
            return not _close(pick(function(*[a.astype(int) for a in arrays], *more)), expected)
        except TypeError:
            return True

    return predicate


def one_branch(name):
    """Each answer is wholly inner or wholly outer, by whatever rule; or NumPy refuses the `if`."""

    def branches_taken(student, errors):
        X, _, w = _example()
        X, e = X[: len(errors)], np.array(errors)
        answer = getattr(student, name)(*_arrays(name, X, X @ w - e, w), 2.0)
        if name == "huber_loss":
            return {small for small in [0, 1] if _close(answer, _huber(e, 2, small).mean())}
        return {small for small in [0, 1] if _close(answer, _pull(X, e, 2, small))}

    def predicate(student):
        if [branches_taken(student, [e]) for e in [0.5, 7.0]] != [{1}, {0}]:
            return False
        mixed = [[0.5, -7, 1, 4, -0.25], [9, 0.25, -0.5, 0.5, 1], [-3, 5, 8, -6, 1]]
        try:
            return all(branches_taken(student, errors) for errors in mixed)
        except ValueError as error:
            return "truth value of an array" in str(error)

    return predicate


# ---- encoding.py


def _marks(values, columns):
    return np.array([[value == column for column in columns] for value in values], dtype=float)


def _codes(values, categories):
    return np.array([categories.index(value) for value in values])


def _one_hot(values, categories):
    return np.eye(len(categories))[_codes(values, categories)]


@mistake("one_hot.sorted_categories", "one_hot")
def sorted_categories(values, categories):
    return _one_hot(values, sorted(categories))


@mistake("one_hot.seen_only", "one_hot")
def seen_in_category_order(values, categories):
    return _one_hot(values, [category for category in categories if category in values])


@mistake("one_hot.seen_only", "one_hot")
def seen_in_sorted_order(values, categories):
    return _one_hot(values, sorted(set(values) & set(categories)))


@mistake("one_hot.seen_only", "one_hot")
def seen_in_order_of_appearance(values, categories):
    return _one_hot(values, [value for value in dict.fromkeys(values) if value in categories])


@mistake("one_hot.seen_only", "one_hot", when=encodes_what_it_sees)
def seen_in_another_order(values, categories):
    return seen_in_category_order(values, categories)[:, ::-1]


@mistake("one_hot.drops_column", "one_hot")
def drops_first_column(values, categories):
    return _one_hot(values, categories)[:, 1:]


@mistake("one_hot.drops_column", "one_hot")
def drops_last_column(values, categories):
    return _one_hot(values, categories)[:, :-1]


@mistake("one_hot.label_codes", "one_hot")
def codes_from_zero(values, categories):
    return _codes(values, categories)


@mistake("one_hot.label_codes", "one_hot")
def codes_from_one(values, categories):
    return _codes(values, categories) + 1


@mistake("one_hot.label_codes", "one_hot")
def codes_in_sorted_order(values, categories):
    return _codes(values, sorted(set(values) & set(categories)))


@mistake("one_hot.unknown_ignored", "one_hot")
def unknown_ignored(values, categories):
    return _marks(values, categories)


@mistake("wrong_shape", "one_hot")
def one_hot_transposed(values, categories):
    return _one_hot(values, categories).T


@mistake("mutates_input", "one_hot")
def consumes_values(values, categories):
    return _one_hot([values.pop(0) for _ in range(len(values))], categories)


@mistake("add_bias.first", "add_bias")
def ones_first(X):
    return np.c_[np.ones(len(X)), X]


@mistake("add_bias.row", "add_bias")
def ones_as_a_row(X):
    return np.vstack([X, np.ones(X.shape[1])])


# ---- mse.py


def _mse(y, y_hat):
    return np.mean((y - y_hat) ** 2)


@mistake("predict.elementwise", "predict")
def predict_elementwise(X, w):
    return X * w


@mistake("wrong_shape", "predict")
def predict_column(X, w):
    return X @ w.reshape(-1, 1)


@mistake("mse.half", "mse")
def mse_half(y, y_hat):
    return _mse(y, y_hat) / 2


@mistake("mse.sum", "mse")
def mse_sum(y, y_hat):
    return np.sum((y - y_hat) ** 2)


@mistake("mse.sum", "mse")
def mse_half_sum(y, y_hat):
    return np.sum((y - y_hat) ** 2) / 2


@mistake("mse.root", "mse")
def root_of_mean(y, y_hat):
    return np.sqrt(_mse(y, y_hat))


@mistake("mse.root", "mse")
def norm_over_n(y, y_hat):
    return np.linalg.norm(y - y_hat) / len(y)


@mistake("mse.square_of_mean", "mse")
def square_of_mean(y, y_hat):
    return np.mean(y - y_hat) ** 2


@mistake("mse.square_of_mean", "mse")
def square_of_sum(y, y_hat):
    return np.sum(y - y_hat) ** 2 / len(y)


@mistake("mse.square_of_mean", "mse")
def square_of_mean_size(y, y_hat):
    return np.mean(abs(y - y_hat)) ** 2


@mistake("mse.broadcast", "mse")
def mse_broadcast(y, y_hat):
    return _mse(y.reshape(-1, 1), y_hat)


@mistake("mse.not_squared", "mse")
def mse_not_squared(y, y_hat):
    return np.mean(abs(y - y_hat))


@mistake("no_mean", "mse")
def mse_per_sample(y, y_hat):
    return (y - y_hat) ** 2


@mistake("mutates_input", "mse")
def mse_in_place(y, y_hat):
    y -= y_hat
    return np.mean(y**2)


@mistake("returns_none", "mse")
def mse_printed(y, y_hat):
    print(_mse(y, y_hat))


# ---- gradient.py


def _gradient(X, y, w):
    return 2 / len(y) * X.T @ (X @ w - y)


@mistake("gradient.sign", "mse_gradient")
def gradient_sign(X, y, w):
    return -_gradient(X, y, w)


@mistake("gradient.half", "mse_gradient")
def gradient_half(X, y, w):
    return _gradient(X, y, w) / 2


@mistake("gradient.sum", "mse_gradient")
def gradient_sum(X, y, w):
    return 2 * X.T @ (X @ w - y)


@mistake("gradient.sum", "mse_gradient")
def gradient_unscaled(X, y, w):
    return X.T @ (X @ w - y)


@mistake("gradient.divides_by_d", "mse_gradient")
def gradient_over_d(X, y, w):
    return 2 / len(w) * X.T @ (X @ w - y)


@mistake("gradient.one_number", "mse_gradient")
def gradient_averaged(X, y, w):
    return np.mean(2 * X.T * (X @ w - y))


@mistake("gradient.one_number", "mse_gradient")
def gradient_added_up(X, y, w):
    return np.sum(_gradient(X, y, w))


@mistake("gradient.is_loss", "mse_gradient")
def gradient_is_loss(X, y, w):
    return _mse(y, X @ w)


@mistake("gradient.integer", "mse_gradient", when=needs_floats("mse_gradient"))
def gradient_truncated(X, y, w):
    return _gradient(X, y, w).astype(w.dtype)


@mistake("wrong_shape", "mse_gradient")
def gradient_row(X, y, w):
    return _gradient(X, y, w).reshape(1, -1)


@mistake("mutates_input", "mse_gradient")
def gradient_in_place(X, y, w):
    y -= X @ w
    return -2 / len(y) * X.T @ y


# ---- closed_form.py


def _fit(X, y):
    return np.linalg.lstsq(X, y)[0]


@mistake("least_squares.explicit_inverse", "least_squares", when=inverts)
def inverse(X, y):
    return np.linalg.inv(X.T @ X) @ X.T @ y


@mistake("least_squares.explicit_inverse", "least_squares", when=inverts)
def pseudo_inverse_of_the_square(X, y):
    return np.linalg.pinv(X.T @ X) @ (X.T @ y)


@mistake("least_squares.elementwise_inverse", "least_squares")
def reciprocals(X, y):
    return (1 / (X.T @ X)) @ X.T @ y


@mistake("least_squares.elementwise_inverse", "least_squares")
def divided(X, y):
    return (X.T @ y) / (X.T @ X)


@mistake("least_squares.square_only", "least_squares")
def square_only(X, y):
    return np.linalg.solve(X, y)


@mistake("least_squares.adds_bias", "least_squares")
def adds_bias_last(X, y):
    return _fit(np.c_[X, np.ones(len(X))], y)


@mistake("least_squares.adds_bias", "least_squares")
def adds_bias_first(X, y):
    return _fit(np.c_[np.ones(len(X)), X], y)


@mistake("least_squares.adds_bias", "least_squares")
def adds_bias_and_drops_it(X, y):
    return adds_bias_last(X, y)[:-1]


@mistake("least_squares.whole_tuple", "least_squares")
def whole_tuple(X, y):
    return np.linalg.lstsq(X, y)


@mistake("wrong_shape", "least_squares")
def weights_column(X, y):
    return _fit(X, y.reshape(-1, 1))


# ---- gradient_descent.py. With part=0 only the weights are matched: the losses vary too much.


def _walk(X, y, w0, steps, step):
    path = [w0.astype(float)]
    for _ in range(steps):
        path.append(step(path[-1]))
    return path[-1], [_mse(y, X @ w) for w in path]


def _descend(X, y, w0, lr, steps):
    return _walk(X, y, w0, steps, lambda w: w - lr * _gradient(X, y, w))


def _accumulate(X, y, w0, lr, steps, kept):
    """A descent in which the share `kept` of the last gradient is still there."""
    gradient = np.zeros(len(w0))

    def step(w):
        gradient[:] = kept * gradient + _gradient(X, y, w)
        return w - lr * gradient

    return _walk(X, y, w0, steps, step)


@mistake("descent.ascent", "gradient_descent", part=0)
def ascent(X, y, w0, lr, steps):
    return _descend(X, y, w0, -lr, steps)


@mistake("descent.step_short", "gradient_descent", part=0)
def step_short(X, y, w0, lr, steps):
    return _descend(X, y, w0, lr, steps - 1)


@mistake("descent.step_extra", "gradient_descent", part=0)
def step_extra(X, y, w0, lr, steps):
    return _descend(X, y, w0, lr, steps + 1)[0], _descend(X, y, w0, lr, steps)[1]


@mistake("descent.ignores_start", "gradient_descent", part=0)
def starts_from_zeros(X, y, w0, lr, steps):
    return _descend(X, y, np.zeros(len(w0)), lr, steps)


@mistake("descent.ignores_start", "gradient_descent", when=forgets_the_start)
def starts_at_random(X, y, w0, lr, steps):
    return _descend(X, y, np.random.default_rng().normal(size=len(w0)), lr, steps)


@mistake("descent.stale_gradient", "gradient_descent", part=0)
def stale_gradient(X, y, w0, lr, steps):
    return _walk(X, y, w0, steps, lambda w: w - lr * _gradient(X, y, w0))


@mistake("descent.restarts", "gradient_descent", part=0)
def steps_from_the_start(X, y, w0, lr, steps):
    return _walk(X, y, w0, steps, lambda w: w0 - lr * _gradient(X, y, w))


@mistake("descent.restarts", "gradient_descent", part=0)
def repeats_the_first_step(X, y, w0, lr, steps):
    return _walk(X, y, w0, steps, lambda w: w0 - lr * _gradient(X, y, w0))


@mistake("descent.accumulates", "gradient_descent", part=0)
def accumulates(X, y, w0, lr, steps):
    return _accumulate(X, y, w0, lr, steps, kept=1)


@mistake("descent.accumulates", "gradient_descent", part=0)
def accumulates_then_divides(X, y, w0, lr, steps):
    return _accumulate(X, y, w0, lr, steps, kept=1 / len(y))


@mistake("descent.accumulates", "gradient_descent", part=0)
def accumulates_then_scales(X, y, w0, lr, steps):
    return _accumulate(X, y, w0, lr, steps, kept=2 / len(y))


@mistake("descent.one_weight_at_a_time", "gradient_descent", part=0)
def one_weight_at_a_time(X, y, w0, lr, steps):
    def step(w):
        w = w.copy()
        for j in range(len(w)):
            w[j] -= lr * _gradient(X, y, w)[j]
        return w

    return _walk(X, y, w0, steps, step)


@mistake("descent.unscaled_step", "gradient_descent", part=0)
def unscaled_step(X, y, w0, lr, steps):
    return _descend(X, y, w0, lr * len(y) / 2, steps)


@mistake("gradient.sum", "gradient_descent", part=0)
def own_gradient_summed(X, y, w0, lr, steps):
    return _descend(X, y, w0, lr * len(y), steps)


@mistake("gradient.half", "gradient_descent", part=0)
def own_gradient_halved(X, y, w0, lr, steps):
    return _descend(X, y, w0, lr / 2, steps)


@mistake("descent.assigns_step", "gradient_descent", part=0)
def assigns_step(X, y, w0, lr, steps):
    return _walk(X, y, w0, steps, lambda w: -lr * _gradient(X, y, w))


@mistake("gradient.is_loss", "gradient_descent", part=0)
def steps_by_the_loss(X, y, w0, lr, steps):
    return _walk(X, y, w0, steps, lambda w: w - lr * _mse(y, X @ w))


@mistake("descent.losses_shifted", "gradient_descent")
def no_first_loss(X, y, w0, lr, steps):
    w, losses = _descend(X, y, w0, lr, steps)
    return w, losses[1:]


@mistake("descent.losses_shifted", "gradient_descent")
def no_last_loss(X, y, w0, lr, steps):
    w, losses = _descend(X, y, w0, lr, steps)
    return w, losses[:-1]


@mistake("descent.losses_shifted", "gradient_descent")
def first_loss_twice(X, y, w0, lr, steps):
    w, losses = _descend(X, y, w0, lr, steps)
    return w, losses[:1] + losses[:-1]


@mistake("descent.losses_shifted", "gradient_descent")
def last_loss_twice(X, y, w0, lr, steps):
    w, losses = _descend(X, y, w0, lr, steps)
    return w, losses[1:] + losses[-1:]


@mistake("descent.losses_shifted", "gradient_descent")
def first_loss_left_at_zero(X, y, w0, lr, steps):
    w, losses = _descend(X, y, w0, lr, steps)
    return w, [0, *losses[1:]]


@mistake("descent.losses_shifted", "gradient_descent")
def last_loss_left_at_zero(X, y, w0, lr, steps):
    w, losses = _descend(X, y, w0, lr, steps)
    return w, [*losses[:-1], 0]


@mistake("mse.half", "gradient_descent")
def own_losses_halved(X, y, w0, lr, steps):
    w, losses = _descend(X, y, w0, lr, steps)
    return w, np.divide(losses, 2)


@mistake("descent.zero_steps", "gradient_descent")
def crashes_without_steps(X, y, w0, lr, steps):
    if steps > 0:
        result = _descend(X, y, w0, lr, steps)
    return result


@mistake("descent.zero_steps", "gradient_descent")
def no_loss_without_steps(X, y, w0, lr, steps):
    return _descend(X, y, w0, lr, steps) if steps else (w0, [])


@mistake("descent.swapped", "gradient_descent")
def swapped(X, y, w0, lr, steps):
    return _descend(X, y, w0, lr, steps)[::-1]


@mistake("descent.no_losses", "gradient_descent")
def weights_alone(X, y, w0, lr, steps):
    return _descend(X, y, w0, lr, steps)[0]


@mistake("descent.stops_early", "gradient_descent", when=stops_early)
def stops_at_the_minimum(X, y, w0, lr, steps):
    w, losses = _descend(X, y, w0, lr, steps)
    stalled = np.flatnonzero(np.isclose(losses[1:], losses[:-1], rtol=1e-12, atol=0))
    return _descend(X, y, w0, lr, stalled[0] + 1) if len(stalled) else (w, losses)


@mistake("descent.keeps_losses", "gradient_descent", when=keeps_losses)
def shared_list_of_losses(X, y, w0, lr, steps, losses=[]):  # noqa: B006
    w, new = _descend(X, y, w0, lr, steps)
    losses += new
    return w, losses


@mistake(
    "descent.integer",
    "gradient_descent",
    when=needs_floats("gradient_descent", 0.05, 2, pick=lambda result: result[0]),
)
def updates_a_copy_in_place(X, y, w0, lr, steps):
    w, losses = w0.copy(), [_mse(y, X @ w0)]
    for _ in range(steps):
        w -= lr * _gradient(X, y, w)
        losses.append(_mse(y, X @ w))
    return w, losses


@mistake("mutates_input", "gradient_descent")
def updates_w0_in_place(X, y, w0, lr, steps):
    w, losses = w0, [_mse(y, X @ w0)]
    for _ in range(steps):
        w -= lr * _gradient(X, y, w)
        losses.append(_mse(y, X @ w))
    return w, losses


@mistake("wrong_shape", "gradient_descent")
def descent_column(X, y, w0, lr, steps):
    w, losses = _descend(X, y, w0, lr, steps)
    return w.reshape(-1, 1), losses


@mistake("returns_none", "gradient_descent")
def descent_not_returned(X, y, w0, lr, steps):
    _descend(X, y, w0, lr, steps)


# ---- huber.py: absolute_loss


@mistake("absolute.abs_of_mean", "absolute_loss")
def abs_of_mean(y, y_hat):
    return abs(np.mean(y - y_hat))


@mistake("absolute.no_abs", "absolute_loss")
def mean_residual(y, y_hat):
    return np.mean(y_hat - y)


@mistake("absolute.no_abs", "absolute_loss")
def mean_opposite_residual(y, y_hat):
    return np.mean(y - y_hat)


@mistake("absolute.sum", "absolute_loss")
def absolute_sum(y, y_hat):
    return np.sum(abs(y - y_hat))


@mistake("no_mean", "absolute_loss")
def absolute_per_sample(y, y_hat):
    return abs(y - y_hat)


# ---- huber.py: huber_loss. Once the branches do not meet, `<` and `<=` give two variants.


def _huber(e, delta, small=None, inner=None, outer=None):
    """Each sample's loss, with the condition or a branch replaced."""
    return np.where(
        abs(e) <= delta if small is None else small,
        e**2 / 2 if inner is None else inner,
        delta * (abs(e) - delta / 2) if outer is None else outer,
    )


@mistake("huber.no_abs", "huber_loss")
def signed_condition(y, y_hat, delta):
    return _huber(e := y_hat - y, delta, small=e <= delta).mean()


@mistake("huber.no_abs", "huber_loss")
def opposite_signed_condition(y, y_hat, delta):
    return _huber(e := y_hat - y, delta, small=-e <= delta).mean()


@mistake("huber.signed_outer", "huber_loss")
def signed_outer(y, y_hat, delta):
    return _huber(e := y_hat - y, delta, outer=delta * (e - delta / 2)).mean()


@mistake("huber.signed_outer", "huber_loss")
def opposite_signed_outer(y, y_hat, delta):
    return _huber(e := y_hat - y, delta, outer=delta * (-e - delta / 2)).mean()


@mistake("huber.no_half", "huber_loss")
def no_half(y, y_hat, delta):
    return _huber(e := y_hat - y, delta, inner=e**2).mean()


@mistake("huber.no_half", "huber_loss")
def no_half_strict(y, y_hat, delta):
    return _huber(e := y_hat - y, delta, abs(e) < delta, inner=e**2).mean()


@mistake("huber.no_half", "huber_loss")
def half_squared(y, y_hat, delta):
    return _huber(e := y_hat - y, delta, inner=(e / 2) ** 2).mean()


@mistake("huber.no_half", "huber_loss")
def half_squared_strict(y, y_hat, delta):
    return _huber(e := y_hat - y, delta, abs(e) < delta, inner=(e / 2) ** 2).mean()


@mistake("huber.no_half", "huber_loss")
def half_rounded_to_zero(y, y_hat, delta):
    return _huber(y_hat - y, delta, inner=0).mean()


@mistake("huber.no_offset", "huber_loss")
def no_offset(y, y_hat, delta):
    return _huber(e := y_hat - y, delta, outer=delta * abs(e)).mean()


@mistake("huber.no_offset", "huber_loss")
def no_offset_strict(y, y_hat, delta):
    return _huber(e := y_hat - y, delta, abs(e) < delta, outer=delta * abs(e)).mean()


@mistake("huber.wrong_outer", "huber_loss")
def offset_without_delta(y, y_hat, delta):
    return _huber(e := y_hat - y, delta, outer=delta * abs(e) - delta / 2).mean()


@mistake("huber.wrong_outer", "huber_loss")
def outer_without_delta(y, y_hat, delta):
    return _huber(e := y_hat - y, delta, outer=abs(e) - delta / 2).mean()


@mistake("huber.fixed_delta", "huber_loss")
def outer_with_delta_one(y, y_hat, delta):
    return _huber(e := y_hat - y, delta, outer=abs(e) - 0.5).mean()


@mistake("huber.fixed_delta", "huber_loss")
def threshold_of_one(y, y_hat, delta):
    return _huber(e := y_hat - y, delta, small=abs(e) <= 1).mean()


@mistake("huber.swapped_branches", "huber_loss")
def swapped_branches(y, y_hat, delta):
    return _huber(e := y_hat - y, delta, small=abs(e) > delta).mean()


@mistake("huber.whole_vector", "huber_loss")
def branch_by_all(y, y_hat, delta):
    return _huber(e := y_hat - y, delta, small=np.all(abs(e) <= delta)).mean()


@mistake("huber.whole_vector", "huber_loss")
def branch_by_any(y, y_hat, delta):
    return _huber(e := y_hat - y, delta, small=np.any(abs(e) <= delta)).mean()


@mistake("huber.whole_vector", "huber_loss")
def branch_by_mean(y, y_hat, delta):
    return _huber(e := y_hat - y, delta, small=np.mean(abs(e)) <= delta).mean()


@mistake("huber.whole_vector", "huber_loss")
def branch_by_sum(y, y_hat, delta):
    return _huber(e := y_hat - y, delta, small=np.sum(abs(e)) <= delta).mean()


@mistake("huber.whole_vector", "huber_loss")
def branch_by_norm(y, y_hat, delta):
    return _huber(e := y_hat - y, delta, small=np.linalg.norm(e) <= delta).mean()


@mistake("huber.whole_vector", "huber_loss")
def branch_by_misplaced_all(y, y_hat, delta):
    return _huber(e := y_hat - y, delta, small=abs(e).all() <= delta).mean()


@mistake("huber.zero_at_threshold", "huber_loss")
def loss_gap(y, y_hat, delta):
    return _huber(e := y_hat - y, delta, inner=e**2 / 2 * (abs(e) < delta)).mean()


@mistake("huber.twice_at_threshold", "huber_loss")
def loss_overlap(y, y_hat, delta):
    return _huber(e := y_hat - y, delta, inner=e**2 / 2 * (1 + (abs(e) == delta))).mean()


@mistake("huber.fixed_delta", "huber_loss")
def loss_with_delta_one(y, y_hat, delta):
    return _huber(y_hat - y, 1).mean()


@mistake("huber.whole_vector", "huber_loss")
def loss_of_the_mean(y, y_hat, delta):
    return _huber(np.mean(abs(y_hat - y)), delta).item()


@mistake("huber.whole_vector", "huber_loss", when=one_branch("huber_loss"))
def loss_with_if(y, y_hat, delta):
    return _huber(e := y_hat - y, delta, small=bool(abs(e) <= delta)).mean()


@mistake("huber.integer", "huber_loss")
def loss_truncated(y, y_hat, delta):
    return _huber(e := y_hat - y, delta).astype(e.dtype).mean()


@mistake("huber.integer", "huber_loss", when=needs_floats("huber_loss", 2.5))
def loss_added_to_integers(y, y_hat, delta):
    losses = np.zeros_like(y)
    losses += _huber(y_hat - y, delta)
    return losses.mean()


@mistake("huber.sum", "huber_loss")
def loss_sum(y, y_hat, delta):
    return _huber(y_hat - y, delta).sum()


@mistake("no_mean", "huber_loss")
def loss_per_sample(y, y_hat, delta):
    return _huber(y_hat - y, delta)


# ---- huber.py: huber_gradient


def _pull(X, e, delta, small=None, inner=None, outer=None):
    """The gradient, with the condition or a branch replaced."""
    slopes = np.where(
        abs(e) <= delta if small is None else small,
        e if inner is None else inner,
        delta * np.sign(e) if outer is None else outer,
    )
    return X.T @ slopes / len(e)


@mistake("huber_gradient.no_sign", "huber_gradient")
def no_sign(X, y, w, delta):
    return _pull(X, X @ w - y, delta, outer=delta)


@mistake("huber_gradient.no_sign", "huber_gradient")
def no_sign_strict(X, y, w, delta):
    return _pull(X, e := X @ w - y, delta, abs(e) < delta, outer=delta)


@mistake("huber_gradient.no_sign", "huber_gradient")
def always_negative(X, y, w, delta):
    return _pull(X, X @ w - y, delta, outer=-delta)


@mistake("huber_gradient.no_sign", "huber_gradient")
def always_negative_strict(X, y, w, delta):
    return _pull(X, e := X @ w - y, delta, abs(e) < delta, outer=-delta)


@mistake("huber_gradient.no_delta", "huber_gradient")
def no_delta(X, y, w, delta):
    return _pull(X, e := X @ w - y, delta, outer=np.sign(e))


@mistake("huber_gradient.zero_at_threshold", "huber_gradient")
def gradient_gap(X, y, w, delta):
    return _pull(X, e := X @ w - y, delta, inner=e * (abs(e) < delta))


@mistake("huber.twice_at_threshold", "huber_gradient")
def gradient_overlap(X, y, w, delta):
    return _pull(X, e := X @ w - y, delta, inner=e * (1 + (abs(e) == delta)))


@mistake("huber.no_half", "huber_gradient")
def slope_doubled(X, y, w, delta):
    return _pull(X, e := X @ w - y, delta, inner=2 * e)


@mistake("huber.no_abs", "huber_gradient")
def limited_above(X, y, w, delta):
    return _pull(X, e := X @ w - y, delta, small=e <= delta)


@mistake("huber.no_abs", "huber_gradient")
def limited_below(X, y, w, delta):
    return _pull(X, e := X @ w - y, delta, small=-e <= delta)


@mistake("huber.swapped_branches", "huber_gradient")
def swapped_slopes(X, y, w, delta):
    return _pull(X, e := X @ w - y, delta, small=abs(e) > delta)


@mistake("huber.whole_vector", "huber_gradient")
def slope_by_all(X, y, w, delta):
    return _pull(X, e := X @ w - y, delta, small=np.all(abs(e) <= delta))


@mistake("huber.whole_vector", "huber_gradient")
def slope_by_any(X, y, w, delta):
    return _pull(X, e := X @ w - y, delta, small=np.any(abs(e) <= delta))


@mistake("huber.whole_vector", "huber_gradient")
def slope_by_mean(X, y, w, delta):
    return _pull(X, e := X @ w - y, delta, small=np.mean(abs(e)) <= delta)


@mistake("huber.whole_vector", "huber_gradient")
def slope_by_norm(X, y, w, delta):
    return _pull(X, e := X @ w - y, delta, small=np.linalg.norm(e) <= delta)


@mistake("huber_gradient.sign", "huber_gradient")
def opposite_gradient(X, y, w, delta):
    return _pull(X, y - X @ w, delta)


@mistake("huber_gradient.double", "huber_gradient")
def doubled_gradient(X, y, w, delta):
    return 2 * _pull(X, X @ w - y, delta)


@mistake("huber.sum", "huber_gradient")
def summed_gradient(X, y, w, delta):
    return len(y) * _pull(X, X @ w - y, delta)


@mistake("gradient.divides_by_d", "huber_gradient")
def summed_gradient_over_d(X, y, w, delta):
    return summed_gradient(X, y, w, delta) / len(w)


@mistake("huber.fixed_delta", "huber_gradient")
def gradient_with_delta_one(X, y, w, delta):
    return _pull(X, X @ w - y, 1)


@mistake("wrong_shape", "huber_gradient")
def gradient_column(X, y, w, delta):
    return _pull(X, X @ w - y, delta).reshape(-1, 1)


@mistake("huber.whole_vector", "huber_gradient", when=one_branch("huber_gradient"))
def slope_with_if(X, y, w, delta):
    return _pull(X, e := X @ w - y, delta, small=bool(abs(e) <= delta))


@mistake("huber.integer", "huber_gradient", when=needs_floats("huber_gradient", 2.5))
def slopes_truncated(X, y, w, delta):
    e = X @ w - y
    return X.T @ np.clip(e, -delta, delta).astype(e.dtype) / len(y)

import numpy as np

from gradino.checks import as_array, assert_close, assert_shape, assert_unchanged

X = np.arange(80.0).reshape(40, 2)
y = 100 * X[:, 0]


def split(student, X, y, n_test, seed):
    parts = student.train_test_split(X, y, n_test, seed)
    four = isinstance(parts, list | tuple) and len(parts) == 4
    assert four, "Return four arrays: X_train, X_test, y_train, y_test."
    n, d = X.shape
    shapes = [(n - n_test, d), (n_test, d), (n - n_test,), (n_test,)]
    names = ["X_train", "X_test", "y_train", "y_test"]
    for part, shape, name in zip(parts, shapes, names, strict=True):
        assert_shape(part, shape, name)
    return [*map(as_array, parts, shapes, names)]


def test_vocabulary(student):
    """The vocabulary of two short texts."""
    words = student.build_vocabulary(["the cat saw", "the dog"])
    assert_close(words, ["cat", "dog", "saw", "the"])


def test_vocabulary_untidy(student):
    """Capitals, double spaces and an empty text add no words."""
    words = student.build_vocabulary(["the dog saw  The cat", ""])
    assert_close(words, ["cat", "dog", "saw", "the"])


def test_counts(student):
    """Two texts, three words."""
    counts = student.bag_of_words(["dog eat dog", "eat fish"], ["dog", "eat", "fish"])
    assert_close(counts, [[2, 1, 0], [0, 1, 1]])
    assert_shape(counts, (2, 3))


def test_counts_untidy(student):
    """Capitals and double spaces do not matter."""
    counts = student.bag_of_words(["Dog  eat dog", "EAT\tfish"], ["dog", "eat", "fish"])
    assert_close(counts, [[2, 1, 0], [0, 1, 1]])


def test_counts_of_other_words(student):
    """The columns follow the vocabulary, and only its own words count."""
    counts = student.bag_of_words(["the cat saw the dog", "the cats"], ["the", "cat", "end"])
    assert_close(counts, [[2, 1, 0], [1, 0, 0]])


def test_split(student):
    """Each row is in one of the two sets, with its own target."""
    for n, n_test in [(5, 2), (40, 15)]:
        X_train, X_test, y_train, y_test = split(student, X[:n], y[:n], n_test, 1)
        rows = [*X_train.tolist(), *X_test.tolist()]
        assert sorted(rows) == X[:n].tolist(), "Every row of X must be in exactly one of the sets."
        paired = [100 * row[0] for row in rows] == [*y_train, *y_test]
        assert paired, "Each row must stay with its own target."


def test_split_seed(student):
    """The seed, and nothing else, decides which rows are held out."""
    first, other, again = (set(split(student, X, y, 19, seed)[1][:, 0]) for seed in (0, 1, 0))
    assert first == again, "Two calls with the same seed must give the same split."
    assert first != other, "Different seeds must give different splits."


def test_split_arguments(student):
    """The arguments are left unchanged."""
    assert_unchanged(student.train_test_split, X[:9], y[:9], 3, 1)

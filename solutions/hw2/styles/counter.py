"""A regular expression, Counter and np.unique."""

import re
from collections import Counter

import numpy as np


def tokens(text):
    return re.findall("[a-z]+", text.lower())


def build_vocabulary(texts):
    return np.unique([word for text in texts for word in tokens(text)])


def bag_of_words(texts, vocabulary):
    return [[Counter(tokens(text))[word] for word in vocabulary] for text in texts]

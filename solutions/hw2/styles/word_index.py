"""A dictionary from word to column, and float32 counts."""

import numpy as np


def build_vocabulary(documents):
    words = []
    for document in documents:
        for word in document.split():
            if word.lower() not in words:
                words.append(word.lower())
    words.sort()
    return tuple(words)


def bag_of_words(documents, words, dtype=np.float32):
    column = {word: k for k, word in enumerate(words)}
    counts = np.zeros((len(documents), len(words)), dtype)
    for i, document in enumerate(documents):
        for word in document.lower().split():
            if word in column:
                counts[i, column[word]] += 1
    return counts

"""Texts as vectors."""

import re
from collections import Counter

import numpy as np


def _counts(text: str) -> Counter[str]:
    return Counter(re.findall(r"\S+", text.casefold()))


def build_vocabulary(texts: list[str]) -> list[str]:
    return sorted(_counts("\n".join(texts)))


def bag_of_words(texts: list[str], vocabulary: list[str]) -> np.ndarray:
    return np.array([[counts[word] for word in vocabulary] for counts in map(_counts, texts)])

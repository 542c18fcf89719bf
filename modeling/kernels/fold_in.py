"""The topic shares of documents, with the topics held fixed."""

import numpy as np
from scipy import sparse

from modeling.kernels.expectation import Documents
from modeling.kernels.products import table, used_words
from modeling.kernels.runtime import cores

DOCUMENTS_AT_ONCE = 2048
FLOOR = 1e-10  # Added to every word weight, so that a word which no topic has says nothing.


def fold_in(
    topic_word: np.ndarray,
    counts: sparse.csr_array,
    prior: np.ndarray,
    steps: int = 200,
    tolerance: float = 1e-4,
    mean_field: bool = False,
) -> np.ndarray:
    """Shares, (documents, topics), by expectation-maximisation from the prior's mean. An empty document gets zeros.

    A document is done after `steps`, or once a step moves its shares by less than `tolerance` in all. With
    `mean_field` the steps are those of variational LDA, from even shares.
    """
    shares = np.empty((counts.shape[0], len(prior)), np.float32)
    weights, counts = word_weights(topic_word, counts)
    with cores() as spread:
        for first in range(0, len(shares), DOCUMENTS_AT_ONCE):
            some = slice(first, first + DOCUMENTS_AT_ONCE)
            documents = Documents(counts[some], prior, spread, None if mean_field else prior / prior.sum())
            documents.expect(weights, prior, steps, tolerance, mean_field)
            shares[some] = documents.shares()
    return shares


def mean_field_shares(topic_word: np.ndarray, counts: sparse.csr_array, prior: np.ndarray) -> np.ndarray:
    return fold_in(topic_word, counts, prior, steps=100, tolerance=1e-3, mean_field=True)


def word_weights(topic_word: np.ndarray, counts: sparse.csr_array) -> tuple[np.ndarray, sparse.csr_array]:
    """A table of the words that these documents have, by topic, and their counts of those alone."""
    used, counts = used_words(counts)
    return table(len(used), len(topic_word), topic_word[:, used].T + FLOOR), counts

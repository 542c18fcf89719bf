"""tf-idf: counts times their word's rarity, with each document scaled to length 1."""

import numpy as np
from scipy import sparse

from modeling.kernels.products import Cells
from modeling.kernels.runtime import Spread, csr_arrays, kernel, unsigned


def rarity_of(counts: sparse.csr_array) -> np.ndarray:
    """The inverse document frequency, as if one more document had every word, plus 1."""
    holders = np.zeros(counts.shape[1], np.int32)
    _tally(csr_arrays(counts)[1], holders)
    return (1 + np.log((1 + np.count_nonzero(np.diff(counts.indptr))) / (1 + holders))).astype(np.float32)


def weighted(counts: sparse.csr_array, rarity: np.ndarray, spread: Spread) -> Cells:
    cells = Cells(counts, spread).fill(per_word=rarity)
    cells.by_documents(_to_unit_length)
    return cells


def as_shares(amounts: np.ndarray, wanted: np.ndarray | bool = True) -> np.ndarray:
    """Scale the `wanted` rows to sum to 1, in place. One that has nothing to scale is made even."""
    amounts[~amounts.any(1) & wanted] = 1
    amounts /= np.maximum(amounts.sum(1, keepdims=True), np.finfo(np.float32).tiny)
    return amounts


@kernel
def _tally(words: np.ndarray, holders: np.ndarray) -> None:
    for word in words:
        holders[unsigned(word)] += 1


@kernel
def _to_unit_length(first: int, end: int, starts: np.ndarray, words: np.ndarray, values: np.ndarray) -> None:
    for document in range(first, end):
        own, squares = values[starts[document] : starts[document + 1]], 1e-30
        for value in own:
            squares += value * value
        own *= np.float32(squares**-0.5)

"""From word ids in reading order to a table of counts."""

from itertools import pairwise

import numpy as np
from scipy import sparse

SLAB = 1 << 20  # Tokens that are tallied together: few enough to stay in the processor's cache.


def tally(tokens: np.ndarray, offsets: np.ndarray, words: int) -> sparse.csr_array:
    """The counts of documents whose word ids lie between successive offsets."""
    starts = np.zeros(len(offsets), np.int32 if len(tokens) < 2**31 else np.int64)
    columns, values = np.empty_like(tokens), np.empty_like(tokens)  # What is never written takes no memory.
    edges = np.unique(np.r_[0, np.searchsorted(offsets, np.arange(0, len(tokens), SLAB)), len(offsets) - 1])
    for first, end in pairwise(edges):
        slab = _tally_slab(tokens[offsets[first] : offsets[end]], offsets[first : end + 1] - offsets[first], words)
        starts[first : end + 1] = starts[first] + slab.indptr
        columns[starts[first] : starts[end]], values[starts[first] : starts[end]] = slab.indices, slab.data
    return sparse.csr_array((values[: starts[-1]], columns[: starts[-1]], starts), shape=(len(offsets) - 1, words))


def _tally_slab(tokens: np.ndarray, offsets: np.ndarray, words: int) -> sparse.csr_array:
    cells = np.ones(len(tokens), np.int32), tokens, offsets.astype(np.int32)
    ones = sparse.csr_array(cells, shape=(len(offsets) - 1, words))
    by_word = ones.tocsc()  # Turning the matrix over and back sorts it in linear time.
    by_word.sum_duplicates()
    return by_word.tocsr()

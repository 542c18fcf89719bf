"""A sparse matrix times a dense table, on all cores. Sums run in one order, whatever the number of cores."""

from collections.abc import Callable
from typing import Self

import numpy as np
from scipy import sparse

from modeling.kernels.lanes import LANES, load, padded, repeat, store
from modeling.kernels.runtime import Spread, aligned_zeros, csr_arrays, kernel, unsigned
from modeling.machine import threads

SMALLEST_TASK = 5_000  # Cells: enough work to be worth handing to a thread.
SAMPLED_CELLS = 2_000


def table(rows: int, columns: int, values: np.ndarray | float | None = None) -> np.ndarray:
    """float32 in rows of whole vectors, whose spare lanes are zero."""
    made = aligned_zeros((rows, padded(columns)), np.float32)
    if values is not None:
        made[:, :columns] = values
    return made


def used_words(counts: sparse.csr_array) -> tuple[np.ndarray, sparse.csr_array]:
    """The words that these documents have, and their counts of those alone."""
    used = np.zeros(counts.shape[1], bool)
    used[counts.indices] = True
    columns = (used.cumsum(dtype=np.int32) - 1)[counts.indices]
    words = np.flatnonzero(used)
    return words, sparse.csr_array((counts.data, columns, counts.indptr), shape=(counts.shape[0], len(words)))


class Cells:
    """The cells of a documents-by-words matrix, with `values` in place of its counts. Fill them before use."""

    def __init__(self, counts: sparse.csr_array, spread: Spread) -> None:
        self.starts, self.words, self.counts = csr_arrays(counts)
        self._counts, self.shape, self.spread = counts, counts.shape, spread
        self.values = np.zeros(len(self.words), np.float32)
        parts = min(threads(), 1 + len(self.words) // SMALLEST_TASK)
        cuts = np.arange(1, parts) * len(self.words) // parts
        self._document_edges = np.r_[0, np.searchsorted(self.starts, cuts), self.shape[0]].tolist()
        sample = np.sort(self.words[:: 1 + len(self.words) // SAMPLED_CELLS])
        self._word_edges = [0, *sample[np.arange(1, parts) * len(sample) // parts].tolist(), self.shape[1]]

    def fill(self, per_document: np.ndarray | None = None, per_word: np.ndarray | None = None) -> Self:
        """Make each value its count, times a factor for its document and one for its word."""
        factors = zip((per_document, per_word), self.shape, strict=True)
        arrays = (np.ones(size, np.float32) if each is None else np.array(each, np.float32) for each, size in factors)
        self.by_documents(_fill, self.counts, *arrays)
        return self

    def matrix(self) -> sparse.csr_array:
        """The values, not copied."""
        return sparse.csr_array((self.values, self._counts.indices, self._counts.indptr), shape=self.shape)

    def column_sums(self) -> np.ndarray:
        return np.ones(self.shape[0], np.float32) @ self.matrix()

    def by_documents(self, work: Callable[..., None], *arguments: object) -> None:
        """Run a kernel as `work(first, end, starts, words, values, *arguments)` over ranges of documents."""
        self._run(work, self._document_edges, arguments)

    def times(self, by_word: np.ndarray, by_document: np.ndarray) -> np.ndarray:
        """Fill the second table with the matrix times the first."""
        self.by_documents(_gather, by_word, by_document)
        return by_document

    def transposed_times(self, by_document: np.ndarray, by_word: np.ndarray) -> np.ndarray:
        """Fill the second table with the matrix's transpose times the first."""
        self._run(_scatter, self._word_edges, (by_document, by_word))
        return by_word

    def _run(self, work: Callable[..., None], edges: list[int], arguments: tuple[object, ...]) -> None:
        cells = self.starts, self.words, self.values
        self.spread(lambda part: work(edges[part], edges[part + 1], *cells, *arguments), len(edges) - 1)


@kernel
def _fill(
    first: int,
    end: int,
    starts: np.ndarray,
    words: np.ndarray,
    values: np.ndarray,
    counts: np.ndarray,
    per_document: np.ndarray,
    per_word: np.ndarray,
) -> None:
    for document in range(first, end):
        for cell in range(unsigned(starts[document]), unsigned(starts[document + 1])):
            values[cell] = np.float32(counts[cell]) * per_document[document] * per_word[unsigned(words[cell])]


@kernel
def _gather(
    first: int,
    end: int,
    starts: np.ndarray,
    words: np.ndarray,
    values: np.ndarray,
    by_word: np.ndarray,
    by_document: np.ndarray,
) -> None:
    width = by_word.shape[1]
    for document in range(first, end):
        for at in range(0, width, 2 * LANES):  # Two vectors at a time; an odd last one is done twice.
            other, sums, others = min(at + LANES, width - LANES), repeat(0), repeat(0)
            for cell in range(unsigned(starts[document]), unsigned(starts[document + 1])):
                word, value = words[cell] * width, repeat(values[cell])
                sums, others = sums + load(by_word, word + at) * value, others + load(by_word, word + other) * value
            store(by_document, document * width + at, sums)
            store(by_document, document * width + other, others)


@kernel
def _scatter(
    first: int,
    end: int,
    starts: np.ndarray,
    words: np.ndarray,
    values: np.ndarray,
    by_document: np.ndarray,
    by_word: np.ndarray,
) -> None:
    """Only the words from `first` to `end`, so that no two threads write to one row."""
    width = by_word.shape[1]
    for at in range(first * width, end * width, LANES):
        store(by_word, at, repeat(0))
    for document in range(len(starts) - 1):
        start, stop = starts[document], starts[document + 1]
        low, high = first_from(words, start, stop, first), first_from(words, start, stop, end)
        for at in range(0, width, 2 * LANES):
            other = min(at + LANES, width - LANES)
            own, others = load(by_document, document * width + at), load(by_document, document * width + other)
            for cell in range(unsigned(low), unsigned(high)):
                word, value = words[cell] * width, repeat(values[cell])
                sums, more = load(by_word, word + at) + own * value, load(by_word, word + other) + others * value
                store(by_word, word + at, sums)
                store(by_word, word + other, more)


@kernel
def first_from(words: np.ndarray, start: int, stop: int, word: int) -> int:
    """The first place in a sorted run that holds this word or a later one. No branch depends on the words."""
    span = stop - start
    while span > 1:
        half = span // 2
        start += half * (words[unsigned(start + half - 1)] < word)
        span -= half
    return start + (span == 1 and words[unsigned(start)] < word)

"""The E-step of variational LDA, online LDA, pLSA and new documents: deal a document's words among fixed topics.

A cell goes to the topics in proportion to (its document's weight) × (its word's weight). No distribution is kept for
it, only its count over the sum of those products, from which the words' expected counts follow in one matrix product.
"""

import numpy as np
from scipy import sparse
from scipy.special import digamma

from modeling.corpus import lengths_of
from modeling.kernels.dirichlet import offsets_of, weigh
from modeling.kernels.elementary import log
from modeling.kernels.lanes import LANES, larger, load, repeat, store, total
from modeling.kernels.products import Cells, table
from modeling.kernels.runtime import Spread, kernel, unsigned


class Documents:
    """Each document's `parameters` γ: the prior plus its expected counts. They begin even, unless `shares` are given.

    With `mean_field`, a document's weights are exp ψ(γ). Without, they are γ itself, and this is plain EM.
    """

    def __init__(
        self, counts: sparse.csr_array, prior: np.ndarray, spread: Spread, shares: np.ndarray | None = None
    ) -> None:
        self.cells, self.topics = Cells(counts, spread), len(prior)
        self.lengths = lengths_of(counts)
        self.parameters = table(len(self.lengths), self.topics, 1 / self.topics if shares is None else shares)
        self.parameters *= self.lengths.astype(np.float32)[:, None]
        self.parameters[:, : self.topics] += prior.astype(np.float32)
        self._weights = table(len(self.lengths), self.topics)

    def expect(
        self, word_weights: np.ndarray, prior: np.ndarray, steps: int, tolerance: float = 0, mean_field: bool = True
    ) -> float:
        """Improve each γ `steps` times, or until its shares move by less than `tolerance` in all.

        Returns the sum over tokens of log Σ (document's weight × word's weight), as they were before the first step.
        A document's weights count there as exp E[log θ], or as θ.
        """
        masses = np.einsum("ij->i", self.parameters[:, : self.topics]).astype(np.float64)
        logs, own_prior = np.zeros(len(masses)), table(1, self.topics, prior)[0]
        own_prior[self.topics :] = 1  # Keeps the spare lanes from sinking to numbers that are slow to work with.
        tables = word_weights, own_prior, offsets_of(np.zeros(self.topics)), self.parameters, self._weights, logs
        self.cells.by_documents(_expect, self.cells.counts, *tables, steps, float(tolerance), mean_field)
        return float((logs - self.lengths * (digamma if mean_field else np.log)(masses)).sum())

    def word_counts(self, word_weights: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """Fill a table with each word's expected count in each topic, as of the last step."""
        return np.multiply(self.cells.transposed_times(self._weights, counts), word_weights, out=counts)

    def shares(self) -> np.ndarray:
        """(documents, topics), with zeros for an empty one. This ends the work, to free its memory."""
        del self._weights
        shares = np.ascontiguousarray(self.parameters[:, : self.topics])
        shares *= ((self.lengths > 0) / shares.sum(1))[:, None]
        return shares


@kernel
def _expect(
    first: int,
    end: int,
    starts: np.ndarray,
    words: np.ndarray,
    ratios: np.ndarray,
    counts: np.ndarray,
    word_weights: np.ndarray,
    prior: np.ndarray,
    offsets: np.ndarray,
    parameters: np.ndarray,
    weights: np.ndarray,
    logs: np.ndarray,
    steps: int,
    tolerance: float,
    mean_field: bool,
) -> None:
    width, longest = len(prior), 0
    for document in range(first, end):
        longest = max(longest, starts[document + 1] - starts[document])
    own_counts, sums = np.zeros(longest + LANES, np.float32), np.ones(longest + LANES, np.float32)
    for document in range(first, end):
        start, size, row, length = starts[document], starts[document + 1] - starts[document], document * width, 0
        store(own_counts, size, repeat(0))
        for cell in range(size):
            own_counts[unsigned(cell)] = counts[unsigned(start + cell)]
            length += counts[unsigned(start + cell)]
        for step in range(steps if length else 0):
            peak = weigh(parameters, document, offsets, weights) if mean_field else 0.0
            for at in range(row, row + width * (not mean_field), LANES):
                store(weights, at, load(parameters, at))

            store(sums, size, repeat(1))
            for cell in range(size):
                word, products = words[unsigned(start + cell)] * width, repeat(0)
                for at in range(0, width, LANES):
                    products = products + load(word_weights, word + at) * load(weights, row + at)
                sums[unsigned(cell)] = total(products)
            if step == 0:
                logs[document] = peak * length
                for cell in range(0, size, LANES):
                    logs[document] += total(load(own_counts, cell) * log(load(sums, cell)))
            for cell in range(0, size, LANES):
                store(sums, cell, load(own_counts, cell) / load(sums, cell))

            moved = repeat(0)
            for at in range(0, width, LANES):
                gains = repeat(0)
                for cell in range(size):
                    word = words[unsigned(start + cell)] * width
                    gains = gains + load(word_weights, word + at) * repeat(sums[unsigned(cell)])
                before, after = load(parameters, row + at), load(prior, at) + load(weights, row + at) * gains
                moved = moved + larger(after - before, before - after)
                store(parameters, row + at, after)
            if step and total(moved) < tolerance * length:
                break
        for cell in range(size):
            ratios[unsigned(start + cell)] = sums[unsigned(cell)]

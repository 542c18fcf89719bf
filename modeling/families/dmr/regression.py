"""The likelihood of the documents' topic counts when each has the prior α = exp(covariates × coefficients)."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import digamma, gammaln

from modeling.kernels.runtime import Spread, in_ranges, kernel

VARIANCE, INTERCEPT_VARIANCE = 1.0, 100.0  # Of the coefficients' normal priors.
LEAST_LOG, MOST_LOG = -12.0, 12.0  # Of α. An outlying number would otherwise overflow it.
DOCUMENTS_PER_TASK = 1000
SUMMED = 32  # Above this count, Stirling's series takes over from adding term by term.


@dataclass(frozen=True, eq=False)
class Regression:
    matrix: sparse.csr_array  # (documents, coefficients)
    lengths: np.ndarray
    spread: Spread

    def priors(self, coefficients: np.ndarray) -> np.ndarray:
        """(documents, topics) of float32."""
        logs = self.matrix @ coefficients.astype(np.float32)
        return np.exp(logs.clip(LEAST_LOG, MOST_LOG, out=logs), out=logs)

    def likelihood(self, coefficients: np.ndarray, counts: np.ndarray) -> tuple[float, np.ndarray]:
        """Its logarithm, and its slope in the logarithm of each document's α, (documents, topics)."""
        table = self.priors(coefficients)
        masses = table.sum(1, dtype=np.float64)
        costs = digamma(masses + self.lengths) - digamma(masses)
        values = in_ranges(self.spread, _to_slopes, len(table), DOCUMENTS_PER_TASK, table, counts, costs)
        return float(sum(values) + (gammaln(masses) - gammaln(masses + self.lengths)).sum()), table

    def improved(self, coefficients: np.ndarray, counts: np.ndarray, steps: int) -> np.ndarray:
        """A few steps of L-BFGS, each coefficient in units of its rough standard error."""
        counts = np.ascontiguousarray(counts, np.int32)
        precision = np.full((len(coefficients), 1), 1 / VARIANCE)
        precision[0] = 1 / INTERCEPT_VARIANCE
        unit = 1 / np.sqrt(self.matrix.power(2).T @ (counts > 0).astype(np.float32) + precision + 1)

        def loss(moves: np.ndarray) -> tuple[float, np.ndarray]:
            moved = coefficients + unit * moves.reshape(unit.shape)
            value, slopes = self.likelihood(moved, counts)
            slope = self.matrix.T @ slopes - precision * moved
            return (precision * moved**2).sum() / 2 - value, -(unit * slope).ravel()

        found = minimize(loss, np.zeros(unit.size), jac=True, method="L-BFGS-B", options={"maxfun": steps})
        return coefficients + unit * found.x.reshape(unit.shape)


@kernel
def _to_slopes(first: int, end: int, table: np.ndarray, counts: np.ndarray, costs: np.ndarray) -> float:
    """Turn each α into α × (ψ(α + count) − ψ(α) − cost). Returns the sum of log Γ(α + count) − log Γ(α)."""
    value, product = 0.0, 1.0
    used = np.empty(table.shape[1], np.int64)
    for document in range(first, end):
        found = 0
        for topic in range(len(used)):  # Most counts are zero, and a branch on each would be mispredicted.
            used[found] = topic
            found += counts[document, topic] > 0
        cost = np.float32(-costs[document])
        for topic in range(len(used)):
            table[document, topic] *= cost
        for place in range(found):
            topic = used[place]
            alpha, count = np.float64(table[document, topic]) / cost, counts[document, topic]
            rise, slope = 1.0, 0.0  # α(α + 1)…, and its derivative.
            for step in range(min(count, SUMMED)):
                rise, slope = rise * (alpha + step), slope * (alpha + step) + rise
            gain = slope / rise
            if count > SUMMED:
                low, high = alpha + SUMMED, alpha + count
                gain += math.log(high / low) + (1 / low - 1 / high) / 2 + (1 / low**2 - 1 / high**2) / 12
                value += math.lgamma(high) - math.lgamma(low)
            table[document, topic] += alpha * gain
            product *= rise
            if not 1e-100 < product < 1e100:
                value, product = value + math.log(product), 1.0
    return value + math.log(product)

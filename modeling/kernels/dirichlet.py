"""Tables of Dirichlet parameters, as mean-field inference needs them: their weights, their bound, and their priors."""

from dataclasses import dataclass

import numpy as np
from scipy.special import digamma as psi
from scipy.special import gammaln, polygamma

from modeling.kernels.elementary import digamma, exp, gamma_remainder
from modeling.kernels.lanes import LANES, add_to, larger, largest, load, repeat, store
from modeling.kernels.products import table
from modeling.kernels.runtime import Spread, in_ranges, kernel

ROWS_PER_TASK = 4096
NEVER = 1e30  # The offset of a spare lane, which leaves it no weight.
LEAST_PARAMETER = 1e-20
LEAST_PRIOR, MOST_PRIOR = 1e-3, 1e3
NEWTON_STEPS, HALVINGS = 3, 20


def offsets_of(values: np.ndarray) -> np.ndarray:
    row = table(1, len(values))[0]
    row[: len(values)], row[len(values) :] = values, NEVER
    return row


def weigh_words(parameters: np.ndarray, totals: np.ndarray, weights: np.ndarray, spread: Spread) -> np.ndarray:
    """Fill `weights` with exp E[log p(word | topic)], scaled so that a row's largest is 1. Returns the scales' logs."""
    peaks, offsets = np.empty(len(parameters)), offsets_of(psi(totals))
    in_ranges(spread, _weigh_rows, len(peaks), ROWS_PER_TASK, parameters, offsets, weights, peaks)
    return peaks


@dataclass(frozen=True)
class Posteriors:
    """All that the bound needs of some Dirichlet posteriors q, which share one prior."""

    count: int
    size: int  # The dimensions of each.
    mean_logs: np.ndarray  # E[log x] in each dimension, averaged over them; one value if the prior is symmetric.
    remainder: float  # Their entropy, less the terms that cancel against the prior's.

    @classmethod
    def of_rows(cls, parameters: np.ndarray, rows: np.ndarray, topics: int, spread: Spread) -> "Posteriors":
        """Documents' posteriors over topics."""
        digammas, remainders = _sums(parameters, rows, spread)[:, :topics]
        totals = np.einsum("ij->i", parameters[:, :topics])[rows].astype(np.float64)
        logs = (digammas - psi(totals).sum()) / len(rows)
        return cls(len(rows), topics, logs, remainders.sum() - _remainder(totals))

    @classmethod
    def of_columns(cls, parameters: np.ndarray, totals: np.ndarray, spread: Spread) -> "Posteriors":
        """Topics' posteriors over words."""
        digammas, remainders = _sums(parameters, np.arange(len(parameters)), spread)[:, : len(totals)]
        logs = (digammas / len(parameters) - psi(totals)).mean(keepdims=True)
        return cls(len(totals), len(parameters), logs, remainders.sum() - _remainder(totals))

    def bound(self, prior: np.ndarray) -> float:
        """Minus the sum of their Kullback-Leibler divergences from the prior."""
        ties = self.size / len(prior)
        each = gammaln(ties * prior.sum()) + ties * (prior * self.mean_logs - gammaln(prior)).sum()
        return float(self.remainder + self.count * each)

    def better(self, prior: np.ndarray) -> np.ndarray:
        """A prior whose bound is no lower, by Newton's method in linear time (Blei, Ng and Jordan 2003, A.2)."""
        ties = self.size / len(prior)
        for _ in range(NEWTON_STEPS if self.size > 1 else 0):
            slope, curve = psi(ties * prior.sum()) - psi(prior) + self.mean_logs, polygamma(1, prior)
            shared = (slope / curve).sum() / (1 / (ties * polygamma(1, ties * prior.sum())) - (1 / curve).sum())
            step, before = (slope + shared) / curve, self.bound(prior)
            tries = (np.clip(prior + step / 2**halved, LEAST_PRIOR, MOST_PRIOR) for halved in range(HALVINGS))
            prior = next((each for each in tries if self.bound(each) >= before), prior)
        return prior


def _remainder(totals: np.ndarray) -> float:
    return float((gammaln(totals) - totals * psi(totals) + totals).sum())


def _sums(parameters: np.ndarray, rows: np.ndarray, spread: Spread) -> np.ndarray:
    sums = np.zeros((-(-len(rows) // ROWS_PER_TASK), 2, parameters.shape[1]))
    spread(lambda task: _add_up(parameters, rows[task * ROWS_PER_TASK :][:ROWS_PER_TASK], sums[task]), len(sums))
    return sums.sum(0)


@kernel
def weigh(parameters: np.ndarray, row: int, offsets: np.ndarray, weights: np.ndarray) -> float:
    """Make a row of `weights` exp(ψ(parameter) − offset − peak), whose largest is 1, and return the peak."""
    width, peaks = len(offsets), repeat(-NEVER)
    for at in range(0, width, LANES):
        logs = digamma(larger(load(parameters, row * width + at), repeat(LEAST_PARAMETER))) - load(offsets, at)
        store(weights, row * width + at, logs)
        peaks = larger(peaks, logs)
    peak = largest(peaks)
    for at in range(row * width, (row + 1) * width, LANES):
        store(weights, at, exp(load(weights, at) - repeat(peak)))
    return peak


@kernel
def _weigh_rows(
    first: int, end: int, parameters: np.ndarray, offsets: np.ndarray, weights: np.ndarray, peaks: np.ndarray
) -> None:
    for row in range(first, end):
        peaks[row] = weigh(parameters, row, offsets, weights)


@kernel
def _add_up(parameters: np.ndarray, rows: np.ndarray, sums: np.ndarray) -> None:
    width = parameters.shape[1]
    for row in rows:
        for at in range(0, width, LANES):
            x = larger(load(parameters, row * width + at), repeat(LEAST_PARAMETER))
            add_to(sums, at, digamma(x))
            add_to(sums, width + at, gamma_remainder(x))

"""Topic shares by group, with intervals that count a source once however many passages it has."""

from dataclasses import dataclass

import numpy as np
import scipy
from scipy import sparse

from modeling.result import TopicFit


@dataclass(frozen=True, eq=False)
class Estimate:
    """Means, and the half-width of their 95% intervals. That is NaN for a group with a single source."""

    means: np.ndarray
    margins: np.ndarray


class Grouping:
    """Groups of modelled documents. A document may be in several, or in none."""

    def __init__(self, fit: TopicFit, groups: np.ndarray, rows: np.ndarray, count: int) -> None:
        """`groups` and `rows` pair each group, from 0 to `count`, with each of its documents."""
        kept = fit.modelled[rows]
        cells = np.ones(kept.sum(), np.float32), (groups[kept], rows[kept])
        self.members = sparse.csr_array(cells, shape=(count, len(fit.corpus)))
        self.sizes = np.diff(self.members.indptr)
        # A source's passages follow each other, so each cluster is a run within a group's row.
        begins = np.append(np.diff(fit.corpus.sources[self.members.indices], prepend=-1) != 0, True)
        begins[self.members.indptr] = True
        starts = np.flatnonzero(begins).astype(self.members.indices.dtype)
        self._clusters = sparse.csr_array(
            (self.members.data, self.members.indices, starts), shape=(len(starts) - 1, len(fit.corpus))
        )
        self.sources = np.diff(np.searchsorted(starts, self.members.indptr))
        self._firsts = np.searchsorted(starts, self.members.indptr[:-1])[self.sources > 0]
        self._lengths = np.diff(starts).astype(float)
        self._others = np.maximum(np.repeat(self.sizes, self.sources) - self._lengths, 1)
        freedom = np.where(self.sources > 1, self.sources - 1, np.nan)
        self._scale = scipy.special.stdtrit(freedom, 0.975) * np.sqrt(freedom / (freedom + 1))

    def rows(self, group: int) -> np.ndarray:
        return self.members.indices[self.members.indptr[group] : self.members.indptr[group + 1]]

    def estimate(self, values: np.ndarray) -> Estimate:
        """The mean of one value per document, by the jackknife that leaves out one source at a time."""
        totals = (self._clusters @ values).astype(float)
        means = self._by_group(totals) / np.maximum(self.sizes, 1)
        shifts = (totals - self._lengths * np.repeat(means, self.sources)) / self._others
        return Estimate(means, self._scale * np.sqrt(self._by_group(shifts * shifts)))

    def _by_group(self, of_clusters: np.ndarray) -> np.ndarray:
        sums = np.zeros(len(self.sizes))
        sums[self.sources > 0] = np.add.reduceat(of_clusters, self._firsts)
        return sums


def margin_of_difference(margins: np.ndarray, sources: np.ndarray, comparisons: int = 1) -> float:
    """Half the 95% interval of the difference between two groups (Welch), widened for many looks (Bonferroni)."""
    variances = np.square(margins / scipy.special.stdtrit(sources - 1, 0.975)) + 1e-30
    freedom = variances.sum() ** 2 / (variances**2 / (sources - 1)).sum()
    return float(scipy.special.stdtrit(freedom, 1 - 0.025 / comparisons) * np.sqrt(variances.sum()))


def bands(numbers: np.ndarray, weights: np.ndarray, most: int) -> np.ndarray:
    """Put numbers into at most `most` ordered bands of about equal weight, never parting equal numbers."""
    distinct, position = np.unique(numbers, return_inverse=True)
    if len(distinct) <= most:
        return position
    weight = np.bincount(position, weights)
    middle = (np.cumsum(weight) - weight / 2) / weight.sum()
    return np.unique(np.minimum((middle * most).astype(int), most - 1), return_inverse=True)[1][position]

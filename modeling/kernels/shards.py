"""One sampler's work shared among machines, as in AD-LDA (Newman et al. 2009).

Each shard of the documents has an ordinary `Sampler`. The other shards' word counts, as they stood after the last
sweep, reach it as part of its word prior.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np
from scipy import sparse

from modeling.cluster import Call, Parts
from modeling.corpus import lengths_of
from modeling.kernels.gibbs import OVERWHELMING, Sampler
from modeling.kernels.priors import MOST_ROWS, learn_doc_prior
from modeling.kernels.runtime import cores, even_edges
from modeling.kernels.schedule import Schedule

CATCHING_UP = 30  # Sweeps of a shard that is made again, with the topics held fixed.


class Shard:
    """It lives on a worker."""

    def __init__(self, counts: sparse.csr_array, topics: int, seed: int) -> None:
        self.sampler = Sampler(counts, topics, seed, _spread)

    @classmethod
    def caught_up(
        cls, counts: sparse.csr_array, seed: int, alpha: np.ndarray, weights: np.ndarray, averaging: bool
    ) -> "Shard":
        """In place of one that was lost. `weights` are the topics so far, (words, topics)."""
        shard = cls(counts, len(alpha), seed)
        shard.sampler.set_priors(alpha, weights * (OVERWHELMING / weights.sum(0)))
        shard.sampler.sweeps([False] * CATCHING_UP + [averaging] * (CATCHING_UP // 3))
        return shard

    def word_counts(self) -> np.ndarray:
        return np.ascontiguousarray(self.sampler.word_counts)

    def sweep(
        self, alpha: np.ndarray, beta: np.ndarray | float, others: np.ndarray, average: bool
    ) -> tuple[float, np.ndarray]:
        """The log probability of all its tokens, and its new word counts."""
        self.sampler.set_priors(alpha, others + beta)
        return self.sampler.sweep(average) * len(self.sampler.assigned), self.word_counts()

    def doc_counts(self, step: int) -> np.ndarray:
        return self.sampler.doc_counts[np.flatnonzero(self.sampler.lengths)[::step]]

    def expected_counts(self) -> tuple[np.ndarray, ...]:
        return tuple(table.astype(np.float32) for table in self.sampler.expected_counts())


def _spread(task: Callable[[int], object], count: int) -> None:
    with cores() as spread:
        spread(task, count)


class Shards:
    """As much of `Sampler` as a schedule needs, with one shard for each worker."""

    def __init__(self, counts: sparse.csr_array, topics: int, seed: int, parts: Parts) -> None:
        self.topics, self.lengths = topics, lengths_of(counts)
        edges = even_edges(self.lengths, len(parts.workers()))
        _, distinct = np.unique(np.r_[0, np.cumsum(self.lengths, dtype=np.int64)][edges], return_index=True)
        self._edges = np.r_[edges[distinct[:-1]], len(self.lengths)]  # So that every shard has some tokens.
        self._counts, self._parts, self._random = counts, parts, np.random.default_rng(seed)
        self._priors: tuple[np.ndarray, np.ndarray | float] | None = None
        self._averaging = False
        self._merge(self._each(lambda _: (Shard.word_counts,)))

    def set_priors(self, alpha: np.ndarray, beta: np.ndarray | float) -> None:
        self._priors = alpha, beta

    def sweeps(self, averaged: Sequence[bool]) -> list[float]:
        return [self._sweep(average) for average in averaged]

    def some_documents(self) -> np.ndarray:
        """The counts of enough evenly spaced documents to learn α from."""
        step = -(-np.count_nonzero(self.lengths) // MOST_ROWS)
        return np.concatenate(self._each(lambda _: (Shard.doc_counts, step)))

    def expected_counts(self) -> list[np.ndarray]:
        by_document, by_word = zip(*self._each(lambda _: (Shard.expected_counts,)), strict=True)
        return [np.concatenate(by_document), reduce(np.add, by_word)]

    def _sweep(self, average: bool) -> float:
        priors = self._priors or ()
        done = self._each(lambda number: (Shard.sweep, *priors, self.word_counts - self._own[number], average))
        logs, tables = zip(*done, strict=True)
        self._merge(tables)
        self._averaging |= average
        return float(sum(logs) / self.lengths.sum())

    def _merge(self, tables: Sequence[np.ndarray]) -> None:
        self._own, self.word_counts = tables, np.zeros(tables[0].shape, np.int32)
        for table in tables:
            self.word_counts += table
        self.totals = self.word_counts.sum(0)

    def _each(self, work: Callable[[int], Call]) -> list:
        return self._parts.each(len(self._edges) - 1, self._making, work)

    def _making(self, number: int) -> Call:
        counts, seed = self._counts[self._edges[number] : self._edges[number + 1]], int(self._random.integers(2**32))
        if not self._priors:
            return Shard, counts, self.topics, seed
        alpha, beta = self._priors
        return Shard.caught_up, counts, seed, alpha, self.word_counts + beta, self._averaging


class ShardedSchedule(Schedule):
    kept = ()
    sampler: Any  # Shards

    def learn_alpha(self) -> None:
        doc_counts = self.sampler.some_documents()
        self.alpha = learn_doc_prior(doc_counts, doc_counts.sum(1), self.alpha)

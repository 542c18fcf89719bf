"""Grow topics from seed words: a prior that favours each list in its topic, and a start where the seeds are."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from modeling.family import Start
from modeling.kernels.gibbs import Sampler
from modeling.kernels.schedule import COOLING_ROUNDS, Schedule
from modeling.progress import Progress
from modeling.result import TopicFit, Trace

MOST_DOCUMENTS = 2000  # Of those that use a seed word, to tell where its uses went.
# A seed word with this many uses gets as large a prior count. The count grows with the square root of the uses:
# in proportion to them, it would be too weak to hold a rare word, or would crowd a common word's companions out.
EVEN_USES = 10


class SeedSchedule(Schedule):
    """The first topics are the seeded ones.

    While topics are being found, each is open only to documents that have its seeds. Otherwise a large theme would
    take over the topic of a small one.
    """

    def __init__(
        self, sampler: Sampler, progress: Progress, counts: sparse.csr_array, seeds: np.ndarray, weight: float
    ) -> None:
        """`seeds` is (words, lists) of bool."""
        super().__init__(sampler, progress)
        self._lists = lists = seeds.shape[1]
        self._seeds = seeds
        self._extra = seeds * (weight * np.sqrt(EVEN_USES * (sampler.tiles.frequencies[:, None] + 1.0)))
        self._open = np.ones(sampler.doc_counts.shape, bool)
        self._open[:, :lists] = counts @ seeds.astype(np.int32) > 0
        self._open[~self._open.any(1)] = True

    def run(self, start: Start | None = None) -> Trace:
        weights = np.ones((self.sampler.topics, len(self._seeds)), np.float32)
        weights[: self._lists] += self._seeds.T * np.float32(100 * self.sampler.topics)
        self.sampler.start_from(self._open.astype(np.float32), weights)
        return super().run()

    def set_priors(self) -> None:
        word_prior = np.full(self.sampler.word_counts.shape, self.beta, np.float32)
        word_prior[:, : self._lists] += self._extra
        finding = self._made[0] < COOLING_ROUNDS
        self.sampler.set_priors(self._open * self.alpha.astype(np.float32) if finding else self.alpha, word_prior)


def taken_by(fit: TopicFit, topic: int, words: list[int]) -> list[float]:
    """For each word, the part of its uses that falls to the topic."""
    by_word, parts = sparse.csr_array(fit.corpus.counts[:, words].T), []
    for word, (first, end) in zip(words, pairwise(by_word.indptr), strict=True):
        cells = slice(first, end, (end - first) // MOST_DOCUMENTS + 1)
        shares, uses, weights = fit.doc_topic[by_word.indices[cells]], by_word.data[cells], fit.topic_word[:, word]
        parts.append(float(uses @ (shares[:, topic] * weights[topic] / (shares @ weights)) / max(uses.sum(), 1)))
    return parts

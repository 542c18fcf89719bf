"""Sample with each document kept to the topics that it may use."""

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.special import digamma

from modeling.corpus import Corpus
from modeling.family import Start
from modeling.kernels.estimates import sampled
from modeling.kernels.gibbs import Sampler
from modeling.kernels.runtime import Spread
from modeling.kernels.schedule import Schedule
from modeling.progress import Progress
from modeling.result import TopicFit, Trace

FIRST_ALPHA, LEAST_ALPHA = 1.0, 0.05
MOST_ROWS, STEPS = 5000, 2  # For learning α.
NEW_TEXT_MASS = 5  # Of the prior for a text without labels, which is shared out as the topics are in the corpus.


def restricted(
    corpus: Corpus, allowed: np.ndarray, seed: int, progress: Progress, sweeps: int | None, start: Start | None = None
) -> TopicFit:
    """`allowed` is (documents, topics) of bool. The result's prior is that for a text without labels."""

    def plan(spread: Spread) -> Schedule:
        return LabelSchedule(Sampler(corpus.counts, allowed.shape[1], seed, spread), progress, sweeps, allowed)

    if start:
        np.multiply(start.doc_topic, allowed, out=start.doc_topic)
    fit = sampled(corpus, plan, start)
    shares = fit.doc_topic
    shares *= allowed
    shares /= np.maximum(shares.sum(1, keepdims=True), 1e-30)
    usual = shares.sum(0, dtype=np.float64) + 0.01
    return replace(fit, prior=NEW_TEXT_MASS * usual / usual.sum())


class LabelSchedule(Schedule):
    def __init__(self, sampler: Sampler, progress: Progress, sweeps: int | None, allowed: np.ndarray) -> None:
        super().__init__(sampler, progress, sweeps)
        self._allowed = allowed
        self.alpha[:] = FIRST_ALPHA

    def run(self, start: Start | None = None) -> Trace:
        if not start:
            self.sampler.start_from(self._allowed.astype(np.float32), np.ones((self.sampler.topics, 1), np.float32))
        return super().run(start)

    def set_priors(self) -> None:
        self.sampler.set_priors(self._allowed * self.alpha.astype(np.float32), self.beta)

    def learn_alpha(self) -> None:
        """Minka's fixed point, where each document's prior has only the topics that it may use."""
        sampler = self.sampler
        rows = np.flatnonzero(sampler.tiles.lengths)
        rows = rows[:: -(-len(rows) // MOST_ROWS)]
        allowed, lengths = sparse.csr_array(self._allowed[rows]), sampler.tiles.lengths[rows]
        counts, topics = sampler.doc_counts[rows][self._allowed[rows]], allowed.indices
        for _ in range(STEPS):
            masses, rises = allowed @ self.alpha, digamma(counts + self.alpha[topics]) - digamma(self.alpha)[topics]
            gains = np.bincount(topics, rises, sampler.topics)
            losses = (digamma(lengths + masses) - digamma(masses)) @ allowed
            self.alpha = np.maximum(self.alpha * (gains + 1e-9) / (losses + 1e-9), LEAST_ALPHA)

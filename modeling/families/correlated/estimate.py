"""Expectation-maximisation for the topics, and for the normal distribution of the log shares."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from modeling.corpus import Corpus
from modeling.families.correlated import laplace
from modeling.families.correlated.layout import places
from modeling.kernels.climb import Climb
from modeling.kernels.fold_in import word_weights
from modeling.kernels.products import table
from modeling.kernels.runtime import Spread, cores, csr_arrays, even_edges, in_ranges
from modeling.machine import threads
from modeling.parts.correlations import Correlations
from modeling.progress import Progress
from modeling.result import TopicFit

TOPIC_ROUNDS = 10  # After more, the topics of real texts fit their own documents better and new ones worse.
FEWEST_ROUNDS, MOST_ROUNDS, TOLERANCE = 12, 60, 5e-4  # Nats per word, gained in a round.
STEPS, FINAL_STEPS, NEW_STEPS, SETTLED = 3, 20, 500, 1e-3  # For a document's mode.
DOCUMENTS_PER_TASK = 256
# A posterior covariance costs the cube of the topics, so their mean is taken over a sample of the documents.
FEWEST_SAMPLED, MOST_SAMPLED, SAMPLING_WORK, SAMPLING_TASKS = 200, 2000, 1e9, 8


class Estimate:
    def __init__(
        self, corpus: Corpus, weights: np.ndarray, word_counts: np.ndarray, beta: float, spread: Spread
    ) -> None:
        """Start from shares in proportion to `weights`, whose memory it takes over, and these counts of words."""
        self._corpus, self._beta, self._spread, self._topics = corpus, np.float32(beta), spread, weights.shape[1]
        self._modelled, self._lengths = corpus.lengths > 0, corpus.lengths.astype(np.float32)
        rows = np.flatnonzero(self._modelled)
        most = int(np.clip(SAMPLING_WORK / self._topics**3, FEWEST_SAMPLED, MOST_SAMPLED))
        self._sample = np.sort(np.random.default_rng(0).permutation(rows)[:most])
        self._word_edges = even_edges(corpus.frequencies, threads())
        self.modes = np.log(weights, out=weights)
        self.modes -= self.modes.mean(1, keepdims=True)
        self.modes[~self._modelled] = 0  # So they add nothing to any sum.
        self._set_topics(table(len(word_counts), self._topics, word_counts))
        self._learn_prior(np.eye(self._topics))

    def run(self, progress: Progress) -> TopicFit:
        counts, tokens = self._corpus.counts, self._corpus.lengths.sum()
        climb = Climb(progress, TOLERANCE, None, MOST_ROUNDS, FEWEST_ROUNDS)
        for done in climb:
            density = _improve(counts, self.word_topic, self.prior, self.modes, STEPS, self._spread)
            uncertainty, log_volume = self._uncertainty()
            log_volume -= np.linalg.slogdet(self.prior.covariance + 1 / self._topics)[1]
            climb.record((density + self._modelled.sum() * log_volume / 2) / tokens)
            self._learn_prior(uncertainty)
            if done < TOPIC_ROUNDS:
                self._learn_topics()
        _improve(counts, self.word_topic, self.prior, self.modes, FINAL_STEPS, self._spread)
        return TopicFit(
            self._corpus,
            np.ascontiguousarray(self.word_topic[:, : self._topics].T),
            _as_shares(self.modes, self._modelled),
            climb.trace("Approximate log likelihood per word"),
            correlations=replace(self.prior, places=places(self.prior.matrix)),
        )

    def _uncertainty(self) -> tuple[np.ndarray, float]:
        """The mean of the documents' posterior covariances, and of their log determinants."""
        precision, parts = _precision(self.prior), np.array_split(self._sample, SAMPLING_TASKS)
        sums, logs = np.zeros((len(parts), *precision.shape)), np.zeros(len(parts))

        def task(part: int) -> None:
            logs[part] = laplace.add_covariances(parts[part], self._lengths, self.modes, precision, sums[part])

        self._spread(task, len(parts))
        return sums.sum(0)[:, : self._topics] / len(self._sample), logs.sum() / len(self._sample)

    def _learn_prior(self, uncertainty: np.ndarray) -> None:
        """Σ is drawn towards no correlation, as if by one more document for each topic."""
        documents, topics = self._modelled.sum(), self._topics
        mean, scatter = self.modes.sum(0, dtype=np.float64) / documents, np.zeros((topics, topics))
        for first in range(0, len(self.modes), DOCUMENTS_PER_TASK):
            modes = self.modes[first : first + DOCUMENTS_PER_TASK].astype(np.float64)
            scatter += modes.T @ modes
        seen = _centred(scatter / documents - np.outer(mean, mean) + uncertainty)
        covariance = (documents * seen + topics * _centred(np.diag(seen.diagonal()))) / (documents + topics)
        self.prior = Correlations(mean, (covariance + covariance.T) / 2)

    def _learn_topics(self) -> None:
        sums, edges = table(*self.word_topic.shape), self._word_edges
        documents = self._lengths, _precision(self.prior), self.modes
        given = *csr_arrays(self._corpus.counts), self.word_topic, self._one_token, *documents, sums
        self._spread(lambda part: laplace.count_words(*edges[part : part + 2], *given), len(edges) - 1)
        self._set_topics(sums)

    def _set_topics(self, word_counts: np.ndarray) -> None:
        used = word_counts[:, : self._topics]
        used += self._beta
        self._one_token = table(1, self._topics, 1 / used.sum(0, dtype=np.float64))
        self.word_topic = np.multiply(word_counts, self._one_token, out=word_counts)


def shares_of(counts: sparse.csr_array, topic_word: np.ndarray, prior: Correlations) -> np.ndarray:
    """Each new document's shares at the mode of its posterior."""
    word_topic, counts = word_weights(topic_word, counts)
    modes = np.tile(prior.mean.astype(np.float32), (counts.shape[0], 1))
    with cores() as spread:
        _improve(counts, word_topic, prior, modes, NEW_STEPS, spread)
    return _as_shares(modes, counts.sum(1) > 0)


def _improve(
    counts: sparse.csr_array, word_topic: np.ndarray, prior: Correlations, modes: np.ndarray, steps: int, spread: Spread
) -> float:
    given = *csr_arrays(counts), word_topic, prior.mean.astype(np.float32), _precision(prior), steps, SETTLED, modes
    return sum(in_ranges(spread, laplace.find_modes, len(modes), DOCUMENTS_PER_TASK, *given))


def _centred(matrix: np.ndarray) -> np.ndarray:
    return matrix - matrix.mean(0) - matrix.mean(1, keepdims=True) + matrix.mean()


def _precision(prior: Correlations) -> np.ndarray:
    topics = len(prior.mean)
    level = 1 / topics  # Fills the one direction in which there is no variance.
    return table(topics, topics, np.linalg.inv(prior.covariance + level) - level)


def _as_shares(modes: np.ndarray, modelled: np.ndarray) -> np.ndarray:
    np.exp(modes, out=modes)
    modes /= modes.sum(1, keepdims=True)
    modes[~modelled] = 0
    return modes

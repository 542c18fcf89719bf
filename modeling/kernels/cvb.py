"""Collapsed variational inference of order zero, CVB0 (Asuncion et al. 2009).

Where the sampler draws one topic for a token, this keeps a whole distribution for each distinct word of a document.
"""

from functools import partial

import numpy as np
from scipy import sparse

from modeling.corpus import lengths_of
from modeling.family import Start
from modeling.kernels.climb import Climb
from modeling.kernels.lanes import LANES, add_to, larger, load, repeat, store, total
from modeling.kernels.priors import learn_doc_prior, learn_word_prior
from modeling.kernels.products import table
from modeling.kernels.runtime import Spread, kernel
from modeling.kernels.tiles import Tiles
from modeling.progress import Progress
from modeling.result import Trace

FIRST_ALPHA, MOST_ALPHA, FIRST_BETA, LEAST_BETA = 0.04, 0.5, 0.05, 0.01  # α is this part of a document's mean count.
UNLEARNED, PER_ROUND = 10, 5  # Sweeps before the priors are first learned, and between one time and the next.
TOLERANCE, MOST_SWEEPS = 1e-4, 1000  # Nats per word, gained in a sweep.


class Beliefs:
    """Every cell's distribution over topics, and the expected counts that follow from them."""

    def __init__(self, counts: sparse.csr_array, topics: int, seed: int, spread: Spread, start: Start | None) -> None:
        self.topics, self._spread, self._random = topics, spread, np.random.default_rng(seed)
        self._tiles = Tiles.of(counts.sign())
        self._lengths = lengths_of(counts)
        documents, words = self._tiles.documents.astype(np.int32), self._tiles.words.astype(np.int32)
        self._cells = documents, words, counts[documents, words].astype(np.float32)
        self._chances = table(len(words), topics)
        self._tables = tuple(table(size, topics) for size in counts.shape)
        self._counts = tuple(each[:, :topics] for each in self._tables)
        drawn = (self._random.standard_exponential(each.shape, np.float32) + 0.01 for each in self._counts)
        given = (start.doc_topic, start.topic_word.T) if start else drawn
        _deal(*self._cells, self._chances, *self._tables, *(table(len(each), topics, each) for each in given))
        self._totals = self._counts[1].sum(0, dtype=np.float64)
        mean_length = self._lengths.sum() / np.count_nonzero(self._lengths)
        self.alpha, self.beta = np.full(topics, min(FIRST_ALPHA * mean_length / topics, MOST_ALPHA)), FIRST_BETA

    def run(self, progress: Progress, sweeps: int | None = None) -> Trace:
        """Given `sweeps`, it makes exactly that many."""
        climb = Climb(progress, TOLERANCE, sweeps, MOST_SWEEPS, fewest=UNLEARNED + 4 * PER_ROUND, span=PER_ROUND)
        for done in climb:
            if done >= UNLEARNED and done % PER_ROUND == 0:
                self.learn()
            climb.record(self.sweep())
        return climb.trace("Log likelihood per word")

    def sweep(self) -> float:
        """Update every cell. Returns the mean log probability of a token, given the beliefs about all the others."""
        tiles, side, topics = self._tiles, self._tiles.side, self.topics
        alpha, beta, scale = (table(1, topics, each)[0] for each in (self.alpha, self.beta, 0))
        logs, weights, moved = np.zeros(side * side), table(side, topics), table(side, topics)
        tables = *self._cells, self._chances, *self._tables, alpha, beta, scale

        def visit(diagonal: int, column: int) -> None:
            tile = (column + diagonal) % side * side + column
            logs[tile] = _update(*tiles.starts[tile : tile + 2], *tables, weights[column], moved[column])

        for diagonal in range(side):
            scale[:topics], moved[:] = 1 / (np.maximum(self._totals, 0) + self.beta * len(self._counts[1])), 0
            self._spread(partial(visit, diagonal), side)
            self._totals += moved.sum(0)[:topics]
        masses = self._lengths * np.log(np.maximum(self._lengths - 1, 0) + self.alpha.sum())
        return float((logs.sum() - masses.sum()) / self._lengths.sum())

    def learn(self) -> None:
        """Learn the priors from the expected counts, each rounded up or down at random."""
        documents, words = (
            (each + self._random.random(each.shape, np.float32)).astype(np.int32) for each in self._counts
        )
        self.alpha = learn_doc_prior(documents, self._lengths, self.alpha)
        self.beta = max(learn_word_prior(words, np.maximum(self._totals, 0), self.beta), LEAST_BETA)

    def expected_counts(self) -> tuple[np.ndarray, np.ndarray]:
        """Of documents and of words. Rounding may have left some just below zero."""
        documents, words = (np.maximum(each, 0, out=each) for each in self._counts)
        return documents, words


@kernel
def _deal(
    documents: np.ndarray,
    words: np.ndarray,
    counts: np.ndarray,
    chances: np.ndarray,
    doc_counts: np.ndarray,
    word_counts: np.ndarray,
    doc_topic: np.ndarray,
    word_topic: np.ndarray,
) -> None:
    width = chances.shape[1]
    for cell in range(len(counts)):
        document, word, sums = documents[cell] * width, words[cell] * width, repeat(0)
        for at in range(0, width, LANES):
            sums = sums + load(doc_topic, document + at) * load(word_topic, word + at)
        scale = repeat(np.float32(1) / total(sums))
        for at in range(0, width, LANES):
            chance = load(doc_topic, document + at) * load(word_topic, word + at) * scale
            store(chances, cell * width + at, chance)
            add_to(doc_counts, document + at, chance * repeat(counts[cell]))
            add_to(word_counts, word + at, chance * repeat(counts[cell]))


@kernel
def _update(
    first: int,
    end: int,
    documents: np.ndarray,
    words: np.ndarray,
    counts: np.ndarray,
    chances: np.ndarray,
    doc_counts: np.ndarray,
    word_counts: np.ndarray,
    alpha: np.ndarray,
    beta: np.ndarray,
    topic_scale: np.ndarray,
    weights: np.ndarray,
    moved: np.ndarray,
) -> float:
    """Returns the sum of the tokens' log normalisers, and adds the change in the topics' sizes to `moved`."""
    width, log_total, nothing = len(alpha), 0.0, repeat(0)
    for cell in range(first, end):
        document, word, sums = documents[cell] * width, words[cell] * width, nothing
        for at in range(0, width, LANES):
            own = load(chances, cell * width + at)
            in_document = larger(load(doc_counts, document + at) - own, nothing) + load(alpha, at)
            of_word = larger(load(word_counts, word + at) - own, nothing) + load(beta, at)
            weight = in_document * of_word * load(topic_scale, at)
            store(weights, at, weight)
            sums = sums + weight
        mass = total(sums)
        log_total += counts[cell] * np.log(mass)
        scale, count = repeat(np.float32(1) / mass), repeat(counts[cell])
        for at in range(0, width, LANES):
            chance = load(weights, at) * scale
            change = (chance - load(chances, cell * width + at)) * count
            store(chances, cell * width + at, chance)
            add_to(doc_counts, document + at, change)
            add_to(word_counts, word + at, change)
            add_to(moved, at, change)
    return log_total

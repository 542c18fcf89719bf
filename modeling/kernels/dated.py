"""A Gibbs sampler for tokens whose topics' word weights depend on their document's period."""

import numpy as np

from modeling.kernels.gibbs import Sampler
from modeling.kernels.lanes import LANES, add_to, at_most, load, prefetch, repeat, running, store, total, uniform
from modeling.kernels.runtime import Spread, kernel, unsigned
from modeling.kernels.walks import Walks, table

AHEAD = 8  # Tokens: how early a word's row is fetched from memory.


class DatedSampler:
    """Every token's topic. Documents come in order of period, and none is empty."""

    def __init__(self, static: Sampler, periods: np.ndarray, random: np.random.Generator, spread: Spread) -> None:
        """Take over the tokens of a sampler that knows nothing of time."""
        self.lengths, self.doc_counts = static.tiles.lengths, np.empty(static.doc_counts.shape, np.int32)
        self.starts = np.r_[0, np.cumsum(self.lengths, dtype=np.int64)]
        self.words, self.assigned = np.empty(self.starts[-1], np.int32), np.empty(self.starts[-1], np.uint16)
        self.take(static)
        self.firsts = np.searchsorted(periods, np.arange(periods[-1] + 2))  # Each period's first document.
        self.held = np.zeros(len(periods), bool)  # These documents are sampled, but left out of the word counts.
        self.word_counts = table((periods[-1] + 1, *static.word_counts.shape))
        self._random, self._spread = random, spread
        self.sizes = np.diff(self.starts[self.firsts])  # Each period's tokens.

    def take(self, static: Sampler, first: int = 0) -> None:
        """Copy the state of a sampler whose documents are those from `first` on."""
        order = np.argsort(static.tiles.documents, kind="stable")
        tokens = slice(self.starts[first], self.starts[first] + len(order))
        self.words[tokens], self.assigned[tokens] = static.tiles.words[order], static.assigned[order]
        self.doc_counts[first : first + len(static.doc_counts)] = static.doc_counts

    def count(self) -> None:
        def task(period: int) -> None:
            first, end = self.firsts[period : period + 2]
            _count(first, end, self.starts, self.words, self.assigned, self.held, self.word_counts[period])

        self._spread(task, len(self.word_counts))

    def sweep(
        self,
        walks: Walks,
        prior: np.ndarray,
        sums: tuple[np.ndarray, np.ndarray] | None = None,
        only: np.ndarray | None = None,
    ) -> float:
        """Resample every token, after `walks.step(word_counts, kept=True)`, and count them again.

        `sums`, shaped like the two tables of counts, receive each token's whole distribution. `only` marks the periods
        to resample. Returns the mean log probability of a token, given the topics of all the others.
        """
        seeds, logs = self._random.integers(2**32, size=len(self.word_counts)).tolist(), np.zeros(len(self.word_counts))
        nothing = np.zeros((0, 0), np.float32)
        by_size = [period for period in np.argsort(self.sizes, kind="stable") if only is None or only[period]]

        def task(rank: int) -> None:
            period = by_size[rank]  # The largest is begun first.
            logs[period] = _resample(
                *self.firsts[period : period + 2],
                seeds[period],
                self.starts,
                self.words,
                self.assigned,
                self.held,
                self.doc_counts,
                prior.astype(np.float32),
                walks.weights[period],
                (1 / walks.norms[period]).astype(np.float32),
                self.word_counts[period],
                *((sums[0], sums[1][period]) if sums else (nothing, nothing)),
            )

        self._spread(task, len(by_size))
        self.count()
        return float(logs.sum() / len(self.words))

    def held_out_scores(self, walks: Walks, prior: np.ndarray) -> np.ndarray:
        """The log probability of each held document, with its present shares."""
        scores = np.zeros(len(self.held))

        def task(period: int) -> None:
            rows = self.firsts[period] + np.flatnonzero(self.held[self.firsts[period] : self.firsts[period + 1]])
            shares = self.doc_counts[rows] + prior
            shares /= shares.sum(1, keepdims=True) * walks.norms[period]
            _score(rows, self.starts, self.words, shares.astype(np.float32), walks.weights[period], scores)

        self._spread(task, len(self.word_counts))
        return scores[self.held]


@kernel
def _count(
    first: int,
    end: int,
    starts: np.ndarray,
    words: np.ndarray,
    assigned: np.ndarray,
    held: np.ndarray,
    counts: np.ndarray,
) -> None:
    counts[:] = 0
    for document in range(first, end):
        if not held[document]:
            for token in range(starts[document], starts[document + 1]):
                counts[unsigned(words[token]), assigned[token]] += 1


@kernel
def _resample(
    first: int,
    end: int,
    seed: int,
    starts: np.ndarray,
    words: np.ndarray,
    assigned: np.ndarray,
    held: np.ndarray,
    doc_counts: np.ndarray,
    prior: np.ndarray,
    weights: np.ndarray,
    scale: np.ndarray,
    kept: np.ndarray,
    doc_sums: np.ndarray,
    word_sums: np.ndarray,
) -> float:
    """Rows are not padded: a vector runs on into the next row, where the document's `mass` is zero."""
    topics = len(prior)
    width = -(-topics // LANES) * LANES
    mass, chances, gains = np.zeros(width, np.float32), np.zeros(width, np.float32), np.zeros(width, np.float32)
    sums, randoms = np.zeros(width, np.float32), np.zeros(LANES, np.float32)
    log_total, drawn = 0.0, 0
    for document in range(first, end):
        counts, product = doc_counts[document], 1.0
        for topic in range(topics):
            mass[topic] = (np.float32(counts[topic]) + prior[topic]) * scale[topic]
        for token in range(starts[document], starts[document + 1]):
            word, old = words[unsigned(token)], assigned[unsigned(token)]
            counts[old] -= 1
            without = (np.float32(counts[old]) + prior[old]) * scale[old]
            mass[old] = without if held[document] else without * kept[unsigned(word), old]
            whole, ahead = np.float32(0), words[unsigned(min(token + AHEAD, len(words) - 1))] * topics
            for at in range(0, width, LANES):
                prefetch(weights, ahead + at)
                prefetch(kept, ahead + at)
                lanes = load(mass, at) * load(weights, word * topics + at)
                store(chances, at, lanes)
                store(sums, at, running(lanes) + repeat(whole))
                whole += total(lanes)
            if drawn % LANES == 0:
                store(randoms, 0, uniform(seed + drawn))
                log_total += np.log(product)
                product = 1.0
            target, passed = repeat(whole * randoms[unsigned(drawn % LANES)]), repeat(0)
            for at in range(0, width, LANES):
                passed = passed + at_most(load(sums, at), target)
            chosen = unsigned(min(int(total(passed)), topics - 1))
            assigned[unsigned(token)], mass[old] = chosen, without
            counts[chosen] += 1
            mass[chosen] = (np.float32(counts[chosen]) + prior[chosen]) * scale[chosen]
            product *= float(whole)
            drawn += 1
            if len(word_sums):
                part, row = np.float32(1) / whole, word_sums[word]
                for at in range(0, width, LANES):
                    add_to(gains, at, load(chances, at) * repeat(part))
                for topic in range(topics):
                    row[topic] += chances[topic] * part
        length = starts[document + 1] - starts[document]
        log_total += np.log(product) - length * np.log(length - 1 + prior.sum())
        for topic in range(topics if len(word_sums) else 0):
            doc_sums[document, topic] += gains[topic]
            gains[topic] = 0
    return log_total


@kernel
def _score(
    rows: np.ndarray, starts: np.ndarray, words: np.ndarray, shares: np.ndarray, weights: np.ndarray, scores: np.ndarray
) -> None:
    for place, document in enumerate(rows):
        for token in range(starts[document], starts[document + 1]):
            chance = np.float32(0)
            for topic in range(shares.shape[1]):
                chance += shares[place, topic] * weights[unsigned(words[token]), topic]
            scores[document] += np.log(chance)

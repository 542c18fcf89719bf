"""The topics of online LDA, and the passes over the corpus that improve them. Nothing here is as long as the corpus."""

import mmap
import tempfile
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy import sparse

from modeling.analysis.ranking import top
from modeling.corpus import Corpus
from modeling.families.lda_online import OnlineOptions, sample_size
from modeling.families.lda_online.shuffling import Shuffle
from modeling.kernels.anchors import anchored_topics
from modeling.kernels.dirichlet import Posteriors, weigh_words
from modeling.kernels.expectation import Documents
from modeling.kernels.fold_in import mean_field_shares
from modeling.kernels.products import table, used_words
from modeling.kernels.runtime import Spread
from modeling.kernels.weighting import as_shares
from modeling.progress import Forming, Progress, stage
from modeling.result import TopicFit, Trace

DECAY = 0.7  # κ: update t takes the step (τ + t)^-κ.
DELAYED_PASSES, MOST_DELAY = 4, 32  # τ, in passes and in updates. Large first steps would lose a good start in noise.
ETA_MASS, LEAST_ETA, MOST_ETA = 3.0, 0.01, 0.3  # η is the first over the number of topics, and α is 1 over it.
STEPS, STEP_TOLERANCE = 20, 1e-2
FEWEST_UPDATES, MOST_PASSES = 80, 20
MOST_POINTS = 40  # Of the trace.
TOLERANCE = 0.02  # Nats per word, gained from the last third of the trace but one to the last.
SHOWN_TOPICS, SHOWN_WORDS = 30, 8


class Stream:
    def __init__(self, corpus: Corpus, options: OnlineOptions, spread: Spread, topic_word: np.ndarray | None) -> None:
        self._corpus, self._spread, self._random = corpus, spread, np.random.default_rng(options.seed)
        self._topics, self._tokens = options.topics, int(corpus.lengths.sum())
        self._batches = -(-len(corpus) // options.batch_size)
        self._passes = options.passes or min(-(-FEWEST_UPDATES // self._batches), MOST_PASSES)
        if topic_word is None:
            sample = corpus.counts[Shuffle(len(corpus), self._random).rows(0, sample_size(corpus))]
            topic_word = anchored_topics(sample, self._topics, options.seed, spread)
        self.alpha = np.full(self._topics, 1 / self._topics)
        self.eta = min(max(ETA_MASS / self._topics, LEAST_ETA), MOST_ETA)
        self.parameters = table(len(corpus.vocabulary), self._topics, topic_word.T)  # λ
        self.parameters *= self._tokens / self._topics
        self.parameters += self.eta
        self._totals = self.parameters.sum(0, dtype=np.float64)[: self._topics]

    def run(self, progress: Progress) -> TopicFit:
        learning = 0.98 * self._passes / (self._passes + 1)
        trace = self._learn(stage(progress, 0, learning))
        topic_word = as_shares(np.ascontiguousarray(self.parameters[:, : self._topics].T))
        del self.parameters
        doc_topic = self._shares(topic_word, stage(progress, learning, 1))
        # Put in order here, a batch at a time, or the whole table would be copied into memory to do it.
        order = np.argsort(-doc_topic.sum(0, dtype=np.float64), kind="stable")
        for first, end in self._spans():
            doc_topic[first:end] = doc_topic[first:end, order]
        return TopicFit(self._corpus, topic_word[order], doc_topic, trace, prior=self.alpha)

    def update(self, counts: sparse.csr_array, step: float) -> float:
        """Move λ this far towards what it would be were the whole corpus like these documents. Returns their bound."""
        used, counts = used_words(counts)
        weights, documents = table(len(used), self._topics), Documents(counts, self.alpha, self._spread)
        scales = weigh_words(self.parameters[used], self._totals, weights, self._spread)
        documents.expect(weights, self.alpha, STEPS, STEP_TOLERANCE)
        posteriors = Posteriors.of_rows(
            documents.parameters, np.flatnonzero(documents.lengths), self._topics, self._spread
        )
        bound = documents.expect(weights, self.alpha, 1) + posteriors.bound(self.alpha)
        found = documents.word_counts(weights, table(len(used), self._topics))
        found *= step * self._tokens / int(documents.lengths.sum())
        self.parameters *= 1 - step
        self.parameters += step * self.eta
        self.parameters[used] += found
        self._totals += (
            step * (self.eta * len(self.parameters) - self._totals) + found.sum(0, dtype=np.float64)[: self._topics]
        )
        return bound + float((counts.data * scales[counts.indices]).sum())

    def _learn(self, progress: Progress) -> Trace:
        updates, delay = self._passes * self._batches, min(DELAYED_PASSES * self._batches, MOST_DELAY)
        # A point of the trace covers whole passes where it can, and so the same documents as the next.
        points = min(self._passes if self._passes >= 6 else updates, MOST_POINTS)
        bounds, tokens, ends = np.zeros(points), np.zeros(points), np.zeros(points, int)
        for done, counts in enumerate(self._shuffled()):
            if counts.nnz:
                point = done * points // updates
                bounds[point] += self.update(counts, (delay + done) ** -DECAY)
                tokens[point], ends[point] = tokens[point] + counts.data.sum(), done + 1
            activity = f"Reading batch {done + 1:,} of {updates:,}"
            progress((done + 1) / updates, Forming(activity, self._top_words))
        values = bounds[tokens > 0] / tokens[tokens > 0]
        third = len(values) // 3
        settled = third > 0 and values[-third:].mean() - values[-2 * third : -third].mean() < TOLERANCE
        return Trace("Bound per word of the latest batches", ends[tokens > 0].tolist(), values.tolist(), bool(settled))

    def _shuffled(self) -> Iterator[sparse.csr_array]:
        for _ in range(self._passes):
            order = Shuffle(len(self._corpus), self._random)
            for span in self._spans():
                yield self._corpus.counts[order.rows(*span)]

    def _spans(self) -> Iterator[tuple[int, int]]:
        """Batches of one size, since a small last one would throw the topics off."""
        return pairwise(len(self._corpus) * batch // self._batches for batch in range(self._batches + 1))

    def _shares(self, topic_word: np.ndarray, progress: Progress) -> np.ndarray:
        """Every document's, in a temporary file that is mapped to memory."""
        with tempfile.TemporaryFile() as file:
            for first, end in self._spans():
                file.write(mean_field_shares(topic_word, self._corpus.counts[first:end], self.alpha).data)
                progress(end / len(self._corpus), "Finding each document’s shares")
            file.flush()
            return np.frombuffer(mmap.mmap(file.fileno(), 0), np.float32).reshape(-1, self._topics)

    def _top_words(self) -> list[list[str]]:
        columns, vocabulary = self.parameters.T[: min(self._topics, SHOWN_TOPICS)], self._corpus.vocabulary
        return [[vocabulary[word] for word in top(column, SHOWN_WORDS)] for column in columns]

"""Fit the dated documents, and build a result that holds all of them."""

from dataclasses import dataclass

import numpy as np

from modeling.corpus import Corpus
from modeling.families.dynamic import DynamicOptions
from modeling.families.dynamic.drifting import SWEEPS_PER_ROUND, Drifting
from modeling.families.dynamic.timeline import Timeline
from modeling.family import Start
from modeling.kernels.dated import DatedSampler
from modeling.kernels.fold_in import fold_in
from modeling.kernels.gibbs import Sampler
from modeling.kernels.runtime import Spread
from modeling.kernels.schedule import ROUNDS, Schedule
from modeling.kernels.walks import Walks
from modeling.parts.drift import Drift, WordsOverTime
from modeling.parts.influence import Influence
from modeling.periods import OUTSIDE
from modeling.progress import Progress, stage
from modeling.result import TopicFit, Trace

STATIC_PART = 0.35  # Of the time that a fit takes.


@dataclass(frozen=True, eq=False)
class Estimate:
    corpus: Corpus
    timeline: Timeline
    rows: np.ndarray  # The documents that are in a period and have words, in order of period.
    shares: np.ndarray  # (rows, topics)
    word_counts: np.ndarray  # (periods, words, topics), as expected under the posterior
    walks: Walks
    alpha: np.ndarray
    beta: float
    drift: Drift
    trace: Trace

    def result(self, influence: Influence | None = None) -> TopicFit:
        """This overwrites `word_counts`, to save memory, so it ends the estimate's use."""
        corpus, timeline = self.corpus, self.timeline
        use = self.word_counts.sum(1, dtype=np.float64) + 1e-9
        weights = self.word_counts.reshape(len(use), len(self.alpha), -1)
        topic_word = np.zeros(weights.shape[1:], np.float32)
        for period, part in enumerate(use / use.sum(0)):
            weights[period] = self.walks.weights[period].T / self.walks.norms[period][:, None]
            topic_word += weights[period] * part[:, None].astype(np.float32)
        doc_topic = np.zeros((len(corpus), len(self.alpha)), np.float32)
        doc_topic[self.rows] = self.shares
        undated = np.flatnonzero(timeline.of_document == OUTSIDE)
        doc_topic[undated] = fold_in(topic_word, corpus.counts[undated], self.alpha)
        over_time = WordsOverTime(timeline.names, timeline.edges, timeline.of_document, weights)
        return TopicFit(
            corpus,
            topic_word,
            doc_topic,
            self.trace,
            self.alpha,
            words_over_time=over_time,
            drift=self.drift,
            influence=influence,
        )


def estimate(
    corpus: Corpus, options: DynamicOptions, progress: Progress, start: Start | None, spread: Spread
) -> Estimate:
    timeline, random = options.timeline(corpus), np.random.default_rng(options.seed)
    rows = np.flatnonzero((timeline.of_document != OUTSIDE) & (corpus.lengths > 0))
    rows = rows[np.argsort(timeline.of_document[rows], kind="stable")]

    def schedule(places: slice, report: Progress) -> Schedule:
        sweeps = ROUNDS if start else None  # A full run would drift back to the topics that an editor had merged.
        sampler = Sampler(corpus.counts[rows[places]], options.topics, options.seed, spread)
        return Schedule.of_lda(sampler, report, sweeps)

    static = schedule(slice(None), stage(progress, 0, STATIC_PART))
    first = static.run(start and Start(start.doc_topic[rows], start.topic_word))
    sampler = DatedSampler(static.sampler, timeline.of_document[rows], random, spread)
    alpha, beta = static.alpha, static.beta
    shares, word_counts = static.sampler.expected_counts()
    del static

    walks = Walks(timeline.gaps, len(corpus.vocabulary), options.topics, spread)
    run = Drifting(sampler, walks, alpha, beta, stage(progress, STATIC_PART, 1))
    if options.drift is None:
        run.choose_drift(corpus.sources[rows], random)
    else:
        run.drift = float(options.drift)
    if run.drift:
        del shares, word_counts  # Frees LDA's estimate.
        if run.renews_vocabulary and not start:
            run.try_growing(schedule)
        shares, word_counts = run.run()
    else:
        shares, word_counts = shares.astype(np.float32), run.stay(word_counts)
    shares += run.alpha.astype(np.float32)
    shares /= shares.sum(1, keepdims=True)

    steps = [first.steps[-1] + SWEEPS_PER_ROUND * (done + 1) for done in range(len(run.values))]
    trace = Trace(
        first.measure, first.steps + steps, first.values + run.values, run.converged if run.drift else first.converged
    )
    drift = Drift(run.drift, options.drift is None, timeline.unit, int(np.count_nonzero(corpus.lengths)) - len(rows))
    return Estimate(corpus, timeline, rows, shares, word_counts, walks, run.alpha, beta, drift, trace)

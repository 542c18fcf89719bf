"""Probabilistic latent semantic analysis, by EM. docs/models/methods.md describes the method."""

import numpy as np
from scipy import sparse

from modeling.corpus import Corpus
from modeling.family import Aim, Family, Start
from modeling.iterated import MOST_ITERATIONS, IteratedOptions, briefly, memory
from modeling.progress import Progress
from modeling.result import TopicFit

TOLERANCE = 2e-4  # Nats per word, gained in an iteration.
TRACE = 1e-9  # Added to every expected count, or some would sink to numbers that are slow to work with.


def fit(corpus: Corpus, options: IteratedOptions, progress: Progress, start: Start | None = None) -> TopicFit:
    progress(0, "Preparing the model")
    from modeling.kernels.anchors import anchored_start  # Here, so that listing the families does not load numba.
    from modeling.kernels.climb import Climb
    from modeling.kernels.expectation import Documents
    from modeling.kernels.products import table
    from modeling.kernels.runtime import cores

    topics, words, tokens = options.topics, len(corpus.vocabulary), corpus.lengths.sum()
    climb, prior = Climb(progress, TOLERANCE, options.iterations, MOST_ITERATIONS), np.full(topics, TRACE)
    with cores() as spread:
        start = start or anchored_start(corpus.counts, topics, options.seed, spread)
        documents = Documents(corpus.counts, prior, spread, start.doc_topic)
        weights, counts = table(words, topics, start.topic_word.T), table(words, topics)
        del start
        floor = table(1, topics, TRACE)
        for _ in climb:
            climb.record(documents.expect(weights, prior, 1, mean_field=False) / tokens)
            documents.word_counts(weights, counts)
            counts += floor
            np.divide(counts, np.maximum(counts.sum(0, dtype=np.float64), TRACE).astype(np.float32), out=weights)
    del counts
    topic_word = np.ascontiguousarray(weights[:, :topics].T)
    return TopicFit(corpus, topic_word, documents.shares(), climb.trace("Log likelihood per word"))


def infer(result: TopicFit, counts: sparse.csr_array) -> np.ndarray:
    from modeling.kernels.fold_in import fold_in

    return fold_in(result.topic_word, counts, np.full(len(result.topic_word), TRACE))


FAMILY = Family(
    key="plsa",
    title="pLSA",
    use="LDA’s forerunner, which has no priors and so follows its own texts more closely than new ones. A baseline.",
    paper="Hofmann (1999), Probabilistic latent semantic indexing",
    method="The likelihood was maximised by EM, without tempering, from anchor words (Arora et al. 2013).",
    steady=True,
    aim=Aim.METHODS,
    options=IteratedOptions,
    memory=memory,
    fit=fit,
    infer=infer,
    resume=briefly(fit),
)

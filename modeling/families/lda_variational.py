"""Latent Dirichlet allocation, by mean-field variational EM. docs/models/methods.md describes the method."""

import numpy as np
from scipy import sparse

from modeling.corpus import Corpus
from modeling.family import Aim, Family, Start
from modeling.iterated import MOST_ITERATIONS, IteratedOptions, briefly, memory
from modeling.progress import Progress
from modeling.result import TopicFit

TOLERANCE = 2e-4  # Nats per word, gained in an iteration.
STEPS, STEP_TOLERANCE = 3, 1e-2  # Each document goes on from where the last iteration left it.
# The first priors are these parts of the mean count in a cell of their table. Beginning high finds a better bound.
FIRST_ALPHA, FIRST_ETA, LEAST_FIRST, MOST_FIRST = 0.1, 0.2, 0.02, 0.3


def fit(corpus: Corpus, options: IteratedOptions, progress: Progress, start: Start | None = None) -> TopicFit:
    progress(0, "Preparing the model")
    from modeling.kernels.anchors import anchored_start  # Here, so that listing the families does not load numba.
    from modeling.kernels.climb import Climb
    from modeling.kernels.dirichlet import Posteriors, weigh_words
    from modeling.kernels.expectation import Documents
    from modeling.kernels.products import table
    from modeling.kernels.runtime import cores
    from modeling.kernels.weighting import as_shares

    counts, topics, words = corpus.counts, options.topics, len(corpus.vocabulary)
    frequencies, rows = corpus.frequencies, np.flatnonzero(corpus.lengths)
    tokens = int(frequencies.sum())
    alpha = np.full(topics, np.clip(FIRST_ALPHA * tokens / len(rows) / topics, LEAST_FIRST, MOST_FIRST))
    eta = np.full(1, np.clip(FIRST_ETA * tokens / words / topics, LEAST_FIRST, MOST_FIRST))
    climb = Climb(progress, TOLERANCE, options.iterations, MOST_ITERATIONS)
    with cores() as spread:
        start = start or anchored_start(counts, topics, options.seed, spread)
        documents, weights = Documents(counts, alpha, spread, start.doc_topic), table(words, topics, start.topic_word.T)
        del start
        parameters = table(words, topics)  # λ
        documents.expect(weights, alpha, 1, mean_field=False)
        for _ in climb:
            documents.word_counts(weights, parameters)
            parameters += np.float32(eta[0])
            totals = parameters.sum(0, dtype=np.float64)[:topics]
            of_documents = Posteriors.of_rows(documents.parameters, rows, topics, spread)
            of_topics = Posteriors.of_columns(parameters, totals, spread)
            alpha, eta = of_documents.better(alpha), of_topics.better(eta)
            scales = (frequencies * weigh_words(parameters, totals, weights, spread)).sum()
            of_words = documents.expect(weights, alpha, STEPS, STEP_TOLERANCE) + scales
            climb.record((of_words + of_documents.bound(alpha) + of_topics.bound(eta)) / tokens)
    del weights
    topic_word = as_shares(np.ascontiguousarray(parameters[:, :topics].T))
    return TopicFit(corpus, topic_word, documents.shares(), climb.trace("Variational bound per word"), prior=alpha)


def infer(result: TopicFit, counts: sparse.csr_array) -> np.ndarray:
    from modeling.kernels.fold_in import mean_field_shares

    assert result.prior is not None
    return mean_field_shares(result.topic_word, counts, result.prior)


FAMILY = Family(
    key="lda-variational",
    title="LDA, variational",
    use="The same model as LDA, fitted as in its first paper. Choose it to compare with work that did the same.",
    paper="Blei, Ng and Jordan (2003), Latent Dirichlet allocation",
    method=(
        "Inference was by mean-field variational EM from anchor words (Arora et al. 2013), "
        "with the priors learned from the data."
    ),
    steady=True,
    aim=Aim.METHODS,
    options=IteratedOptions,
    memory=memory,
    fit=fit,
    infer=infer,
    resume=briefly(fit),
)

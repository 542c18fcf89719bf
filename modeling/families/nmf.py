"""Non-negative matrix factorisation of tf-idf weights. docs/models/methods.md describes the method."""

import numpy as np
from scipy import sparse

from modeling.corpus import Corpus
from modeling.family import Aim, Family, Start
from modeling.iterated import MOST_ITERATIONS, IteratedOptions, briefly, memory
from modeling.machine import plain_blas
from modeling.progress import Progress
from modeling.result import TopicFit

TOLERANCE = 5e-6  # Of the weighted counts' sum of squares, explained in an iteration.
REACH = 1.6  # Overshooting each step by this much takes about half the iterations.
SWEEPS, NEW_SWEEPS = 5, 50  # Over a document's coefficients: before and after the iterations, and for a new one.
FLOOR = 1e-12  # So that every word has a logarithm in every topic.


def fit(corpus: Corpus, options: IteratedOptions, progress: Progress, start: Start | None = None) -> TopicFit:
    progress(0, "Preparing the model")
    from modeling.kernels.anchors import anchored_topics  # Here, so that listing the families does not load numba.
    from modeling.kernels.climb import Climb
    from modeling.kernels.nonnegative import descend
    from modeling.kernels.products import table
    from modeling.kernels.runtime import cores
    from modeling.kernels.weighting import as_shares, rarity_of, weighted

    topics, rarity, modelled = options.topics, rarity_of(corpus.counts), corpus.lengths > 0
    climb = Climb(progress, TOLERANCE, options.iterations, MOST_ITERATIONS)
    with cores() as spread, plain_blas():
        first = start.topic_word if start else anchored_topics(corpus.counts, topics, options.seed, spread)
        cells, by_word = weighted(corpus.counts, rarity, spread), table(len(rarity), topics, (first * rarity).T)
        del first
        by_document, of_documents, of_words = (table(size, topics) for size in (len(corpus), *cells.shape))
        word_gram = by_word.T @ by_word
        descend(by_document, cells.times(by_word, of_documents), word_gram, SWEEPS, spread)
        document_gram = by_document.T @ by_document
        for _ in climb:
            descend(by_word, cells.transposed_times(by_document, of_words), document_gram, 1, spread, REACH)
            word_gram = by_word.T @ by_word
            descend(by_document, cells.times(by_word, of_documents), word_gram, 1, spread, REACH)
            document_gram = by_document.T @ by_document
            shared = np.einsum("ij,ij->i", by_document, of_documents).sum(dtype=np.float64)
            climb.record((2 * shared - (word_gram * document_gram).sum(dtype=np.float64)) / modelled.sum())
        descend(by_document, of_documents, word_gram, SWEEPS, spread)
    del cells, of_documents, of_words
    topic_word = np.ascontiguousarray(by_word[:, :topics].T)
    topic_word /= rarity  # Back to counts, so that a weight is a part of the topic's words, as in every other family.
    doc_topic = as_shares(by_document[:, :topics] * topic_word.sum(1), modelled)
    topic_word = as_shares(topic_word)
    topic_word += FLOOR
    return TopicFit(corpus, topic_word, doc_topic, climb.trace("Part of the weighted counts explained"), rarity=rarity)


def infer(result: TopicFit, counts: sparse.csr_array) -> np.ndarray:
    from modeling.kernels.nonnegative import descend
    from modeling.kernels.products import table
    from modeling.kernels.runtime import cores
    from modeling.kernels.weighting import as_shares, weighted

    assert result.rarity is not None
    topics, words = result.topic_word.shape
    by_word = table(words, topics, (result.topic_word * result.rarity).T)
    by_document, targets = table(counts.shape[0], topics), table(counts.shape[0], topics)
    with cores() as spread:
        weighted(counts, result.rarity, spread).times(by_word, targets)
        descend(by_document, targets, by_word.T @ by_word, NEW_SWEEPS, spread)
    return as_shares(np.ascontiguousarray(by_document[:, :topics]), counts.sum(1) > 0)


FAMILY = Family(
    key="nmf",
    title="NMF",
    use="Finds groups of words by algebra, with no model of chance. Quick, and its topics are often narrow and clear.",
    paper="Lee and Seung (1999), Learning the parts of objects by non-negative matrix factorization",
    method=(
        "Counts were weighted by tf-idf, and the squared error was minimised by coordinate descent "
        "(Cichocki and Phan 2009) from anchor words (Arora et al. 2013). "
        "Topics and shares are the factors with the weighting undone, scaled to sum to 1."
    ),
    steady=True,
    aim=Aim.METHODS,
    options=IteratedOptions,
    memory=memory,
    fit=fit,
    infer=infer,
    resume=briefly(fit),
)

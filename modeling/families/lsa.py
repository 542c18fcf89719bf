"""Latent semantic analysis: the leading singular vectors of tf-idf weights. See docs/models/methods.md."""

import numpy as np
from scipy import sparse

from modeling.corpus import Corpus
from modeling.family import Aim, Family
from modeling.iterated import IteratedOptions, memory
from modeling.machine import plain_blas
from modeling.parts.poles import Poles
from modeling.progress import Progress
from modeling.result import TopicFit

TOLERANCE, MOST_ITERATIONS = 2e-4, 50  # Of the weighted counts' sum of squares, explained in an iteration.
FLOOR = 1e-12  # So that every word has a logarithm in every topic.


def fit(corpus: Corpus, options: IteratedOptions, progress: Progress) -> TopicFit:
    progress(0, "Preparing the model")
    from modeling.kernels.climb import Climb  # Here, so that listing the families does not load numba.
    from modeling.kernels.products import table
    from modeling.kernels.runtime import cores
    from modeling.kernels.spectrum import Subspace, width
    from modeling.kernels.weighting import rarity_of, weighted

    topics, rarity, modelled = options.topics, rarity_of(corpus.counts), corpus.lengths > 0
    climb = Climb(progress, TOLERANCE, options.iterations, MOST_ITERATIONS, span=1)
    with cores() as spread, plain_blas():
        cells = weighted(corpus.counts, rarity, spread)
        # The singular vectors of the shorter side are the cheaper to find, and give those of the other.
        of_words, between = len(rarity) <= len(corpus), table(max(cells.shape), width(topics))
        there, back = (cells.times, cells.transposed_times)[:: 1 if of_words else -1]

        def product(vectors: np.ndarray, images: np.ndarray) -> None:
            back(there(vectors, between), images)

        subspace = Subspace(product, min(cells.shape), topics, options.seed)
        for _ in climb:
            climb.record(subspace.step(shifted=True).sum() / modelled.sum())
        axes = table(min(cells.shape), topics, subspace.eigenvectors())
        del subspace
        axes = axes if of_words else cells.transposed_times(axes, table(len(rarity), topics))
        # An axis has no direction of its own. Its heavier end is called positive.
        signs = np.where(np.einsum("ij,ij->j", axes, np.abs(axes)) < 0, np.float32(-1), 1)
        axes *= signs / np.sqrt(np.einsum("ij,ij->j", axes, axes) + FLOOR)
        places = cells.times(axes, table(len(corpus), topics))[:, :topics]
    loadings, coordinates = np.ascontiguousarray(axes[:, :topics].T), np.ascontiguousarray(places.T)
    poles = Poles(np.square(coordinates).sum(1).astype(np.float64) / modelled.sum(), loadings, coordinates)
    topic_word, trace = _positive_end(loadings) + FLOOR, climb.trace("Part of the weighted counts explained")
    return TopicFit(corpus, topic_word, _positive_end(places, modelled), trace, poles=poles, rarity=rarity)


def infer(result: TopicFit, counts: sparse.csr_array) -> np.ndarray:
    from modeling.kernels.products import table, used_words
    from modeling.kernels.runtime import cores
    from modeling.kernels.weighting import weighted

    assert result.poles and result.rarity is not None
    topics, (used, counts) = len(result.topic_word), used_words(counts)
    by_word = table(len(used), topics, result.poles.loadings[:, used].T)
    with cores() as spread:
        places = weighted(counts, result.rarity[used], spread).times(by_word, table(counts.shape[0], topics))
    return _positive_end(places[:, :topics], counts.sum(1) > 0)


def _positive_end(places: np.ndarray, wanted: np.ndarray | bool = True) -> np.ndarray:
    """Squares, so that Hellinger distance, which takes their roots, compares the places by their cosine."""
    from modeling.kernels.weighting import as_shares

    positive = np.maximum(places, 0)
    return as_shares(np.square(positive, out=positive), wanted)


FAMILY = Family(
    key="lsa",
    title="LSA",
    use="Finds the main contrasts in wording. Each topic is an axis with two opposite ends, such as home and abroad.",
    paper="Deerwester, Dumais, Furnas, Landauer and Harshman (1990), Indexing by latent semantic analysis",
    method=(
        "Counts were weighted by tf-idf and decomposed by randomised subspace iteration (Halko et al. 2011). "
        "Each topic is the heavier end of one axis, and a document’s shares are the squares of its positive "
        "coordinates, scaled to sum to 1."
    ),
    steady=True,
    aim=Aim.METHODS,
    options=IteratedOptions,
    memory=memory,
    fit=fit,
    infer=infer,
    predicts=False,
)

"""A start from anchor words (Arora et al. 2013): words that each belong to one topic, and span all the others.

The matrix of how often two words share a document is never formed. Its rows are taken in its leading eigenvectors,
where the paper takes a random projection.
"""

import numpy as np
from scipy import sparse

from modeling.corpus import frequencies_of, lengths_of
from modeling.family import Start
from modeling.kernels.fold_in import fold_in
from modeling.kernels.lanes import padded
from modeling.kernels.nonnegative import descend
from modeling.kernels.products import Cells, table
from modeling.kernels.runtime import Spread
from modeling.kernels.spectrum import Subspace, width
from modeling.machine import plain_blas

STEPS, SWEEPS, SHARE_STEPS = 5, 30, 5
# A rare word's row is mostly noise, which would pass for a corner. So each is drawn towards the mean row, half way if
# the word is in this many documents. Barring such words outright would leave a small theme without an anchor.
DOUBT = 20
CANDIDATES = 5000  # The most widespread words, which may be anchors.
DAMPING = 0.25  # Words count by this power of their rarity, so that the commonest do not take every eigenvector.
BLUR = 0.1  # This much of each word is dealt to topics at random, which parts those that no anchor tells apart.
MOST_CELLS = 5_000_000  # A larger corpus shows its anchors in a sample of documents with this many.
UNSEEN = 0.01  # The count of a word that no document has.


def anchored_start(counts: sparse.csr_array, topics: int, seed: int, spread: Spread) -> Start:
    topic_word = anchored_topics(counts, topics, seed, spread)
    doc_topic = fold_in(topic_word, counts, np.full(topics, 1 / topics), SHARE_STEPS)
    doc_topic[~doc_topic.any(1)] = 1 / topics
    return Start(doc_topic, topic_word)


def anchored_topics(counts: sparse.csr_array, topics: int, seed: int, spread: Spread) -> np.ndarray:
    """(topics, words) of float32, all above zero."""
    random, frequencies = np.random.default_rng(seed), frequencies_of(counts) + UNSEEN
    if counts.nnz > MOST_CELLS:
        counts = counts[np.flatnonzero(random.random(counts.shape[0]) < MOST_CELLS / counts.nnz)]
    with plain_blas():
        mixes = _mixes(counts, topics, seed, spread)
    mixes /= mixes.sum(0) + 1e-20
    for weights in mixes:  # From p(topic | word) to p(word | topic), by Bayes's rule.
        weights[:] = (weights + (random.random(len(weights), np.float32) + 0.5) * (BLUR / topics)) * frequencies
        weights /= weights.sum()
    return mixes


def _mixes(counts: sparse.csr_array, topics: int, seed: int, spread: Spread) -> np.ndarray:
    """How much of each anchor's company best makes up each word's, (topics, words)."""
    rows = _company(counts, topics, seed, spread)
    holders = np.bincount(counts.indices, minlength=len(rows))
    mean = (holders / holders.sum()).astype(np.float32) @ rows
    rows -= mean
    rows *= (holders / (holders + DOUBT)).astype(np.float32)[:, None]
    rows += mean
    candidates = rows[np.argsort(-holders, kind="stable")[:CANDIDATES]]
    corners = table(padded(topics), topics)[:, :topics]
    corners[:topics] = candidates[farthest(candidates, topics)]
    mixes = table(len(rows), topics)
    descend(mixes, rows @ corners.T, corners @ corners.T, SWEEPS, spread)
    del rows
    return np.ascontiguousarray(mixes[:, :topics].T)


def farthest(points: np.ndarray, count: int) -> list[int]:
    """Each point in turn is the farthest from the span of those before it."""
    left, basis = np.einsum("ij,ij->i", points, points), np.zeros((count, points.shape[1]), np.float32)
    chosen = []
    for direction in basis:
        chosen.append(int(left.argmax()))
        rest = points[chosen[-1]] - (basis @ points[chosen[-1]]) @ basis
        direction[:] = rest / (np.linalg.norm(rest) + 1e-20)
        left -= (points @ direction) ** 2
    return chosen


def _company(counts: sparse.csr_array, dimensions: int, seed: int, spread: Spread) -> np.ndarray:
    """For each word, the distribution of the other tokens in its documents, (words, dimensions)."""
    cells, lengths = Cells(counts, spread), lengths_of(counts)
    per_pair = ((lengths > 1) / np.maximum(lengths - 1, 1)).astype(np.float32)
    totals = ((lengths > 1).astype(np.int32) @ counts + UNSEEN).astype(np.float32)
    scale = totals**-DAMPING
    with_itself = (cells.fill(per_pair).column_sums() * scale**2)[:, None]
    cells.fill(np.sqrt(per_pair), scale)
    by_document = table(len(lengths), width(dimensions))

    def product(vectors: np.ndarray, images: np.ndarray) -> None:
        cells.transposed_times(cells.times(vectors, by_document), images)
        images -= with_itself * vectors

    subspace = Subspace(product, len(totals), dimensions, seed)
    values = [subspace.step() for _ in range(STEPS)][-1]
    rows = subspace.eigenvectors()
    rows *= (values / max(values[0], 1e-20)).astype(np.float32)
    rows /= (scale * totals)[:, None]
    return rows

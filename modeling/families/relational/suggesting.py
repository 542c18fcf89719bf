"""From any topics to suggested links. The relational topics and their baseline are read in this same way.

The model's own link function multiplies shares, so its first suggestions are the same few texts that are wholly on
one topic. Square roots of shares, as in the Hellinger distance, favour texts with the same mix.
"""

import numpy as np
from scipy import sparse

from modeling.families.relational import graph
from modeling.machine import plain_blas
from modeling.parts.network import Network
from modeling.regression import Regression
from modeling.result import TopicFit
from modeling.whole_texts import WholeTexts

MOST_LINKS = 5000  # The regression tells this many links from as many random pairs.
OWN_PART = 0.3  # Each topic's affinity is a common one plus its own, which this small scale holds near zero.


def network(texts: WholeTexts, fit: TopicFit, weight: float, seed: int) -> Network:
    links, shares, worded = graph.adjacency(texts), texts.shares_in(fit), texts.lengths > 0
    strengths = graph.strengths(shares, links @ shares, links.nnz // 2)
    roots, degrees = np.sqrt(shares), np.diff(links.indptr)
    with plain_blas():
        affinities, fame = _regressed(roots, links, np.flatnonzero(worded), np.random.default_rng(seed))
    bonus = np.where(worded, fame * np.log1p(degrees), -np.inf).astype(np.float32)
    every = np.diff(graph.adjacency(texts, worded=False).indptr)
    return Network(texts.rows, every, weight, bonus, roots, affinities, strengths, _flows(shares, links))


def _regressed(
    roots: np.ndarray, links: sparse.csr_array, texts: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, float]:
    """The weight of each shared topic, and that of the logarithm of a text's number of other links."""
    linked = random.permutation(np.transpose(sparse.triu(links).nonzero()))[:MOST_LINKS]
    pairs = np.r_[linked, random.choice(texts, linked.shape)]
    is_link = np.arange(len(pairs)) < len(linked)
    shared = roots[pairs[:, 0]] * roots[pairs[:, 1]]
    fame = np.log1p(np.diff(links.indptr)[pairs] - is_link[:, None]).sum(1)
    overlap = shared.sum(1)
    features = np.c_[OWN_PART * shared, overlap - overlap.mean(), fame - fame.mean(), np.ones(len(pairs))]
    slopes = Regression.of(features, np.c_[is_link, ~is_link].astype(float)).slopes @ [1, -1]
    return (OWN_PART * slopes[:-3] + slopes[-3]).astype(np.float32), float(slopes[-2])


def _flows(shares: np.ndarray, links: sparse.csr_array) -> np.ndarray:
    topics, largest = shares.shape[1], shares.argmax(1)
    ends = [largest[each] for each in links.nonzero()]
    flows = np.bincount(ends[0] * topics + ends[1], minlength=topics**2).reshape(topics, topics)
    return flows - np.diag(flows.diagonal() // 2)

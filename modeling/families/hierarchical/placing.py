"""A document's shares along a path, and the paths of new documents."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from modeling.parts.tree import Tree

# Of the words that reach a level, a Beta(STOP, ONWARD) part stops there: GEM(m = 0.4, π = 10). The last takes the rest.
STOP, ONWARD = 4.0, 6.0
STEPS = 15


def level_shares(counts: np.ndarray) -> np.ndarray:
    """The posterior mean of the shares, given the words at each level; both (rows, depth)."""
    stop, onward = _posterior(counts)
    return _from_stick(stop / (stop + onward))


def drawn_shares(counts: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A draw from that posterior."""
    return _from_stick(random.beta(*_posterior(counts)))


def _posterior(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of the part that stops at each level but the last: a Beta distribution's parameters."""
    deeper = counts @ np.tri(counts.shape[1], counts.shape[1] - 1, -1)
    return STOP + counts[:, :-1], ONWARD + deeper


def _from_stick(stopping: np.ndarray) -> np.ndarray:
    shares = np.ones((len(stopping), stopping.shape[1] + 1))
    for level, part in enumerate(stopping.T):
        shares[:, level + 1] = shares[:, level] * (1 - part)
        shares[:, level] *= part
    return shares


def shares_of(counts: sparse.csr_array, topic_word: np.ndarray, tree: Tree) -> np.ndarray:
    """Fit each document's shares on every path by expectation-maximisation, and keep the likeliest path."""
    paths = np.array([tree.path_to(topic) for topic in range(len(topic_word)) if not tree.children[topic]])
    found = np.zeros((counts.shape[0], len(topic_word)), np.float32)
    for row, (first, end) in enumerate(pairwise(counts.indptr)):
        if not (repeats := counts.data[first:end]).any():
            continue
        weights = topic_word[:, counts.indices[first:end]].astype(np.float64)[paths]  # (paths, depth, words)
        shares = level_shares(np.zeros(paths.shape))
        for _ in range(STEPS):
            chances = np.einsum("pl,plw->pw", shares, weights)
            shares = level_shares(shares * np.einsum("plw,pw->pl", weights, repeats / chances))
        best = (np.log(chances) @ repeats + np.log(tree.sizes[paths[:, -1]])).argmax()
        found[row, paths[best]] = shares[best]
    return found

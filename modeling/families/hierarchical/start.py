"""A first tree, built from the leaves up. From a random one, the sampler seldom finds what belongs together."""

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import cut_tree, linkage

from modeling.kernels.gibbs import Sampler
from modeling.kernels.runtime import Spread
from modeling.progress import Progress

SWEEPS, TOPICS_IN_A_DOCUMENT, BETA = 40, 2, 0.05
NARROWEST, WIDEST = 0.5, 1.5  # A level's nodes, against those of a tree that branches alike at every level.
CLEAR_GAP = 1.12  # The ratio of one join's height to that of the join before it.


def clusters(counts: sparse.csr_array, number: int, seed: int, progress: Progress, spread: Spread) -> np.ndarray:
    """Each document's leading topic in a short run of LDA, with the large and general topics discounted."""
    sampler = Sampler(counts, number, seed, spread)
    sampler.set_priors(np.full(number, TOPICS_IN_A_DOCUMENT / number), BETA)
    for done in range(SWEEPS):
        sampler.sweep()
        progress((done + 1) / SWEEPS, "Clustering the documents")
    scale = (1 / np.sqrt(sampler.totals + 1)).astype(np.float32)
    parts = np.array_split(sampler.doc_counts, 1 + len(sampler.doc_counts) // 1024)
    return np.concatenate([(part * scale).argmax(1) for part in parts])


def ancestors(likeness: np.ndarray, depth: int, most: int) -> np.ndarray:
    """Group leaves by Ward's method. Row i numbers the node above leaf i at each level, and ends with i.

    Among the cuts of a fitting size, each level is the one at the clearest gap or, if none is clear, the widest. The
    levels between the root and the leaves get at most `most` nodes each.
    """
    leaves = len(likeness)
    if leaves == 1:
        return np.zeros((1, depth), np.int64)
    centred = likeness - likeness.mean(0) - likeness.mean(1, keepdims=True) + likeness.mean()
    lengths = np.sqrt(np.maximum(centred.diagonal(), 1e-12))
    distances = np.sqrt(np.maximum(1 - centred / np.outer(lengths, lengths), 1e-12))
    joins = linkage(distances[np.triu_indices(leaves, 1)], "ward")
    heights, sizes = joins[::-1, 2], [leaves]
    for level in range(depth - 2, 0, -1):
        even = leaves ** (level / (depth - 1))
        fitting = range(min(int(WIDEST * even) + 1, sizes[0] - 1, most), max(level, int(NARROWEST * even) - 1), -1)
        gaps = {size: max(heights[size - 2] / heights[size - 1], CLEAR_GAP) for size in fitting}
        sizes.insert(0, max(gaps, key=gaps.__getitem__, default=min(sizes[0], most)))
    cuts = [cut_tree(joins, size)[:, 0] for size in sizes[:-1]]
    return np.column_stack([np.zeros(leaves, np.int64), *cuts, np.arange(leaves)])

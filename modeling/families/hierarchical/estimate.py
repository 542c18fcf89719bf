"""Sample a tree of two levels, group its leaves into the whole tree, sample that, learn η, and average."""

import numpy as np
from scipy import sparse

from modeling.corpus import Corpus
from modeling.families.hierarchical import start
from modeling.families.hierarchical.placing import ONWARD, STOP, level_shares
from modeling.families.hierarchical.sampler import TreeSampler
from modeling.kernels.estimates import normalised
from modeling.kernels.pooling import likeness
from modeling.kernels.runtime import Spread, cores
from modeling.machine import plain_blas
from modeling.parts.tree import ROOT, Tree
from modeling.progress import Progress, stage
from modeling.result import TopicFit, Trace

SWEEPS = 4  # In a round, after which nodes are merged and pruned.
FLAT_ROUNDS, FEWEST_ROUNDS, MOST_ROUNDS, USUAL_ROUNDS = 4, 5, 25, 8
SETTLING_SWEEPS, AVERAGED_SWEEPS = 5, 8  # Of the levels alone: for each level after a change, and at the end.
TOLERANCE = 0.002  # Nats per word, gained in a round.
# While the tree grows. The likeliest η is far lower, but a leaf would then learn the quirks of unrelated documents.
ROOT_ETA, ETA = 1.0, 0.5
FIRST_LEAVES = 0.7  # Of the most topics. The rest is room for inner nodes and for births.
FIRST_DOCUMENTS = 8  # In the average first leaf, at least.
SPARE = 2  # The room for births at an inner level.


def estimate(corpus: Corpus, depth: int, most: int, seed: int, progress: Progress) -> TopicFit:
    with cores() as spread, plain_blas():
        sampler = _flat(corpus, depth, most, seed, stage(progress, 0, 0.4), spread)
        sampler = _deepened(corpus.counts, sampler, depth, most)
        trace = _grow(sampler, stage(progress, 0.4, 0.9))
        sampler.learn()
        _settle(sampler)
        return _averaged(corpus, sampler, trace, stage(progress, 0.9, 1))


def _flat(corpus: Corpus, depth: int, most: int, seed: int, progress: Progress, spread: Spread) -> TreeSampler:
    """A root and its leaves."""
    random, documents = np.random.default_rng([seed, 1]), int(np.count_nonzero(corpus.lengths))
    leaves = max(2, min(int(FIRST_LEAVES * most), most - depth, documents // FIRST_DOCUMENTS))
    first = start.clusters(corpus.counts, leaves, seed, stage(progress, 0, 0.5), spread)
    levels = (random.random(corpus.lengths.sum(), np.float32) > STOP / (STOP + ONWARD)).view(np.uint8)
    sampler = TreeSampler(corpus.counts, np.c_[0 * first, first], [1, leaves], levels, [ROOT_ETA, ETA], random, spread)
    _settle(sampler)
    for done in range(FLAT_ROUNDS):
        _round(sampler)
        progress(0.5 + 0.5 * (done + 1) / FLAT_ROUNDS, "Finding the leaves")
    return sampler


def _grow(sampler: TreeSampler, progress: Progress) -> Trace:
    _settle(sampler)
    values: list[float] = []
    converged = False
    while not converged and len(values) < MOST_ROUNDS:
        values.append(_round(sampler))
        converged = len(values) >= FEWEST_ROUNDS and (values[-1] - values[-3]) / 2 < TOLERANCE
        progress(1 - (1 - 2 / USUAL_ROUNDS) ** len(values), "Growing the tree")
    steps = [SWEEPS * (FLAT_ROUNDS + done + 1) for done in range(len(values))]
    return Trace("Log likelihood per word", steps, values, converged)


def _settle(sampler: TreeSampler) -> None:
    for _ in range(SETTLING_SWEEPS * sampler.depth):
        sampler.draw_levels()


def _round(sampler: TreeSampler) -> float:
    logs = []
    for _ in range(SWEEPS):
        sampler.draw_paths()
        logs.append(sampler.draw_levels())
    sampler.merge()
    sampler.prune()
    return float(np.mean(logs))


def _deepened(counts: sparse.csr_array, flat: TreeSampler, depth: int, most: int) -> TreeSampler:
    """The leaves keep their documents and the root its tokens. The other tokens are dealt among the levels."""
    state, leaves = flat.state, flat.nodes(1)
    alike = likeness(state.word_counts)[np.ix_(leaves, leaves)]
    inner = (most - 1 - len(leaves)) // max(depth - 2, 1)  # The room that each inner level can have.
    above = start.ancestors(alike, depth, inner)
    room = [1, *np.minimum(above.max(0)[1:-1] + 1 + SPARE, inner).tolist()]
    branches = above[np.searchsorted(leaves, state.paths[:, 1]).clip(max=len(leaves) - 1)]
    levels = state.levels * flat.random.integers(1, depth, len(state.levels), np.uint8)
    eta = [ROOT_ETA, *[ETA] * (depth - 1)]
    return TreeSampler(counts, branches, [*room, most - sum(room)], levels, eta, flat.random, flat.spread)


def _averaged(corpus: Corpus, sampler: TreeSampler, trace: Trace, progress: Progress) -> TopicFit:
    state, rows = sampler.state, sampler.rows
    doc_sums, word_sums = np.zeros(state.paths.shape, np.float32), np.zeros(state.word_counts.shape, np.float32)
    for done in range(AVERAGED_SWEEPS):
        sampler.draw_levels((doc_sums, word_sums))
        progress((done + 1) / AVERAGED_SWEEPS, "Settling topics")
    nodes = np.flatnonzero(state.sizes)
    levels = np.searchsorted(state.edges, nodes, "right") - 1
    word_sums = word_sums[:, nodes]
    topic_word = normalised(word_sums.T, AVERAGED_SWEEPS * state.eta[levels, None])
    del word_sums
    doc_topic = np.zeros((len(corpus), len(nodes)), np.float32)
    doc_topic[rows[:, None], np.searchsorted(nodes, state.paths[rows])] = level_shares(doc_sums[rows] / AVERAGED_SWEEPS)
    tree = Tree(nodes, np.where(levels, state.parents[nodes], ROOT), state.sizes[nodes])
    return TopicFit(corpus, topic_word, doc_topic, trace, tree=tree)

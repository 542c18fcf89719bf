from itertools import product

import numpy as np
import pytest
from scipy import sparse
from scipy.special import betaln, gammaln

import modeling
from modeling import families
from modeling.families.hierarchical import paths as path_draws
from modeling.families.hierarchical.placing import ONWARD, STOP
from modeling.families.hierarchical.sampler import TreeSampler
from modeling.families.hierarchical.state import count, count_all
from modeling.parts.tree import ROOT
from tests.nested import nest
from tests.planted import draw_counts, hellinger, match, plant


@pytest.mark.parametrize("shape", [4, [3, 3, 3], [2, 4, 3, 2, 5], [[2, 2], [2, 3]]], ids=str)
def test_a_planted_tree_is_recovered_with_every_path(shape):
    planted = nest(shape, documents=900)
    fit = modeling.fit(planted.corpus, "hierarchical", depth=planted.paths.shape[1])
    assert len(fit.topic_word) == len(planted.parents)
    order, distances = match(planted.topic_word, fit.topic_word)
    assert distances.max() < 0.35
    assert [fit.tree.parents[topic] for topic in order] == [ROOT, *order[planted.parents[1:]]]
    paths = np.array([fit.tree.path_of(shares) for shares in fit.doc_topic])
    assert (paths == order[planted.paths]).all(1).mean() > 0.97
    assert hellinger(planted.doc_topic, fit.doc_topic[:, order]).mean() < 0.12

    counts = draw_counts(np.random.default_rng(5), planted.doc_topic[:100], planted.topic_word, 80)
    paths = np.array([fit.tree.path_of(shares) for shares in families.infer(fit, counts)])
    assert (paths == order[planted.paths[:100]]).all(1).mean() > 0.95


@pytest.mark.parametrize(("depth", "most", "seed"), [(2, 10, 0), (3, 10, 1), (5, 10, 2), (4, 17, 3), (5, 40, 4)])
def test_any_corpus_gives_a_whole_tree_within_the_limit(depth, most, seed):
    corpus = plant(300, 30, 300, length=30, alpha=0.02, empty=[7], seed=seed).corpus
    fit = modeling.fit(corpus, "hierarchical", depth=depth, most_topics=most, seed=seed)
    tree = fit.tree
    assert len(fit.topic_word) <= most and len(tree.children[ROOT]) == 1
    assert tree.path_of(fit.doc_topic[7]) == []
    for shares in fit.doc_topic[fit.modelled]:
        assert sorted(tree.path_of(shares)) == np.flatnonzero(shares).tolist() and np.count_nonzero(shares) == depth
    assert np.array_equal(tree.sizes, np.count_nonzero(fit.doc_topic, axis=0)) and tree.sizes.min() >= 3


def test_the_tree_does_not_depend_on_the_number_of_cores(monkeypatch):
    corpus, fits = nest([2, 2], documents=200, length=400).corpus, []
    for cores in "13":
        monkeypatch.setenv("TOPICARIUM_THREADS", cores)
        fits.append(modeling.fit(corpus, "hierarchical", most_topics=20))
    assert np.array_equal(fits[0].topic_word, fits[1].topic_word) and fits[0].trace == fits[1].trace


def log_joint(counts, paths, levels, eta):
    """Of the words, their levels and the paths, with γ = 1, written out from the model."""
    cells = counts.tocoo()
    documents, words = np.repeat(cells.row, cells.data), np.repeat(cells.col, cells.data)
    depth, size, total = paths.shape[1], counts.shape[1], 0.0
    for level in range(depth):
        for node in np.unique(paths[:, level]):
            through = paths[:, level] == node
            used = np.bincount(words[through[documents] & (levels == level)], minlength=size)
            total += (gammaln(used + eta[level]) - gammaln(eta[level])).sum()
            total += gammaln(size * eta[level]) - gammaln(used.sum() + size * eta[level])
            total += (level > 0) * gammaln(through.sum()) - (level < depth - 1) * gammaln(through.sum() + 1)
    for document, level in product(range(len(paths)), range(depth - 1)):
        own = levels[documents == document]
        total += betaln(STOP + (own == level).sum(), ONWARD + (own > level).sum())
    return total


def in_turn(task, tasks):
    for number in range(tasks):
        task(number)


def sampler_of(counts, branches, room):
    random = np.random.default_rng(0)
    levels = random.integers(3, size=counts.sum(), dtype=np.uint8)
    return TreeSampler(sparse.csr_array(counts), np.array(branches), room, levels, [0.9, 0.5, 0.3], random, in_turn)


@pytest.mark.parametrize("room", [[1, 3, 20], [1, 2, 4], [1, 3, 3]], ids=["open", "no inner node", "no leaf"])
@pytest.mark.parametrize("counted", [False, True])
def test_each_path_is_weighed_as_the_model_says(room, counted):
    counts = sparse.csr_array(np.random.default_rng(1).poisson(1.5, (5, 6)))
    state = sampler_of(counts, [[0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 1], [0, 1, 2]], room).state
    scratch = path_draws.Scratch.of(state)
    if not counted:
        count(state, 0, -1)
    path_draws.choose(state, np.arange(1), 1.0, np.zeros(1), scratch, counted)
    total = scratch.weights.sum()
    choices = {32: [0, 16, 32], 33: [0, 16, 33], 34: [0, 17, 34]}
    choices |= {16: [0, 16, 35], 17: [0, 17, 35]} if room[2] > 3 else {}
    choices |= {0: [0, 18, 35]} if room[2] > 3 and room[1] > 2 else {}
    logs = [log_joint(counts, np.array([path, *state.paths[1:]]), state.levels, state.eta) for path in choices.values()]
    chances = np.exp(logs - np.max(logs))
    assert np.allclose(scratch.weights[list(choices)] / total, chances / chances.sum(), rtol=1e-3)


def test_levels_are_drawn_from_their_posterior():
    counts = sparse.csr_array([[2, 1], [1, 0]])
    sampler = sampler_of(counts, [[0, 0, 0], [0, 0, 1]], [1, 1, 2])
    every = np.array(list(product(range(3), repeat=4)))
    chances = np.exp([log_joint(counts, sampler.state.paths, levels, sampler.state.eta) for levels in every])
    expected = np.average((every[:, :3, None] == np.arange(3)).sum(1), 0, chances)
    sums, drawn = (np.zeros((2, 3), np.float32), np.zeros((2, 48), np.float32)), np.zeros(3)
    for _ in range(5000):
        sampler.draw_levels(sums)
        drawn += sampler.state.level_counts[0]
    assert np.allclose(sums[0][0] / 5000, expected, atol=0.02) and np.allclose(drawn / 5000, expected, atol=0.06)


@pytest.mark.parametrize("length", [80, 600], ids=["whole", "in parts"])
def test_the_counts_stay_those_of_the_paths_through_births_merges_and_pruning(length):
    counts = nest([2, 2], documents=120, length=length).corpus.counts
    leaves = np.arange(120) % 12
    sampler = sampler_of(counts, np.c_[0 * leaves, leaves % 3, leaves], [1, 5, 20])
    for _ in range(6):
        sampler.draw_paths(), sampler.draw_levels(), sampler.merge(), sampler.prune()
    state = sampler.state
    assert len(sampler.nodes(2)) < 12
    assert np.array_equal(state.parents[state.paths[:, 1:]], state.paths[:, :-1])
    count_all(state, sampler.rows, -1)
    assert not (state.word_counts.any() or state.sizes.any() or state.totals.any())

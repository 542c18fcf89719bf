from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse, stats
from sklearn.manifold import trustworthiness

from modeling import Corpus, ModelingError, TopicFit, store
from modeling.analysis import index, maps, similarity, words
from modeling.analysis.groups import Grouping, bands, margin_of_difference
from modeling.analysis.ranking import top
from modeling.result import Trace


def made_up(documents=60, topics=5, vocabulary=40, seed=0, sources=None):
    rng = np.random.default_rng(seed)
    corpus = Corpus.from_counts(rng.poisson(1, (documents, vocabulary)), [f"w{n}" for n in range(vocabulary)])
    corpus = corpus if sources is None else replace(corpus, sources=sources)
    rows = (rng.dirichlet(np.full(size, 0.3), count) for size, count in ((vocabulary, topics), (topics, documents)))
    return TopicFit(corpus, *(each.astype(np.float32) for each in rows), Trace("", [], [], True))


@pytest.mark.parametrize("seed", range(20))
def test_top_agrees_with_a_stable_sort(seed):
    rng = np.random.default_rng(seed)
    scores, count = rng.integers(0, rng.integers(1, 500), rng.integers(1, 3000)), int(rng.integers(0, 60))
    assert top(scores, count).tolist() == np.argsort(-scores, kind="stable")[:count].tolist()


def test_nearest_agrees_with_the_definition():
    fit = made_up(documents=500)
    allowed, shares = np.arange(500) % 3 > 0, fit.doc_topic.astype(float)
    expected = np.where(allowed, np.sqrt(np.abs(1 - np.sqrt(shares * shares[0]).sum(1))), 2)
    rows, distances = similarity.nearest(fit.doc_topic[0], fit.doc_topic, np.sqrt(fit.doc_topic.T), allowed, 10)
    assert rows.tolist() == np.argsort(expected)[:10].tolist()
    assert distances == pytest.approx(expected[rows], abs=1e-6)


def test_with_one_document_a_source_the_interval_is_students():
    fit = made_up()
    estimate = Grouping(fit, np.arange(60) % 2, np.arange(60), 2).estimate(fit.doc_topic[:, 0])
    values = fit.doc_topic[1::2, 0].astype(float)
    low, high = stats.ttest_1samp(values, 0).confidence_interval()
    assert (estimate.means[1], estimate.margins[1]) == pytest.approx((values.mean(), (high - low) / 2), 1e-5)


def test_intervals_cover_the_truth_when_passages_of_a_source_are_alike():
    rng = np.random.default_rng(0)
    sizes = rng.integers(1, 30, 12 * 400)  # 400 groups of 12 sources.
    source = np.repeat(np.arange(len(sizes)), sizes)
    values = rng.normal(size=len(sizes))[source] + rng.normal(size=len(source))
    fit = made_up(len(source), sources=np.repeat(np.cumsum(sizes) - sizes, sizes).astype(np.int32))

    def coverage(fit):
        estimate = Grouping(fit, source // 12, np.arange(len(source)), 400).estimate(values)
        return np.mean(np.abs(estimate.means) < estimate.margins)

    assert 0.92 < coverage(fit) < 0.98
    assert coverage(replace(fit, corpus=replace(fit.corpus, sources=np.arange(len(source))))) < 0.6


def test_a_single_source_has_no_interval():
    fit = made_up(sources=np.zeros(60, np.int32))
    assert np.isnan(Grouping(fit, np.zeros(60, int), np.arange(60), 1).estimate(fit.doc_topic[:, 0]).margins).all()


def test_bands_are_ordered_and_of_like_weight():
    numbers = np.random.default_rng(0).permutation(np.repeat(np.arange(100), 3))
    banded = bands(numbers, np.ones(300), 10)
    assert (banded == numbers // 10).all()


def test_usage_is_the_expected_count():
    fit = made_up()
    joint = fit.doc_topic[:, :, None] * fit.topic_word
    expected = fit.corpus.counts.toarray() * joint[:, 2] / joint.sum(1)
    groups, chosen = [np.arange(10), np.arange(30, 60)], np.array([7, 3, 20])
    assert words.usage(fit, 2, groups, chosen) == pytest.approx(
        np.array([expected[rows][:, chosen].sum(0) for rows in groups]), 1e-4
    )


def test_a_group_s_own_word_is_the_most_distinctive():
    uses = np.array([[100.0, 30, 2, 1], [100, 5, 20, 0]])
    assert words.distinctive(uses).argmax(1).tolist() == [1, 2]


def test_relevance_runs_from_lift_to_probability():
    weights, overall = np.array([0.6, 0.3, 0.1]), np.array([0.8, 0.19, 0.01])
    assert [words.relevance(weights, overall, balance).argmax() for balance in (0, 1)] == [2, 0]


def test_frex_agrees_with_the_definition():
    fit = made_up()
    weights, totals = fit.topic_word[1], fit.topic_word.sum(0)
    ranks = [stats.rankdata(each, "max") / 40 for each in (weights, weights / totals)]
    assert words.frex(fit, 1, totals) == pytest.approx(stats.hmean(ranks))


def test_a_map_keeps_planted_clusters_together():
    rng, cluster = np.random.default_rng(0), np.arange(300) % 6
    places = maps.embed(np.array([rng.dirichlet(0.3 + 8 * np.eye(6)[each]) for each in cluster]), perplexity=30)
    nearest = np.argsort(np.square(places[:, None] - places).sum(2))[:, 1]
    assert np.mean(cluster[nearest] == cluster) > 0.95


@pytest.mark.parametrize("count", [1, 2, 5, 500])
def test_identical_topics_get_finite_cells_of_their_own(count):
    cells = maps.cells(maps.embed(np.full((count, 4), 0.25), perplexity=6))
    assert np.isfinite(cells).all()
    assert len(np.unique(cells, axis=0)) == count


@pytest.mark.parametrize("fault", [np.nan, -0.1, 5])
def test_a_broken_fit_is_never_a_result(fault):
    fit = made_up()
    shares = fit.doc_topic.copy()
    shares[3, 1] = fault
    with pytest.raises(ModelingError, match="broke down"):
        replace(fit, doc_topic=shares)


def test_a_stored_fit_shares_its_corpus_s_files_and_outlives_it(tmp_path):
    fit = made_up()
    store.save(fit.corpus, tmp_path / "corpus")
    store.save(replace(fit, corpus=store.load(Corpus, tmp_path / "corpus")), tmp_path / "fit")
    store.save(index.build(fit), tmp_path / "index")
    for file in (tmp_path / "corpus").glob("*.npy"):
        assert file.stat().st_nlink == 2
        file.unlink()
    opened = store.load(TopicFit, tmp_path / "fit")
    assert (opened.corpus.counts != fit.corpus.counts).nnz == 0
    assert (opened.doc_topic == fit.doc_topic).all()
    assert (store.load(index.Index, tmp_path / "index").by_word != sparse.csr_array(fit.corpus.counts.T)).nnz == 0


def test_data_from_a_newer_release_is_refused(tmp_path):
    (tmp_path / store.MANIFEST).write_text(f'{{"format": {store.FORMAT + 1}}}')
    with pytest.raises(ModelingError, match="newer release"):
        store.load(Corpus, tmp_path)


def test_the_interval_of_a_difference_is_welch_s():
    fit = made_up()
    groups, values = (np.arange(60) < 20).astype(int), fit.doc_topic[:, 0].astype(float)
    grouping = Grouping(fit, groups, np.arange(60), 2)
    low, high = stats.ttest_ind(values[20:], values[:20], equal_var=False).confidence_interval()
    assert margin_of_difference(grouping.estimate(values).margins, grouping.sources) == pytest.approx((high - low) / 2)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("count", [12, 20])
def test_a_map_of_a_few_topics_that_are_all_far_apart_keeps_the_nearer_together(count, seed):
    rng, pair = np.random.default_rng(seed), np.arange(count) // 2
    topics = 0.8 * rng.dirichlet(np.full(300, 0.1), count) + 0.2 * rng.dirichlet(np.full(300, 0.1), count)[pair]
    places = maps.embed(topics, perplexity=6)
    assert trustworthiness(np.sqrt(topics), places, n_neighbors=2) > 0.75

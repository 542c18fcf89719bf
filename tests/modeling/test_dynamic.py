"""The dynamic topic model finds planted drift, and none where there is none."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from scipy import sparse

import modeling
from modeling import families, store
from modeling.analysis.predictive import predictive
from modeling.errors import ModelingError
from modeling.family import Start
from modeling.periods import OUTSIDE
from modeling.result import TopicFit
from tests.drifting import draw, slide, walk
from tests.planted import corpus_of, hellinger

WALKED, SLID = walk(0.3), slide()


def dynamic(corpus, **settings):
    return modeling.fit(corpus, "dynamic", topics=4, **settings)


@pytest.fixture(scope="module")
def walked():
    return dynamic(WALKED.corpus)


@pytest.fixture(scope="module")
def slid():
    return dynamic(SLID.corpus)


def test_each_periods_words_and_each_documents_shares_are_recovered(walked):
    order = WALKED.order(walked)
    without_time = hellinger(WALKED.weights, walked.topic_word[order])
    assert WALKED.distances(walked).max() < 0.15
    assert WALKED.distances(walked).mean() < 0.7 * without_time.mean()
    assert hellinger(WALKED.doc_topic, walked.doc_topic[:, order]).mean() < 0.15


@pytest.mark.parametrize("drift", [0.15, 0.5])
def test_the_amount_of_drift_is_recovered(drift):
    found = dynamic(walk(drift).corpus).drift
    assert found.amount == pytest.approx(drift, rel=0.25)
    assert (found.chosen, found.unit, found.undated) == (True, "year", 0)


def test_a_theme_is_followed_though_its_first_and_last_periods_share_no_words(slid):
    assert not (SLID.weights[0].sum(0) * SLID.weights[-1].sum(0)).any()
    assert SLID.distances(slid).max() < 0.2


@pytest.mark.parametrize("seed", range(3))
def test_a_corpus_without_drift_shows_none(seed):
    fit = dynamic(walk(0, seed=seed).corpus)
    assert fit.drift.amount == 0
    assert (fit.words_over_time.weights == fit.words_over_time.weights[0]).all()


def test_without_drift_the_fit_is_ldas():
    still, static = dynamic(WALKED.corpus, drift=0), modeling.fit(WALKED.corpus, "lda", topics=4, begin="random")
    assert np.allclose(still.topic_word, static.topic_word, rtol=1e-3)
    assert np.allclose(still.doc_topic, static.doc_topic, rtol=1e-3)


@pytest.mark.parametrize("drift", [0, 0.3])
def test_drift_is_told_from_none_in_a_few_long_texts(drift):
    found = dynamic(walk(drift, documents=2, length=1000).corpus).drift.amount
    assert found == pytest.approx(drift, rel=0.5)


def test_one_texts_habits_are_not_taken_for_drift():
    """Each text favours words of its own, in all of its passages. Time has nothing to do with it."""
    random = np.random.default_rng(0)
    weights = np.exp(random.normal(0, 2, (4, 300)) + random.normal(0, 0.7, (72, 1, 300)))
    corpus = draw(weights / weights.sum(2, keepdims=True), random, 2000 + np.arange(72) // 6, documents=10).corpus
    assert dynamic(corpus).drift.amount > 0.1
    assert dynamic(replace(corpus, sources=corpus.sources // 10 * 10)).drift.amount == 0


def test_a_given_drift_is_used(walked):
    def change(fit):
        return hellinger(*fit.words_over_time.weights[[0, -1]]).mean()

    still, slow = (dynamic(WALKED.corpus, drift=drift) for drift in (0, 0.02))
    assert (slow.drift.amount, slow.drift.chosen) == (0.02, False)
    assert change(still) < 1e-3 < change(slow) < change(walked) / 2


def test_it_predicts_new_documents_better_than_lda(walked):
    new = draw(WALKED.weights, np.random.default_rng(9)).corpus.counts
    static = modeling.fit(WALKED.corpus, "lda", topics=4).topic_word
    lda, ours, truth = (
        np.array([predictive(topics, new[60 * period :][:60]) for period, topics in enumerate(weights)])
        for weights in ([static] * 12, walked.words_over_time.weights, WALKED.weights)
    )
    assert (ours > lda).all()
    assert (ours - lda).sum() > (truth - lda).sum() / 2


def test_empty_periods_are_bridged_by_a_larger_step():
    planted = walk(0.2, years=[1950, 1951, 1952, 1953, 1990, 1991, 1992, 1993], documents=100)
    fit = dynamic(planted.corpus)
    weights = fit.words_over_time.weights
    steps = hellinger(weights[1:], weights[:-1]).mean(1)
    assert fit.words_over_time.names[3:5] == ["1953", "1990"]
    assert fit.drift.amount == pytest.approx(0.2, rel=0.25)
    assert steps[3] > 4 * np.delete(steps, 3).max()
    assert planted.distances(fit).max() < 0.15


def test_a_mistyped_year_does_no_harm():
    years = WALKED.corpus.dates // 10_000
    years[0] = 200
    fit = dynamic(corpus_of(WALKED.corpus.counts, years))
    assert fit.words_over_time.names[:2] == ["200", "2000"]
    assert fit.drift.amount == pytest.approx(0.3, rel=0.25)


def test_undated_documents_are_kept_and_counted():
    years = (WALKED.corpus.dates // 10_000).astype(object)
    years[::10] = None
    counts = sparse.csr_array(WALKED.corpus.counts.toarray() * (np.arange(720) > 1)[:, None])
    fit = dynamic(corpus_of(counts, years))
    assert fit.drift.undated == 71  # The first has no words either.
    assert fit.words_over_time.of_document[:3].tolist() == [OUTSIDE, 0, 0]
    assert hellinger(WALKED.doc_topic[10::10], fit.doc_topic[10::10, WALKED.order(fit)]).mean() < 0.15
    assert fit.topic_word_for(10) is fit.topic_word
    assert np.array_equal(fit.topic_word_for(719), fit.words_over_time.weights[-1])


def test_the_order_of_documents_need_not_be_that_of_time():
    order = np.random.default_rng(0).permutation(720)
    fit = dynamic(corpus_of(WALKED.corpus.counts[order], WALKED.corpus.dates[order] // 10_000))
    assert WALKED.distances(fit).max() < 0.15
    assert hellinger(WALKED.doc_topic[order], fit.doc_topic[:, WALKED.order(fit)]).mean() < 0.15


def test_topic_word_is_the_mean_over_time_weighted_by_use(walked):
    use = (walked.doc_topic * walked.corpus.lengths[:, None]).reshape(12, 60, 4).sum(1)
    mean = np.einsum("tk,tkw->kw", use / use.sum(0), walked.words_over_time.weights)
    assert np.allclose(mean, walked.topic_word, atol=2e-4)


def test_a_dated_text_is_read_with_the_topics_of_its_time():
    """The first topic's word later passes to the second."""
    weights = np.tile(np.kron(np.eye(4), np.ones(20)), (8, 1, 1))
    weights[4:, :2, 0] = 0, 1
    planted = draw(weights / weights.sum(2, keepdims=True), np.random.default_rng(0))
    fit = dynamic(planted.corpus)
    text = " ".join([fit.vocabulary[0]] * 20)
    found = [fit.transform(text, date)[0, planted.order(fit)].argmax() for date in (1066, "2001-05-01", 2006, 2500)]
    assert found == [0, 0, 1, 1]


def test_the_result_does_not_depend_on_the_threads(walked, monkeypatch):
    for threads in "13":
        monkeypatch.setenv("TOPICARIUM_THREADS", threads)
        assert np.array_equal(dynamic(WALKED.corpus).words_over_time.weights, walked.words_over_time.weights)


def test_it_resumes_from_given_topics(slid):
    fit = dynamic(SLID.corpus, start=Start(slid.doc_topic, slid.topic_word))
    assert SLID.distances(fit).max() < 0.2


def test_its_parts_are_stored(walked, tmp_path):
    store.save(walked, tmp_path)
    opened = store.load(TopicFit, tmp_path)
    assert opened.drift == walked.drift
    assert np.array_equal(opened.words_over_time.weights, walked.words_over_time.weights)


def test_a_fit_too_large_for_the_machine_is_refused_with_advice(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=10**8))
    families.check(WALKED.corpus, "dynamic", topics=2000, period="decade")
    with pytest.raises(ModelingError, match="Use longer periods"):
        families.check(WALKED.corpus, "dynamic", topics=2000)

"""What every model family must do. A new family is tested here without being listed."""

import json
import tracemalloc

import numpy as np
import pytest
from scipy import sparse

import modeling
from modeling import families, store
from modeling.analysis import held_out
from modeling.errors import ModelingError
from modeling.result import TopicFit
from tests.family_cases import Case, case
from tests.planted import corpus_of, hellinger, match, plant

TOPICS, EMPTY = 5, [0, 17, 399]
PLANTED = plant(topics=TOPICS, empty=EMPTY)


def task(key, corpus=PLANTED.corpus, doc_topic=PLANTED.doc_topic, topics=TOPICS):
    """The corpus with whatever else the family needs, and its settings."""
    corpus = case(key).furnish(corpus, doc_topic)
    return corpus, case(key).settings(corpus, topics)


def fitted(key, **more):
    corpus, settings = task(key)
    return modeling.fit(corpus, key, **settings, **more)


@pytest.fixture(scope="module", params=list(families.discover()))
def key(request):
    return request.param


@pytest.fixture(scope="module")
def fit(key):
    return fitted(key)


def test_it_describes_itself(key, fit):
    family = families.get(key)
    assert family.title and family.paper and family.use.endswith(".") and family.described(fit.method).endswith(".")
    assert all(option.label and option.help for option in family.options.declared())


def test_a_flag_has_one_type_in_every_family(key):
    kinds = {(each.name, each.kind) for family in families.discover().values() for each in family.options.declared()}
    for option in families.get(key).options.declared():
        assert {kind for name, kind in kinds if name == option.name} == {option.kind}


def test_shapes_types_and_order(key, fit):
    topics = TOPICS if families.get(key).sized else len(fit.topic_word)
    assert (fit.topic_word.shape, fit.doc_topic.shape) == ((topics, 200), (400, topics))
    assert fit.topic_word.dtype == fit.doc_topic.dtype == np.float32
    assert (np.diff(fit.shares) <= 0).all()
    assert len(fit.trace.steps) == len(fit.trace.values) > 0
    assert np.isfinite(fit.trace.values).all() and (np.diff(fit.trace.steps) > 0).all()


def test_only_empty_documents_are_zero_rows(fit):
    assert np.flatnonzero(~fit.doc_topic.any(1)).tolist() == EMPTY


def test_its_recorded_settings_give_the_same_result(key, fit):
    again = modeling.fit(fit.corpus, key, **json.loads(json.dumps(fit.method.options)))
    assert np.array_equal(again.topic_word, fit.topic_word) and np.array_equal(again.doc_topic, fit.doc_topic)


def test_planted_topics_and_shares_are_recovered(key, fit):
    rows = np.flatnonzero(fit.modelled)
    assert_neighbours_are_alike(fit.doc_topic[rows], PLANTED.doc_topic[rows])
    if case(key).recovers_lda:
        order, distances = match(PLANTED.topic_word, fit.topic_word)
        assert distances.max() < 0.15
        assert hellinger(PLANTED.doc_topic, fit.doc_topic[:, order])[rows].mean() < 0.15


def test_new_documents_are_inferred_each_on_its_own(key, fit):
    counts, truth = PLANTED.more(100)
    shares = families.infer(fit, counts)
    assert np.allclose(shares.sum(1), 1, atol=1e-4)
    assert np.allclose(families.infer(fit, counts[[70]]), shares[70], atol=1e-5)
    assert_neighbours_are_alike(shares, truth)
    if case(key).recovers_lda:
        order, _ = match(PLANTED.topic_word, fit.topic_word)
        assert hellinger(truth, shares[:, order]).mean() < 0.15


def assert_neighbours_are_alike(shares, truth):
    """Whatever its topics mean, a document's nearest neighbour is truly much nearer than the average one."""
    nearest = (hellinger(shares[:, None], shares[None]) + 2 * np.eye(len(shares))).argmin(1)
    assert hellinger(truth, truth[nearest]).mean() < 0.6 * hellinger(truth[:, None], truth[None]).mean()


@pytest.mark.parametrize("documents", [0, 2])
def test_inferring_nothing_gives_zeros(fit, documents):
    shares = families.infer(fit, sparse.csr_array((documents, 200), dtype=np.int32))
    assert shares.shape == (documents, len(fit.topic_word)) and not shares.any()


def test_a_stored_fit_opens_whole_and_still_infers(fit, tmp_path):
    store.save(fit, tmp_path / "first")
    opened, (counts, _) = store.load(TopicFit, tmp_path / "first"), PLANTED.more(5)
    assert np.array_equal(opened.topic_word, fit.topic_word) and np.array_equal(opened.doc_topic, fit.doc_topic)
    assert (opened.trace, opened.method, opened.validation) == (fit.trace, fit.method, fit.validation)
    assert np.array_equal(families.infer(opened, counts), families.infer(fit, counts))
    store.save(opened, tmp_path / "second")
    assert (tmp_path / "second" / store.MANIFEST).read_text() == (tmp_path / "first" / store.MANIFEST).read_text()


def test_it_can_be_tested_on_held_out_documents(key, fit):
    if not families.get(key).predicts:
        with pytest.raises(ModelingError, match="not probabilities"):
            held_out.trial(fit.corpus, key, **fit.method.options)
        return
    trial = held_out.trial(fit.corpus, key, **fit.method.options)
    assert trial.gain > (0.3 if case(key).recovers_lda else 0)


def test_its_topics_alone_are_those_of_its_whole_fit(key, fit):
    if families.get(key).topics_alone:
        alone = families.topics_alone(fit.corpus, key, **fit.method.options)
        order, distances = match(fit.topic_word, alone.topic_word)
        assert distances.max() < 0.1 and hellinger(fit.doc_topic, alone.doc_topic[:, order]).mean() < 0.1
        assert not alone.validation


@pytest.mark.parametrize("limit", [0.6, 0.95])
def test_a_fit_that_is_stopped_and_resumed_equals_an_unbroken_one(key, fit, tmp_path, limit):
    def cancel(fraction, activity):
        if fraction > limit:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        fitted(key, progress=cancel, checkpoint=tmp_path, checkpoint_seconds=0)
    again = fitted(key, checkpoint=tmp_path)
    assert np.array_equal(again.topic_word, fit.topic_word) and np.array_equal(again.doc_topic, fit.doc_topic)
    assert (again.trace, again.validation) == (fit.trace, fit.validation)


TINY = {
    "two documents": ([[3, 1, 0, 0], [0, 0, 2, 5]], 2),
    "more topics than words": ([[3, 1, 0], [0, 2, 2], [1, 0, 4]], 40),
    "one token": ([[1]], 2),
    "one word": ([[4], [9], [0]], 3),
    "a word each": (np.eye(30), 5),
    "unused words": ([[0, 5, 0, 0, 0], [0, 2, 0, 1, 0]], 3),
}


@pytest.mark.parametrize(("counts", "topics"), TINY.values(), ids=TINY)
def test_a_tiny_corpus_fits_or_is_refused_before_the_fit_begins(key, counts, topics):
    corpus = corpus_of(np.array(counts), dates=range(2000, 2000 + len(counts)))
    corpus, settings = task(key, corpus, PLANTED.doc_topic[: len(counts)], topics)
    try:
        families.check(corpus, key, **settings)
    except ModelingError as refusal:
        assert len(counts) == 1 or case(key).furnish is not Case.furnish  # Only what it needs beside counts can fail.
        assert str(refusal).endswith(".")
        return
    fit = modeling.fit(corpus, key, **settings)
    assert np.allclose(fit.doc_topic.sum(1), np.any(counts, 1))
    assert np.allclose(families.infer(fit, fit.corpus.counts).sum(1), np.any(counts, 1))
    assert np.isfinite(fit.trace.values).all()


def test_progress_rises_to_the_end(key):
    reports = []
    fitted(key, progress=lambda *report: reports.append(report))
    fractions, activities = zip(*reports, strict=True)
    assert fractions[0] >= 0 and (np.diff(fractions) >= 0).all() and 0.9 < fractions[-1] <= 1
    assert all(activities)


def test_progress_can_stop_the_fit(key):
    def cancel(fraction, activity):
        if fraction > 0.1:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        fitted(key, progress=cancel)


@pytest.mark.usefixtures("fit")  # Compiled beforehand.
def test_the_memory_estimate_is_above_the_peak_and_near_it(key):
    planted = plant(documents=6000, words=300, length=10)
    corpus, settings = task(key, planted.corpus, planted.doc_topic, 100)
    tracemalloc.start()
    try:
        modeling.fit(corpus, key, **settings)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak <= families.get(key).memory(corpus, families.check(corpus, key, **settings)) <= 3 * peak

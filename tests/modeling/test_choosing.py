"""Held-out trials, the recommendation, stability, matching and revising, on planted corpora."""

from dataclasses import replace

import numpy as np
import pytest

import modeling
from modeling import ModelingError, families
from modeling.analysis import held_out, matching, revising
from modeling.analysis.predictive import hold_out, predictive
from modeling.analysis.stability import stability
from modeling.subsets import without_documents
from modeling.text import Preparation, prepare
from tests.browser import shelves
from tests.family_cases import case
from tests.planted import corpus_of, match, plant


@pytest.fixture(scope="module")
def planted():
    return plant(topics=6, words=600, alpha=0.1)


@pytest.fixture(scope="module")
def fit(planted):
    return modeling.fit(planted.corpus, topics=6)


@pytest.mark.parametrize(("true", "seed"), [(4, 0), (8, 1), (16, 2)])
def test_the_recommendation_is_the_true_number(true, seed):
    corpus = plant(documents=800, topics=true, words=1000, alpha=0.1, seed=seed).corpus
    numbers = [24, 2, 4, 6, 8, 12, 16]
    rows = modeling.compare(corpus, "lda", topics=numbers, seed=1)
    assert [row.topics for row in rows] == numbers
    best = modeling.recommend(rows)
    assert best.topics == true and f"With {true} topics" in best.reason


def test_noise_gains_nothing_from_topics_as_it_would_on_a_training_score():
    noise = corpus_of(np.random.default_rng(0).poisson(0.2, (300, 400)))
    rows = modeling.compare(noise, topics=[2, 20])
    assert all(row.gain < 0.01 for row in rows) and "trust none" in modeling.recommend(rows).reason
    trained = predictive(modeling.fit(noise, topics=20).topic_word, noise.counts[held_out.split(noise)[1]])
    assert trained > rows[1].predictive


def test_a_recommendation_at_the_edge_says_so(planted):
    assert "largest number tried" in modeling.recommend(modeling.compare(planted.corpus, topics=[2, 4])).reason


def test_a_trial_scores_a_fit_that_never_saw_the_documents(planted):
    corpus = planted.corpus
    rows = held_out.split(corpus)[1]
    training = without_documents(corpus, rows)
    assert not training.lengths[rows].any() and training.counts.sum() + corpus.counts[rows].sum() == corpus.counts.sum()
    expected = predictive(modeling.fit(training, topics=6).topic_word, corpus.counts[rows])
    assert held_out.trial(corpus, topics=6).predictive == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(("texts", "passages", "scored"), [(20, 10, 18), (65, 4, 18), (20, 700, 1000)])
def test_passages_are_held_out_with_their_whole_text(texts, passages, scored):
    counts = np.full((texts * passages, 3), 5)
    counts[::passages] = 1  # Too short to score, but it must leave with its text.
    sources = np.arange(len(counts), dtype=np.int32) // passages * passages
    left_out, rows = held_out.split(replace(corpus_of(counts), sources=sources))
    assert len(rows) == scored and set(rows) < set(left_out) and len(left_out) == texts // 10 * passages
    assert not set(sources[rows]) & set(np.delete(sources, left_out))


@pytest.mark.parametrize("passages", [1, 10])
def test_whole_documents_and_the_passages_of_few_texts_keep_the_plain_split(passages):
    corpus = replace(plant(190, empty=[3]).corpus, sources=np.arange(190, dtype=np.int32) // passages * passages)
    assert [rows.tolist() for rows in held_out.split(corpus)] == [hold_out(corpus.lengths)[1].tolist()] * 2


@pytest.mark.parametrize("model", [key for key in families.discover() if case(key).recovers_lda])
def test_every_family_is_tried_checked_and_revised_on_one_scale(model):
    planted = plant(topics=5, words=600, alpha=0.1)
    corpus = case(model).furnish(planted.corpus, planted.doc_topic)
    settings = case(model).settings(corpus, 5)
    row = held_out.trial(corpus, model, **settings)
    best = predictive(planted.topic_word, corpus.counts[held_out.split(corpus)[1]])
    assert row.baseline + 0.5 < row.predictive < best + 0.01
    fit = modeling.fit(corpus, model, **settings)
    assert not any(topic.concerns for topic in modeling.check(fit))
    assert len(matching.pair(fit, modeling.revise(fit, stop_words=fit.vocabulary[:2]))) == 5


@pytest.mark.parametrize("model", [key for key in families.discover() if not case(key).recovers_lda])
def test_topics_of_another_kind_are_checked_and_lose_stop_words(planted, model):
    fit = modeling.fit(planted.corpus, model, **case(model).settings(planted.corpus, 6))
    assert len(modeling.check(fit)) == len(fit.topic_word)
    revised = modeling.revise(fit, stop_words=fit.vocabulary[:2])
    assert revised.vocabulary == fit.vocabulary[2:] and len(matching.pair(fit, revised)) >= 6


@pytest.mark.parametrize(
    ("documents", "topics", "cause"),
    [(15, [2], "at least 20 documents"), (50, [], "from 1 to 30"), (50, [3, 1], "at least 2")],
)
def test_an_impossible_comparison_is_refused(documents, topics, cause):
    with pytest.raises(ModelingError, match=cause):
        modeling.compare(plant(documents).corpus, topics=topics)


def test_very_short_documents_can_still_be_tested():
    assert held_out.trial(plant(documents=1000, length=6, alpha=0.05).corpus, topics=5).gain > 0.2


def test_real_topics_return_and_topics_of_noise_do_not(fit):
    assert all(each.returns == 3 and not each.concerns for each in stability(fit, 3))
    noise = modeling.fit(corpus_of(np.random.default_rng(0).poisson(0.2, (200, 400))), topics=6, begin="random")
    assert all(each.concerns for each in stability(noise, 3))


def test_topics_of_noise_seldom_return_though_anchors_would_find_them_again():
    noises = [corpus_of(np.random.default_rng(seed).poisson(0.2, (200, 400))) for seed in range(5)]
    assert sum(not each.concerns for noise in noises for each in stability(modeling.fit(noise, topics=6))) <= 3


@pytest.mark.parametrize("model", ["lsa", "nmf"])
def test_topics_of_noise_do_not_return_merely_because_the_seed_changes_nothing(model):
    noise = modeling.fit(corpus_of(np.random.default_rng(0).poisson(0.2, (200, 400))), model, topics=6)
    assert sum(not each.concerns for each in stability(noise, 3)) <= 1  # LSA's first axis is the words' frequencies.


@pytest.mark.parametrize("model", ["lda", "nmf"])
def test_the_topic_of_one_book_among_few_returns(model):
    random, topics = np.random.default_rng(0), np.kron(np.eye(6), np.full(12, 1 / 12))
    passages = corpus_of(np.vstack([random.multinomial(60, topic, 20) for topic in topics]))
    books = replace(passages, sources=np.arange(120, dtype=np.int32) // 20 * 20)
    assert min(each.returns for each in stability(modeling.fit(books, model, topics=6))) >= 4


def test_real_topics_return_without_a_third_of_the_texts():
    assert all(each.returns == 3 for each in stability(modeling.fit(plant().corpus, "nmf", topics=5), 3))


def test_matching_finds_a_shuffle_across_vocabularies(fit):
    order, words = np.array([3, 0, 5, 1, 2, 4]), np.random.default_rng(0).permutation(600)
    corpus = modeling.Corpus.from_counts(fit.corpus.counts[:, words], [fit.vocabulary[word] for word in words])
    other = replace(fit, corpus=corpus, topic_word=fit.topic_word[order][:, words], doc_topic=fit.doc_topic[:, order])
    assert [each.first for each in sorted(matching.pair(fit, other), key=lambda each: each.second)] == order.tolist()
    flows = matching.flows(fit, other)
    assert flows.sum() == pytest.approx(1) == flows[order, range(6)].sum()


def test_merging_joins_two_topics_and_splitting_parts_them_again(planted, fit):
    merged = modeling.revise(fit, merge=[(2, 5)])
    flows = matching.flows(fit, merged)
    goes = flows.argmax(1)
    assert goes[1] == goes[4] and len(set(goes)) == 5 and (flows.max(1) / flows.sum(1)).min() > 0.8
    again = modeling.revise(merged, split=[goes[1] + 1])
    assert again.method.options["topics"] == 6 and match(planted.topic_word, again.topic_word)[1].max() < 0.2


def test_a_merge_of_overlapping_topics_holds():
    corpus = plant(topics=6, words=300, alpha=0.5, beta=0.5).corpus
    old, anchored = (modeling.fit(corpus, topics=6, begin=begin) for begin in ("random", "anchors"))
    for pair in [(1, 6), (5, 6), (4, 5)]:
        assert revising.held(pair, matching.flows(anchored, modeling.revise(anchored, merge=[pair])))
        flows = matching.flows(old, modeling.revise(old, merge=[pair]))
        theirs = flows[np.array(pair) - 1]
        assert revising.held(pair, flows) and (theirs / theirs.sum(1, keepdims=True)).min(0).max() > 0.7
        assert not revising.held(pair, matching.flows(old, old))


def test_a_merge_holds_in_a_model_whose_words_drift():
    planted = plant(topics=6, words=300, alpha=0.5, beta=0.5).corpus
    corpus = modeling.Corpus.from_counts(planted.counts, planted.vocabulary, 2000 + np.arange(len(planted)) % 4)
    old = modeling.fit(corpus, "dynamic", topics=6, drift=0.1)
    for pair in [(1, 6), (5, 6), (4, 5)]:
        assert revising.held(pair, matching.flows(old, modeling.revise(old, merge=[pair])))


def test_merges_that_share_a_topic_become_one(fit):
    assert len(modeling.revise(fit, merge=[(1, 2), (3, 2)], split=[6]).topic_word) == 5


def test_a_stop_word_leaves_the_counts_the_tokens_and_the_reading_of_new_text():
    old = modeling.fit(prepare(shelves.documents(), Preparation(phrases=False)), topics=4)
    corpus = modeling.revise(old, stop_words=["ship"]).corpus
    assert set(old.vocabulary) - set(corpus.vocabulary) == {"ship"}
    assert (np.bincount(corpus.tokens) == corpus.counts.sum(0)).all()
    assert [corpus.vocabulary[word] for word in corpus.count(["The ship, the violin."]).indices] == ["violin"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"stop_words": ["absent"]}, "not one of"),
        ({"merge": [(1, 1)]}, "two different"),
        ({"split": [0]}, "no topic 0"),
        ({"merge": [(1, 2)], "split": [2]}, "both merged and split"),
        ({"merge": [range(1, 7)]}, "single topic"),
    ],
)
def test_an_impossible_revision_is_refused(fit, changes, cause):
    with pytest.raises(ModelingError, match=cause):
        modeling.revise(fit, **changes)

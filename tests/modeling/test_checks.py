"""The routine checks, against brute force and on corpora with planted faults."""

from collections import Counter
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy import sparse

import modeling
from modeling import TopicFit
from modeling.analysis import coherence, intrusion, quality, specificity, tokens
from modeling.analysis.verdicts import convergence
from modeling.parts.drift import WordsOverTime
from modeling.result import Trace
from tests.drifting import slide
from tests.faults import CLEAN, DOCUMENTS, faulty
from tests.planted import corpus_of, match, plant

NO_TRACE = Trace("", [], [], False)


def as_fit(corpus, topic_word, doc_topic, **parts):
    return TopicFit(corpus, topic_word.astype(np.float32), doc_topic.astype(np.float32), NO_TRACE, **parts)


def kinds(fit):
    return [[concern.kind for concern in topic.concerns] for topic in modeling.check(fit)]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("fault", ["", "general", "bursty", "narrow"])
def test_a_fit_of_a_planted_fault_flags_that_topic_and_no_other(fault, seed):
    corpus, topics, _ = faulty(fault, seed)
    fit = modeling.fit(corpus, topics=CLEAN + 1)
    order, _ = match(topics, fit.topic_word)
    found = kinds(fit)
    assert [found[topic] for topic in order] == [[]] * CLEAN + [[fault] if fault else []]


@pytest.mark.parametrize(("alpha", "beta"), [(1, 0.1), (0.1, 0.5), (0.05, 0.01)])
def test_clean_topics_are_not_flagged_however_mixed_or_flat_they_are(alpha, beta):
    planted = plant(documents=800, topics=6, words=400, length=100, alpha=alpha, beta=beta)
    assert kinds(modeling.fit(planted.corpus, topics=6)) == [[]] * 6


@pytest.mark.parametrize("seed", range(3))
def test_a_duplicate_and_its_twin_name_each_other(seed):
    checked = modeling.check(as_fit(*faulty("duplicate", seed)))
    verdicts = [[concern.verdict for concern in topic.concerns] for topic in checked]
    assert verdicts == [["Nearly the same as topic 7"], *[[]] * 5, ["Nearly the same as topic 1"]]


def test_an_empty_topic_is_flagged_and_all_its_measures_are_finite():
    fit = as_fit(*faulty("empty", 0))
    assert kinds(fit) == [[]] * CLEAN + [["empty"]]
    assert all(value is None or np.isfinite(value) for value in vars(modeling.check(fit)[-1].measures).values())


def test_the_passages_of_one_text_count_as_one_document():
    corpus, topics, shares = faulty("empty", 0)
    shares[100:140] = np.eye(CLEAN + 1)[-1]
    sources = np.arange(DOCUMENTS, dtype=np.int32)
    sources[100:140] = 100
    apart, joined = (
        modeling.check(as_fit(each, topics, shares))[-1].measures for each in (corpus, replace(corpus, sources=sources))
    )
    assert (apart.spread, apart.main_part) == pytest.approx((40, 1 / 40), rel=1e-4)
    assert (joined.spread, joined.main_part, joined.main_document) == pytest.approx((1, 1, 101), rel=1e-4)


def test_size_exclusivity_and_distance_by_hand():
    topics = np.array([[0.5, 0.5, 0], [0, 0.5, 0.5]])
    first = modeling.check(as_fit(corpus_of([[15, 15, 0], [0, 5, 5]]), topics, np.eye(2)))[0].measures
    assert (first.size, first.exclusivity, first.nearest_distance) == pytest.approx((0.75, 0.5, 0.5**0.5))
    assert first.distance == pytest.approx((1 - (0.5 * 15 / 40) ** 0.5 - 0.5) ** 0.5)


@pytest.mark.parametrize("seed", range(5))
def test_coherence_agrees_with_a_brute_force_count(seed, monkeypatch):
    monkeypatch.setattr(coherence, "DOCUMENTS_AT_ONCE", 130)
    planted = plant(documents=200 + 37 * seed, length=15, empty=[3], seed=seed)
    bags = [set(row.nonzero()[0]) for row in planted.corpus.counts.toarray() if row.any()]

    def chance(*words):
        return sum(bag.issuperset(words) for bag in bags) / len(bags)

    def score(a, b):
        joint = chance(a, b) + 1e-12
        return np.log(joint / chance(a) / chance(b)) / -np.log(joint)

    expected = [
        np.mean([score(*pair) for pair in combinations(np.argsort(-row)[:10], 2)]) for row in planted.topic_word
    ]
    assert coherence.npmi(planted.topic_word, planted.corpus.counts) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(5))
def test_mutual_information_agrees_with_its_definition(seed):
    random = np.random.default_rng(seed)
    groups = random.integers(3, 12, 500)
    words = random.integers(8, size=500) + groups // 2
    cells, rows, columns = Counter(zip(groups, words, strict=True)), Counter(groups), Counter(words)
    mutual = sum(n / 500 * np.log(n * 500 / rows[group] / columns[word]) for (group, word), n in cells.items())

    def entropy(values):
        parts = np.array(list(Counter(values).values())) / len(values)
        return -parts @ np.log(parts)

    found = specificity.information(groups, words, np.array([2, 7]))
    assert found.mutual[0] == pytest.approx(mutual) and found.deviance > 3
    assert found.specificity[0] == pytest.approx([entropy(groups) - entropy(groups[words == w]) for w in (2, 7)])
    assert abs(specificity.information(groups, random.permutation(words)).deviance) < 4


@pytest.mark.parametrize("topics", [3, 16, 37])
def test_tokens_are_drawn_in_proportion_to_share_times_weight(topics):
    random = np.random.default_rng(topics)
    weights, shares = random.dirichlet(np.ones(4), topics), random.dirichlet(np.ones(topics), 2)
    counts = np.array([[20_000, 0, 5_000, 0], [0, 30_000, 20_000, 10_000]])
    draw = tokens.draw(as_fit(corpus_of(counts), weights, shares))
    drawn = np.array(
        [sparse.coo_array((np.ones(len(r)), (r, w)), (2, 4)).toarray() for r, w in map(draw.of, range(topics))]
    )
    expected = shares.T[:, :, None] * weights[:, None] / (shares @ weights) * counts
    assert (drawn.sum(0) == counts).all() and (np.abs(drawn - expected) <= 5 * np.sqrt(expected)).all()


def test_a_token_is_judged_by_its_own_periods_topics():
    early = np.eye(2, dtype=np.float32)
    changing = WordsOverTime(["a", "b"], np.zeros((2, 2)), np.array([0, 1, -1]), np.array([early, early[::-1]]))
    fit = as_fit(corpus_of([[50, 0]] * 3), np.full((2, 2), 0.5), np.full((3, 2), 0.5), words_over_time=changing)
    first, second, undated = np.bincount(tokens.draw(fit).of(0)[0], minlength=3)
    assert (first, second) == (50, 0) and 10 < undated < 40


@pytest.mark.parametrize("sizes", [{}, {"periods": 24, "pace": 8}])
def test_clean_topics_whose_words_change_are_neither_incoherent_nor_bursty(sizes):
    for topic in modeling.check(modeling.fit(slide(**sizes).corpus, "dynamic", topics=4)):
        assert not topic.concerns and topic.measures.coherence > 0.3 and abs(topic.measures.burstiness) < 0.05


def test_coherence_over_time_weighs_each_periods_own_words_by_use(monkeypatch):
    monkeypatch.setattr(quality, "LISTS_AT_ONCE", 3)
    planted = plant(documents=200, topics=4, length=30)
    corpus, shares, periods = planted.corpus, planted.doc_topic, np.repeat([0, 1, -1], [120, 60, 20])
    weights = np.array([planted.topic_word, np.roll(planted.topic_word, 1, 1)], np.float32)
    changing = WordsOverTime(["a", "b"], np.zeros((2, 2)), periods, weights)
    use = [corpus.lengths[periods == period] @ shares[periods == period] for period in (0, 1)]
    expected = np.average([coherence.npmi(each, corpus.counts) for each in weights], 0, use)
    fit = as_fit(corpus, weights.mean(0), shares, words_over_time=changing)
    assert quality.coherences(fit) == pytest.approx(expected, abs=1e-5)


def test_shuffling_within_periods_excuses_change_but_not_bursts():
    random = np.random.default_rng(0)
    groups = random.integers(40, size=4000)
    periods = groups % 4
    words = 5 * periods + random.integers(5, size=4000)
    assert specificity.information(groups, words).excess > 1
    assert abs(specificity.information(groups, words, periods=periods).deviance) < 4
    assert specificity.information(groups, np.where(groups < 8, 5 * periods, words), periods=periods).deviance > 10


def test_long_documents_are_thinned_and_the_corpus_is_left_alone():
    planted = plant(documents=20, length=20_000)
    before = planted.corpus.counts.sum()
    draw = tokens.draw(as_fit(planted.corpus, planted.topic_word, planted.doc_topic))
    assert len(draw.rows) == pytest.approx(tokens.FEWEST_TOKENS, rel=0.02) and len(set(draw.rows)) == 20
    assert planted.corpus.counts.sum() == before


def test_the_sentence_on_convergence():
    steps = list(range(6))
    assert "settled: iterations 4 to 5 brought under 1%" in convergence(Trace("", steps, [0, 8, 9, 9, 9, 9], True))
    rising = convergence(Trace("", steps, steps, False))
    assert "still improving" in rising and "20%" in rising
    assert convergence(NO_TRACE) == ""


def test_an_intruder_is_foreign_to_its_topic_and_high_in_another():
    fit = as_fit(*faulty("", 0))
    places = set()
    for taker in range(30):
        asked = intrusion.question(fit, 2, [taker])
        word = fit.corpus.word_ids[asked.intruder]
        assert asked == intrusion.question(fit, 2, [taker])
        assert set(asked.words) - {asked.intruder} == {fit.vocabulary[w] for w in np.argsort(-fit.topic_word[2])[:5]}
        assert fit.topic_word[2, word] < 0.002 and word in coherence.top_words(fit.topic_word)
        places.add(asked.words.index(asked.intruder))
    assert len(places) == 6


def test_twins_have_no_intruder_to_offer():
    planted = plant(topics=2)
    assert intrusion.question(as_fit(planted.corpus, planted.topic_word[[0, 0]], planted.doc_topic), 0, [1]) is None

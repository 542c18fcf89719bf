from dataclasses import replace

import numpy as np
import pytest

import modeling
from modeling import families
from modeling.errors import ModelingError
from modeling.families.supervised import values
from modeling.families.supervised.sampling import RIDGE, SupervisedSampler
from modeling.kernels.runtime import cores
from modeling.parts.response import expected
from modeling.regression import Regression
from tests.columns import with_column
from tests.planted import corpus_of, draw_counts, match, plant

BASELINE = "LDA, then regression"
PLANTED = plant(documents=600, empty=[3])
SLOPES = np.array([-2.0, -1, 0, 1, 4])
TRUTH = PLANTED.doc_topic @ SLOPES


def fitted(cells, corpus=PLANTED.corpus, topics=5, **settings):
    return modeling.fit(with_column(corpus, "y", cells), "supervised", topics=topics, **settings)


@pytest.fixture(scope="module")
def rated():
    """Every fourth document is unrated."""
    noisy = TRUTH + np.random.default_rng(1).normal(0, 0.2, len(TRUTH))
    return fitted([value if row % 4 else None for row, value in enumerate(noisy)])


def test_planted_coefficients_are_recovered(rated):
    order, _ = match(PLANTED.topic_word, rated.topic_word)
    assert np.allclose(rated.response.coefficients[order, 0], SLOPES, atol=0.25)
    assert np.allclose(rated.response.effects[order, 0], (SLOPES - TRUTH.mean()) / 10, atol=0.03)


def test_unrated_documents_are_predicted_within_the_stated_margin(rated):
    response = rated.response
    assert np.isnan(response.known[::4]).all() and np.flatnonzero(np.isnan(response.predicted)).tolist() == [3]
    assert np.corrcoef(response.predicted[::4], TRUTH[::4])[0, 1] > 0.97
    errors = response.predicted[::4] - TRUTH[::4] - np.random.default_rng(2).normal(0, 0.2, 150)
    assert 0.68 < (np.abs(errors) <= response.margin(0.8)).mean() < 0.92


def test_shares_come_from_the_words_alone_and_so_do_not_give_a_rating_away(rated):
    assert np.allclose(rated.doc_topic, families.infer(rated, rated.corpus.counts), atol=1e-6)


def test_contributions_add_up_to_the_prediction(rated):
    response, shares = rated.response, rated.doc_topic[10]
    usual = response.expected(response.typical[None]).item()
    assert usual + response.contributions(shares, 0).sum() == pytest.approx(response.predicted[10], abs=1e-4)


def test_the_response_draws_out_a_faint_theme_that_lda_passes_over():
    """24 subjects compete for 12 topics. Praise and blame fill a tenth of each text, and set its rating."""
    random, subjects = np.random.default_rng(0), plant(documents=900, topics=24, words=300, alpha=0.1)
    topic_word = np.zeros((26, 340))
    topic_word[:24, :300], topic_word[24, 300:320], topic_word[25, 320:] = subjects.topic_word, 0.05, 0.05
    rating = random.random(900)
    shares = np.c_[0.9 * subjects.doc_topic, 0.1 * rating, 0.1 * (1 - rating)]
    fit = fitted(rating, corpus_of(draw_counts(random, shares, topic_word, 80)), topics=12)
    correlation, error = fit.validation
    assert correlation.value > 0.7 and correlation.value > correlation.baselines[BASELINE] + 0.3
    assert not error.unbeaten


def test_a_column_of_noise_is_not_predicted_and_gets_small_effects(rated):
    fit = fitted(np.random.default_rng(0).normal(0, 1, 600), topics=15)
    assert abs(fit.validation[0].value) < 0.25 and fit.validation[1].value > 0.9
    assert np.nanstd(fit.response.predicted) < 0.15 < np.nanstd(rated.response.predicted)


def test_held_out_responses_have_no_say_in_their_own_predictions(rated):
    cells = [None if np.isnan(value) else value for value in rated.response.known]
    cells[row := rated.response.tested[0]] = np.nanmedian(rated.response.known) + 1
    again = fitted(cells).response
    assert again.known[row] != rated.response.known[row]
    assert again.tested_predicted[0] == rated.response.tested_predicted[0]


def test_passages_are_held_out_with_their_whole_text():
    corpus = replace(PLANTED.corpus, sources=np.arange(600, dtype=np.int32) // 5 * 5)
    fit = fitted(TRUTH[corpus.sources], corpus)
    texts = corpus.sources[fit.response.tested]
    assert len(set(texts)) == 24
    assert set(fit.response.tested) == set(np.flatnonzero(np.isin(corpus.sources, texts) & fit.modelled))


def test_classes_get_chances_that_can_be_believed():
    odds = expected(5 * PLANTED.doc_topic[:, :3])
    drawn = np.random.default_rng(0).multinomial(1, odds).argmax(1)
    names = np.array(["Left", "Centre", "Right"])
    fit = fitted([name if row % 3 else None for row, name in enumerate(names[drawn])])
    response, (score,) = fit.response, fit.validation
    assert score.value > score.baselines["Always the commonest class"] + 0.15
    rows = np.flatnonzero(np.isnan(response.known) & fit.modelled)
    right = np.array(response.classes)[response.predicted[rows].astype(int)] == names[drawn[rows]]
    assert right.mean() == pytest.approx(response.chances[rows].mean(), abs=0.08)


def test_too_few_to_hold_out_are_fitted_and_said_to_be_untested():
    cells = [value if row < 20 else None for row, value in enumerate(TRUTH)]
    fit = fitted(cells)
    assert fit.validation == [] and fit.response.margin(0.8) is None
    assert "none can be kept back" in families.remarks(fit.corpus, "supervised")[-1]


def test_the_tilt_settles_on_the_gradient_of_the_responses_log_likelihood():
    rows, pull = np.arange(4, 300), 3
    with cores() as spread:
        sampler = SupervisedSampler(PLANTED.corpus.counts, 5, 1, spread, rows, TRUTH[rows, None], pull)
        sampler.start_from(PLANTED.doc_topic + 1e-6, PLANTED.topic_word + 1e-9)
    for _ in range(30):
        sampler.steer()
    lengths, y = PLANTED.corpus.lengths[rows, None], (TRUTH[rows] - TRUTH[rows].mean()) / TRUTH[rows].std()
    means = sampler.doc_counts[rows] / lengths
    slopes = np.linalg.solve(means.T @ means + RIDGE * np.eye(5), means.T @ y)
    gradient, logs = pull * (y - means @ slopes)[:, None] * slopes / lengths, np.log(sampler.tilt())
    assert np.allclose(logs[rows] - logs[rows, :1], gradient - gradient[:, :1], atol=1e-5)
    assert not logs[300:].any()


def test_logistic_regression_finds_planted_log_odds():
    random = np.random.default_rng(0)
    shares, slopes = random.dirichlet(np.full(4, 0.3), 8000), random.normal(0, 1.5, (4, 3))
    targets = random.multinomial(1, expected(shares @ slopes)).astype(float)
    found = Regression.of(shares, targets).coefficients(1)
    assert np.abs(expected(shares @ found) - expected(shares @ slopes)).max() < 0.05


def read(cells, kind="automatic"):
    return values.read(with_column(corpus_of(np.ones((len(cells), 2))), "y", cells), "y", kind)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1 star", "2 Stars", "3.5 stars", "4"], [1, 2, 3.5, 4]),
        (["1/5", "2 / 5", "4 out of 5", "5/5", "3/5", "7/10"], [1, 2, 4, 5, 3, np.nan]),
        (["10%", "12.5 %", "−3%"], [10, 12.5, -3]),
        (["$1,200", "$15", "$2,000.50"], [1200, 15, 2000.5]),
        (["1,5", "2,25", "3", "4", "5", "keine"], [1.5, 2.25, 3, 4, 5, np.nan]),
        (["1", "2", "3", "4", "5", "inf"], [1, 2, 3, 4, 5, np.nan]),
        (["1", "2", "3", "4", "5", "1e300"], [1, 2, 3, 4, 5, np.nan]),
    ],
)
def test_numbers_are_read_as_people_write_them(cells, numbers):
    found = read(cells)
    assert not found.classes and np.array_equal(found.known, numbers, equal_nan=True)


def test_two_values_are_classes_and_codes_can_be():
    assert read(["0"] * 5 + ["1"] * 6).classes == ["1", "0"]
    assert read(["0", "1", "2"] * 5).classes == []
    assert read(["1970s", "1980s", "1990s"] * 5).classes == ["1970s", "1980s", "1990s"]
    assert read(["0", "1", "2"] * 5, "class").classes == ["0", "1", "2"]
    assert read(["Yes", "yes", "No"] * 5).classes == ["Yes", "No"]


def test_what_is_missing_is_counted_and_named():
    cells = ["Whig"] * 290 + ["Tory"] * 290 + ["Radical"] * 2 + [None] * 18
    rare, missing = families.remarks(with_column(PLANTED.corpus, "Party", cells), "supervised", response="party")
    assert "In 2 documents" in rare and "“Radical”" in rare and "20 of 599" in missing


@pytest.mark.parametrize(
    ("cells", "settings", "cause"),
    [
        ([f"note {row}" for row in range(600)], {}, "needs a column of numbers or classes"),
        (["7"] * 600, {}, "needs a column of numbers or classes"),
        ([1, 2, 3] + [None] * 597, {}, "At least 10 documents"),
        (["a", "b"] * 300, {"response_kind": "number"}, "need a number in y"),
    ],
)
def test_a_column_that_cannot_be_predicted_is_refused(cells, settings, cause):
    with pytest.raises(ModelingError, match=cause):
        families.check(with_column(PLANTED.corpus, "y", cells), "supervised", **settings)


def test_the_passages_of_one_text_count_once():
    corpus = replace(PLANTED.corpus, sources=np.arange(600, dtype=np.int32) // 10 * 10)
    corpus = with_column(corpus, "party", ["Whig"] * 280 + ["Tory"] * 280 + ["Radical"] * 10 + [None] * 30)
    corpus = with_column(corpus, "title", [f"Speech {row // 20}" for row in range(600)])
    assert values.suitable(corpus) == ["party"]
    rare, missing = families.remarks(corpus, "supervised")
    assert "In 1 document," in rare and "“Radical”" in rare and "4 of 60" in missing
    with pytest.raises(ModelingError, match="At least 10 documents"):
        families.check(with_column(corpus, "y", [1] * 10 + [2] * 10 + [3] * 10), "supervised", response="y")


def test_a_held_out_extreme_does_not_widen_the_range_of_its_own_prediction(rated):
    cells, tested = np.clip(TRUTH, -0.5, 1).round(2), rated.response.tested
    cells[::4] = np.nan
    cells[tested[TRUTH[tested].argmax()]] = 9
    response = fitted([None if np.isnan(cell) else cell for cell in cells]).response
    assert response.bounds == [-0.5, 9] and response.tested_predicted.max() == 1

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import brentq, minimize
from scipy.special import softmax

import modeling
from modeling import families
from modeling.errors import ModelingError
from modeling.families.correlated import estimate, laplace, layout
from modeling.kernels.products import table
from modeling.kernels.runtime import csr_arrays
from modeling.parts.correlations import Correlations
from tests.planted import corpus_of, draw_counts, match

TOPICS = 10
CENTRING = np.eye(TOPICS) - 1 / TOPICS


def planted(correlations, documents=1500, seed=0):
    """Counts, topics, and the distribution of the centred log shares."""
    random = np.random.default_rng(seed)
    covariance = np.eye(TOPICS)
    for (first, second), value in correlations.items():
        covariance[first, second] = covariance[second, first] = value
    mean, topic_word = np.linspace(-0.5, 0.5, TOPICS), random.dirichlet(np.full(400, 0.03), TOPICS)
    shares = softmax(random.multivariate_normal(mean, 3 * covariance, documents), 1)
    return (
        draw_counts(random, shares, topic_word, 100),
        topic_word,
        Correlations(mean, 3 * CENTRING @ covariance @ CENTRING),
    )


@pytest.mark.parametrize("correlations", [{(0, 1): 0.8, (2, 7): 0.6, (4, 5): -0.7}, {}], ids=["some", "none"])
def test_planted_correlations_are_recovered_and_none_is_invented(correlations):
    counts, topic_word, truth = planted(correlations)
    fit = modeling.fit(corpus_of(counts), "correlated", topics=TOPICS)
    order, distances = match(topic_word, fit.topic_word)
    assert distances.max() < 0.25  # LDA, which blends the pair that is most correlated, is 0.34 away.
    assert np.abs(fit.correlations.matrix[np.ix_(order, order)] - truth.matrix).max() < 0.15
    assert np.abs(fit.correlations.mean[order] - truth.mean).max() < 0.3
    assert fit.trace.converged and fit.trace.values[-1] > fit.trace.values[0]


def test_a_few_words_of_one_topic_raise_the_share_of_its_partner():
    _, topic_word, truth = planted({(0, 1): 0.8}, documents=1)
    counts = draw_counts(np.random.default_rng(1), np.eye(TOPICS)[:1], topic_word, 10)
    shares = estimate.shares_of(counts, topic_word, truth)[0]
    assert shares[1] > 3 * shares[2:].max()


def log_joint(eta, row, topic_word, prior):
    away = eta - prior.mean
    return row @ np.log(softmax(eta) @ topic_word + 1e-10) - away @ np.linalg.pinv(prior.covariance) @ away / 2


def test_the_mode_is_the_one_that_a_general_optimiser_finds():
    counts, topic_word, prior = planted({(0, 1): 0.8}, documents=5)
    counts[[4]] *= 1000  # A long document, whose words overwhelm the prior.
    for row, shares in zip(counts.toarray(), estimate.shares_of(counts, topic_word, prior), strict=True):
        best = minimize(lambda eta, row=row: -log_joint(eta, row, topic_word, prior), prior.mean).x
        assert np.allclose(shares, softmax(best), atol=1e-3)


def test_the_density_is_the_plain_one():
    counts, topic_word, prior = planted({(0, 1): 0.8}, documents=5)
    modes = np.random.default_rng(0).normal(size=(5, TOPICS)).astype(np.float32)
    expected = sum(log_joint(*each, topic_word, prior) for each in zip(modes, counts.toarray(), strict=True))
    given = table(400, TOPICS, topic_word.T + 1e-10), prior.mean.astype(np.float32), estimate._precision(prior)
    assert laplace.find_modes(0, 5, *csr_arrays(counts), *given, 1, 0.0, modes) == pytest.approx(expected, rel=1e-5)


def test_a_posterior_covariance_is_the_pseudo_inverse_of_the_curvature():
    prior = planted({(0, 1): 0.8}, documents=1)[2]
    modes = np.random.default_rng(0).normal(size=(1, TOPICS)).astype(np.float32)
    shares, sums = softmax(modes[0].astype(float)), np.zeros((TOPICS, 16))
    curvature = np.linalg.pinv(prior.covariance) + 50 * (np.diag(shares) - np.outer(shares, shares))
    logs = laplace.add_covariances(np.arange(1), np.float32([50]), modes, estimate._precision(prior), sums)
    assert np.allclose(CENTRING @ sums[:, :TOPICS] @ CENTRING, np.linalg.pinv(curvature, 1e-9), atol=1e-4)
    assert logs == pytest.approx(-np.log(np.linalg.eigvalsh(curvature)[1:]).sum(), abs=1e-3)


def test_a_token_is_left_out_of_the_counts_that_place_it():
    word, one_token, shares = np.array([0.004, 0.02]), np.array([0.002, 0.0001]), np.array([0.7, 0.3])
    precision = np.array([[2, -2], [-2, 2]])
    own = one_token + word / (precision.diagonal() + 3 * shares)
    chance = brentq(lambda chance: (shares * word / (chance + shares * own)).sum() - 1, 1e-9, 1)
    sums, modes = table(1, 2), np.log([shares]).astype(np.float32)
    cells = csr_arrays(sparse.csr_array([[3]]))
    document = np.float32([3]), table(2, 2, precision), modes
    laplace.count_words(0, 1, *cells, table(1, 2, word), table(1, 2, one_token), *document, sums)
    assert np.allclose(sums[0, :2], 3 * shares * word / (chance + shares * own), rtol=1e-3)


@pytest.mark.parametrize("topics", [2, 3, 24, 60])
def test_on_the_graph_no_two_topics_collide_and_linked_ones_are_near(topics):
    groups = np.random.default_rng(0).permutation(topics) // 3
    linked = groups[:, None] == groups
    places = layout.places(np.where(linked, 0.7, -0.05) + 0.3 * np.eye(topics))
    distances = np.linalg.norm(places[:, None] - places, axis=2)
    others = ~np.eye(topics, dtype=bool)
    assert distances[others].min() >= 1
    assert distances[linked & others].mean() < 1.6


def test_too_many_topics_are_refused():
    with pytest.raises(ModelingError, match="at most 500"):
        families.check(corpus_of(np.eye(3)), "correlated", topics=501)

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

import modeling
from modeling import families
from tests.planted import corpus_of, hellinger, match, plant


def test_the_result_depends_on_the_seed_and_not_on_the_threads(monkeypatch):
    corpus = plant(documents=1500, length=300).corpus  # Enough for sixteen tiles.

    def topics(threads, seed):
        monkeypatch.setenv("TOPICARIUM_THREADS", str(threads))
        fit = modeling.fit(corpus, topics=5, seed=seed, sweeps=20)
        return fit.topic_word.tobytes(), fit.doc_topic.tobytes(), fit.trace

    assert topics(1, seed=1) == topics(3, seed=1) == topics(8, seed=1) != topics(3, seed=2)


@pytest.mark.parametrize("scale", [0.3, 2])
def test_the_prior_is_learned(scale):
    alpha = scale * np.array([0.1, 0.2, 0.4, 0.8])
    planted = plant(documents=1500, topics=4, alpha=alpha)
    fit = modeling.fit(planted.corpus, topics=4)
    assert fit.prior[match(planted.topic_word, fit.topic_word)[0]] == pytest.approx(alpha, rel=0.2)


@pytest.mark.parametrize(("documents", "length"), [(6000, 8), (600, 150), (60, 2000)])
def test_many_topics_are_recovered_from_texts_of_any_length(documents, length):
    planted = plant(documents, topics=20, words=600, length=length, alpha=0.05, beta=0.02)
    fit = modeling.fit(planted.corpus, topics=20)
    assert np.count_nonzero(match(planted.topic_word, fit.topic_word)[1] < 0.25) >= 17
    assert fit.trace.converged


def test_every_seed_finds_every_planted_topic():
    planted = plant(300, topics=20, words=600, length=80, alpha=0.05, beta=0.02)  # A random start often misses one.
    for seed in range(10):
        fit = modeling.fit(planted.corpus, topics=20, seed=seed)
        assert match(planted.topic_word, fit.topic_word)[1].max() < 0.25


@pytest.mark.parametrize("seed", range(3))
def test_small_themes_with_words_of_their_own_are_found(seed):
    random, topics = np.random.default_rng(seed), np.kron(np.eye(8), np.full(100, 0.01))
    sizes = 300, 200, 200, 100, 60, 40, 30, 20
    corpus = corpus_of(np.vstack([random.multinomial(60, *each) for each in zip(topics, sizes, strict=True)]))
    assert match(topics, modeling.fit(corpus, topics=8, seed=seed).topic_word)[1].max() < 0.3


@pytest.mark.parametrize(
    ("documents", "topics", "asked", "used"),
    [
        (500, 200, None, "anchors"),
        (500, 201, None, "random"),
        (40, 20, None, "anchors"),
        (40, 21, None, "random"),
        (40, 201, "anchors", "anchors"),
    ],
)
def test_the_start_suits_the_size_of_the_job_and_is_recorded(documents, topics, asked, used):
    fit = modeling.fit(plant(documents).corpus, topics=topics, begin=asked, sweeps=20)
    assert fit.method.options["begin"] == used


def test_a_refit_of_a_model_from_elsewhere_claims_no_anchors():
    imported = replace(modeling.fit(plant().corpus, topics=5, sweeps=20), method=None)
    assert "anchor" not in families.get("lda").described(modeling.revise(imported, merge=[(1, 2)]).method)


@pytest.mark.parametrize("begin", ["anchors", "random"])
@pytest.mark.parametrize("sweeps", [20, 47])
def test_it_makes_the_sweeps_that_were_asked_for(begin, sweeps):
    assert modeling.fit(plant().corpus, topics=5, begin=begin, sweeps=sweeps).trace.steps[-1] == sweeps


def test_a_large_corpus_finds_its_anchors_in_a_sample(monkeypatch):
    planted = plant(documents=3000, topics=8)
    monkeypatch.setattr("modeling.kernels.anchors.MOST_CELLS", planted.corpus.counts.nnz // 10)
    assert match(planted.topic_word, modeling.fit(planted.corpus, topics=8).topic_word)[1].max() < 0.1


def test_it_runs_on_while_it_improves(monkeypatch):
    corpus = plant(topics=20, words=600).corpus
    monkeypatch.setattr("modeling.kernels.schedule.USUAL_SWEEPS", 11)  # A plan of 21 sweeps, which is far too few.
    stopped, free = (modeling.fit(corpus, topics=20, sweeps=sweeps, begin="random").trace for sweeps in (20, None))
    assert (stopped.steps[-1], stopped.converged) == (20, False)
    assert free.converged and free.steps[-1] > 20 and free.values[-1] > stopped.values[-1]


def test_documents_and_words_past_two_byte_numbers():
    size = 2**16 + 100
    counts = sparse.hstack([sparse.eye_array(size), sparse.csr_array(np.eye(2)[np.arange(size) % 2] * 5)])
    fit = modeling.fit(corpus_of(counts), topics=2, sweeps=60)
    theme = fit.doc_topic.argmax(1)
    assert (theme[::2] == theme[0]).all() and (theme[1::2] != theme[0]).all()


def test_a_model_fitted_elsewhere_infers_even_with_words_that_no_topic_has():
    planted = plant()
    fit = modeling.fit(planted.corpus, topics=5, sweeps=20)
    topic_word = planted.topic_word.astype(np.float32)
    topic_word[:, 0] = 0
    imported = replace(fit, topic_word=topic_word / topic_word.sum(1, keepdims=True), prior=None, method=None)
    counts, truth = planted.more(50)
    assert hellinger(families.infer(imported, counts), truth).mean() < 0.15
    assert np.allclose(families.infer(imported, sparse.csr_array(np.eye(1, 200, dtype=int))), 0.2)


def test_the_sentence_for_a_paper_names_the_sampler_that_made_the_fit():
    made, described = modeling.fit(plant().corpus, topics=5, sweeps=20).method, families.get("lda").described
    assert "shifted-tower" in described(made) and "AD-LDA" not in described(made)
    assert "AD-LDA" in described(replace(made, versions={**made.versions, "distributed": "2026.1"}))
    assert "shifted-tower" not in described(replace(made, versions={"Topicarium": "0.1.0"}))

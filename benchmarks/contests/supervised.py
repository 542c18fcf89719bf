"""Supervised LDA on a number: `--set response=FIELD`.

A tenth of a corpus is too few documents to tell two correlations apart, so engines learn from only half of the
training documents, and predict all the rest.
"""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy import sparse

from benchmarks import peers
from benchmarks.contests import Contest, Stops, Task, column_of, plain_corpus, timed_fit
from benchmarks.lda_engines import SWEEPS, word_lists
from benchmarks.measure import PREDICTIVE_SLACK, Meter
from modeling import families
from modeling.analysis.predictive import predictive
from modeling.machine import threads

Outcome = tuple[np.ndarray, np.ndarray]  # The topics, and the predictions.


def halves(task: Task) -> tuple[sparse.csr_array, np.ndarray, sparse.csr_array, np.ndarray]:
    """Counts and standardised responses to learn from, and those to predict."""
    counts = sparse.vstack([task.train, task.test], "csr")
    values = np.array([float(each[task.given["response"]]) for each in task.train_records + task.test_records])
    values, rows = (values - values.mean()) / values.std(), np.arange(len(values))
    learned = (rows % 2 == 0) & (rows < task.train.shape[0])
    return counts[learned], values[learned], counts[~learned], values[~learned]


def ours(task: Task) -> Stops:
    """Its time includes its own test, and the plain LDA that it is compared with there."""
    counts, values, others, _ = halves(task)
    column = column_of([[str(value)] for value in values])
    fit, meter = timed_fit(replace(plain_corpus(counts), metadata={"y": column}), "supervised", task)
    assert fit.response
    yield fit.trace.steps[-1], (fit.topic_word, fit.response.expected(families.infer(fit, others))[:, 0]), meter


def tomotopy(task: Task, **settings: list[float]) -> Stops:
    import tomotopy

    counts, values, others, _ = halves(task)
    meter, model = Meter(), tomotopy.SLDAModel(k=task.topics, vars="l", seed=task.seed, **settings)
    for words, value in zip(word_lists(counts), values, strict=True):
        model.add_doc(words, [value])
    for stop, topic_word, _ in peers.tomotopy(task, model, SWEEPS, meter):
        documents = [model.make_doc(words) for words in word_lists(others)]
        model.infer(documents, 50, workers=threads())
        yield stop, (topic_word, np.array([model.estimate(each)[0] for each in documents])), meter


def topica(task: Task, inference: str, stops: tuple[int, ...]) -> Stops:
    import topica

    counts, values, others, _ = halves(task)
    make = partial(topica.SupervisedLDA, task.topics, seed=task.seed, inference=inference)
    runs = peers.topica_models(counts, make, stops, values.tolist(), num_threads=threads(), progress=False)
    for stop, model, meter in runs:
        yield stop, (peers.topica_topics(task, model), np.array(model.predict(list(word_lists(others))))), meter


def score(task: Task, outcome: Outcome) -> dict[str, float]:
    counts, _, others, truth = halves(task)
    seen = np.flatnonzero(counts.sum(0))  # Peers give no weight at all to a word that they never saw.
    words = predictive(outcome[0][:, seen], others[:1000][:, seen])
    return {"correlation": float(np.corrcoef(outcome[1], truth)[0, 1]), "predictive": words}


CONTEST = Contest(
    ours,
    {
        "tomotopy": tomotopy,
        "tomotopy-pulled": partial(tomotopy, glm_param=[1 / 16]),  # About our own σ².
        "topica": partial(topica, inference="variational", stops=(10, 25)),
        "topica-gibbs": partial(topica, inference="gibbs", stops=SWEEPS[:1]),
    },
    score,
    {"correlation": 0.02, "predictive": PREDICTIVE_SLACK},
)

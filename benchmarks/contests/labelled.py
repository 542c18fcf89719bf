"""Labelled LDA: `--set labels=FIELD,FIELD`. A document has one label from each of those fields.

Every engine's topics are read in the same way: a held-out document gets the labels with the largest shares, as many as
it truly has, and the score is the part of them that are right.
"""

from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from benchmarks import peers
from benchmarks.contests import Contest, Stops, Task, column_of, plain_corpus, timed_fit
from benchmarks.lda_engines import SWEEPS, word_lists
from benchmarks.measure import PREDICTIVE_SLACK, Meter
from modeling.analysis.predictive import predictive
from modeling.kernels.fold_in import fold_in
from modeling.machine import threads

Outcome = tuple[np.ndarray, list[str]]  # The topics, and the label of each.
STOPS = (100, *SWEEPS)  # Labels leave little to search for, so peers are also given a short run.


def labels_of(task: Task, records: list[dict[str, Any]]) -> list[list[str]]:
    return [[f"{field}={record.get(field)}" for field in task.given["labels"].split(",")] for record in records]


def ours(task: Task) -> Stops:
    """Its time includes reading the cells, and its own test."""
    cells = [["; ".join(labels)] for labels in labels_of(task, task.train_records)]
    corpus = replace(plain_corpus(task.train), metadata={"labels": column_of(cells)})
    fit, meter = timed_fit(corpus, "labelled", task, min_labelled=1)
    assert fit.names is not None
    yield fit.trace.steps[-1], (fit.topic_word, fit.names.tolist()), meter


def tomotopy(task: Task) -> Stops:
    """With one topic for each label and no latent ones, its PLDAModel is what it recommends for labelled LDA."""
    import tomotopy

    meter, model = Meter(), tomotopy.PLDAModel(seed=task.seed)
    for words, labels in zip(word_lists(task.train), labels_of(task, task.train_records), strict=True):
        model.add_doc(words, labels)
    for stop, topic_word, _ in peers.tomotopy(task, model, STOPS, meter):
        yield stop, (topic_word, list(model.topic_label_dict)), meter


def topica(task: Task) -> Stops:
    import topica

    make = partial(topica.LabeledLDA, seed=task.seed, num_threads=threads())
    labels = labels_of(task, task.train_records)
    for stop, model, meter in peers.topica_models(task.train, make, STOPS, labels, progress=False):
        yield stop, (peers.topica_topics(task, model), list(model.labels)), meter


def score(task: Task, outcome: Outcome) -> dict[str, float]:
    (topic_word, names), truth = outcome, labels_of(task, task.test_records)
    sizes = Counter(label for labels in labels_of(task, task.train_records) for label in labels)
    shares = fold_in(topic_word, task.test, np.array([sizes[name] for name in names]) / sizes.total())
    chosen = np.array(names)[np.argsort(-shares, axis=1)[:, : len(truth[0])]]
    right = np.mean([np.isin(own, labels) for own, labels in zip(chosen, truth, strict=True)])
    return {"right": float(right), "predictive": predictive(topic_word, task.test)}


CONTEST = Contest(
    ours, {"tomotopy": tomotopy, "topica": topica}, score, {"right": 0.02, "predictive": PREDICTIVE_SLACK}
)

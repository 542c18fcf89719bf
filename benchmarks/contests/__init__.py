"""One module for each family, named for its key, that defines `CONTEST`: who races it, and how they are judged."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import sparse

import modeling
from benchmarks.measure import NPMI_SLACK, PREDICTIVE_SLACK, Meter
from modeling.analysis.coherence import npmi
from modeling.analysis.predictive import predictive
from modeling.column import Column, ColumnBuilder
from modeling.subsets import without_documents

WARMING_DOCUMENTS = 200


@dataclass(frozen=True)
class Task:
    """What every engine is given. Records are the corpus file's own, one for each row of the counts."""

    train: sparse.csr_array
    test: sparse.csr_array
    train_records: list[dict[str, Any]]
    test_records: list[dict[str, Any]]
    topics: int
    seed: int
    given: dict[str, str]  # From `--set NAME=VALUE`: a column's name, say, or the path of a side table.


# An engine yields (sweeps or passes so far, outcome, meter) wherever it can be scored. The outcome is whatever the
# contest's `score` takes. Only training is inside `meter.timing()`; making a peer's own input is not.
Stops = Iterator[tuple[int, Any, Meter]]
Engine = Callable[[Task], Stops]


def topic_quality(task: Task, topic_word: np.ndarray) -> dict[str, float]:
    return {"predictive": predictive(topic_word, task.test), "npmi": float(npmi(topic_word, task.train).mean())}


@dataclass(frozen=True)
class Contest:
    ours: Engine
    peers: dict[str, Engine]  # If there are none, our LDA is timed instead.
    score: Callable[[Task, Any], dict[str, float]] = topic_quality  # Higher is better.
    # The scores that count, and how far below the best peer each may be. The first decides which peer is the best.
    slack: dict[str, float] = field(default_factory=lambda: {"predictive": PREDICTIVE_SLACK, "npmi": NPMI_SLACK})


def plain_corpus(counts: sparse.csr_array) -> modeling.Corpus:
    return modeling.Corpus.from_counts(counts, map(str, range(counts.shape[1])))


def column_of(rows: list[list[str]]) -> Column:
    """From each document's values."""
    builder = ColumnBuilder()
    for row, values in enumerate(rows):
        builder.add(row, values)
    return builder.build(len(rows))


def timed_fit(corpus: modeling.Corpus, key: str, task: Task, **settings: Any) -> tuple[modeling.TopicFit, Meter]:
    """Our fit, from the counts to a checked result. An untimed fit of a few documents loads the kernels first."""
    settings = {"topics": task.topics, "seed": task.seed, **settings}
    few = np.linspace(0, len(corpus) - 1, WARMING_DOCUMENTS).astype(int)
    try:
        modeling.fit(without_documents(corpus, np.setdiff1d(np.arange(len(corpus)), few)), key, **settings)
    except modeling.ModelingError:  # They were too few for this family.
        modeling.fit(corpus, key, **settings)
    meter = Meter()
    with meter.timing():
        return modeling.fit(corpus, key, **settings), meter


def on_counts(key: str, **settings: Any) -> Engine:
    """Our engine, for a family that needs only counts and is judged by its topics."""

    def engine(task: Task) -> Stops:
        fit, meter = timed_fit(plain_corpus(task.train), key, task, **settings)
        yield fit.trace.steps[-1], fit.topic_word, meter

    return engine

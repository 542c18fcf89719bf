"""DMR on one category. Name its column with `--set covariate=party`."""

from dataclasses import replace

import numpy as np

from benchmarks import peers
from benchmarks.contests import Contest, Stops, Task, column_of, plain_corpus, timed_fit
from benchmarks.lda_engines import SWEEPS, word_lists
from benchmarks.measure import Meter
from modeling.machine import threads


def categories(task: Task) -> list[str]:
    return [str(record.get(task.given["covariate"]) or "none") for record in task.train_records]


def ours(task: Task) -> Stops:
    corpus = replace(plain_corpus(task.train), metadata={"category": column_of([[each] for each in categories(task)])})
    fit, meter = timed_fit(corpus, "dmr", task, covariates="category")
    yield fit.trace.steps[-1], fit.topic_word, meter


def run_tomotopy(task: Task) -> Stops:
    import tomotopy

    meter, model = Meter(), tomotopy.DMRModel(k=task.topics, seed=task.seed)
    for words, value in zip(word_lists(task.train), categories(task), strict=True):
        model.add_doc(words, metadata=value)
    return peers.tomotopy(task, model, SWEEPS, meter)


def run_topica(task: Task) -> Stops:
    import topica

    codes, settings = np.unique_inverse(categories(task))[1], {"seed": task.seed, "num_threads": threads()}
    indicators = np.eye(codes.max() + 1)[codes, 1:]  # It adds the intercept.
    return peers.topica(task, lambda: topica.DMR(task.topics, **settings), SWEEPS, indicators, progress=False)


CONTEST = Contest(ours, {"tomotopy": run_tomotopy, "topica": run_topica})

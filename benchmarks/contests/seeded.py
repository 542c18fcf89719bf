"""Seeded LDA. The lists are made by rule: five words of middling frequency, each with the four that go most with it."""

import numpy as np

from benchmarks import peers
from benchmarks.contests import Contest, Stops, Task, timed_fit, topic_quality
from benchmarks.lda_engines import SWEEPS, word_lists
from benchmarks.measure import NPMI_SLACK, PREDICTIVE_SLACK, Meter
from modeling import Corpus
from modeling.machine import threads

RANKS, LIST_WORDS, TOP_WORDS = (100, 200, 300, 400, 500), 5, 25
LETTERS = str.maketrans("0123456789", "bcdfghjklm")


def lists_of(task: Task) -> list[list[int]]:
    uses = (task.train > 0).astype(np.float32)
    spreads = uses.sum(0)
    firsts = np.argsort(-spreads, kind="stable")[list(RANKS)]
    cosines = (uses[:, firsts].T @ uses).toarray() / np.sqrt(spreads + 10)
    return np.argsort(-cosines, axis=1, kind="stable")[:, :LIST_WORDS].tolist()


def ours(task: Task) -> Stops:
    words = [f"w{word}".translate(LETTERS) for word in range(task.train.shape[1])]  # A number is not read as a word.
    lines = [f"{at}: {', '.join(words[word] for word in each)}" for at, each in enumerate(lists_of(task))]
    fit, meter = timed_fit(Corpus.from_counts(task.train, words), "seeded", task, seed_words=lines)
    assert fit.names is not None
    yield fit.trace.steps[-1], fit.topic_word[np.lexsort((fit.names, fit.names == ""))], meter


def tomotopy(task: Task) -> Stops:
    """Its LDA, with the prior that we give to each seed word."""
    import tomotopy

    meter, model, uses = Meter(), tomotopy.LDAModel(k=task.topics, seed=task.seed), task.train.sum(0)
    for words in word_lists(task.train):
        model.add_doc(words)
    lists = lists_of(task)
    for word in {word for each in lists for word in each}:
        model.set_word_prior(str(word), {at: uses[word] / 2 for at, each in enumerate(lists) if word in each})
    return peers.tomotopy(task, model, SWEEPS, meter)


def topica(task: Task) -> Stops:
    import topica

    lists = {str(at): list(map(str, each)) for at, each in enumerate(lists_of(task))}
    settings = {"residual": task.topics - len(lists), "seed": task.seed, "num_threads": threads()}
    return peers.topica(task, lambda: topica.SeededLDA(lists, **settings), SWEEPS, progress=False)


def score(task: Task, topic_word: np.ndarray) -> dict[str, float]:
    """A seed is kept if it is among its own topic’s top words. The seeded topics come first."""
    kept = [np.isin(each, np.argsort(-topic_word[at])[:TOP_WORDS]) for at, each in enumerate(lists_of(task))]
    return topic_quality(task, topic_word) | {"seeds kept": float(np.mean(kept))}


CONTEST = Contest(
    ours,
    {"tomotopy": tomotopy, "topica": topica},
    score,
    {"predictive": PREDICTIVE_SLACK, "npmi": NPMI_SLACK, "seeds kept": 0.1},
)

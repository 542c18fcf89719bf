"""How each peer is run in a contest: given its own form of the input, timed, and asked for its topics."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from scipy import sparse

from benchmarks.contests import Stops, Task
from benchmarks.lda_engines import word_lists
from benchmarks.measure import Meter
from modeling.machine import threads


def tf_idf(counts: sparse.csr_array) -> sparse.csr_matrix:
    from sklearn.feature_extraction.text import TfidfTransformer

    return TfidfTransformer().fit_transform(counts)


def scikit_learn(matrix: Any, make: Callable[[int], Any], lengths: Iterable[int]) -> Stops:
    """`make(length)` is an estimator, fitted anew for each length."""
    for length in lengths:
        meter = Meter()
        with meter.timing():
            model = make(length).fit(matrix)
        yield length, model.components_, meter


def gensim(matrix: Any, train: Callable[..., Any], lengths: Iterable[int]) -> Stops:
    """`train(length, corpus=, id2word=)` is a trained model."""
    from gensim.matutils import Sparse2Corpus

    corpus = list(Sparse2Corpus(sparse.csr_matrix(matrix), documents_columns=False))
    words = {word: str(word) for word in range(matrix.shape[1])}
    for length in lengths:
        meter = Meter()
        with meter.timing():
            model = train(length, corpus=corpus, id2word=words)
        yield length, model.get_topics(), meter


def topica(task: Task, make: Callable[[], Any], lengths: Iterable[int], *more: Any, **settings: Any) -> Stops:
    """`make()` is a model, whose `fit` takes `more` after the corpus."""
    for length, model, meter in topica_models(
        task.train, make, lengths_for(task, "topica", lengths), *more, **settings
    ):
        yield length, topica_topics(task, model), meter
        del model  # Or the next would be measured with this one's memory.


def topica_models(
    counts: sparse.csr_array, make: Callable[[], Any], lengths: Iterable[int], *more: Any, **settings: Any
) -> Stops:
    """It cannot go on from where it stopped, so each length is a fit of its own. A length of 0 is its default."""
    from topica import Corpus

    corpus = Corpus.from_documents(list(word_lists(counts)))
    for length in lengths:
        meter, model = Meter(), make()
        with meter.timing():
            model.fit(corpus, *more, **settings, **({"iters": length} if length else {}))
        yield length, model, meter
        del model


def topica_topics(task: Task, model: Any) -> np.ndarray:
    return _in_order(task, model.topic_word, model.vocabulary)


def tomotopy(task: Task, model: Any, lengths: Iterable[int], meter: Meter) -> Stops:
    """Train a model that has its documents. The meter is from before it was given them, to count their memory."""
    for length in lengths_for(task, "tomotopy", lengths):
        with meter.timing():
            model.train(length - model.global_step, workers=threads())
        live = filter(getattr(model, "is_live_topic", lambda topic: True), range(model.k))
        yield length, _in_order(task, [model.get_topic_word_dist(topic) for topic in live], model.used_vocabs), meter


def tomotopy_on_counts(task: Task, make: Callable[[], Any], lengths: Iterable[int]) -> Stops:
    meter, model = Meter(), make()
    for words in word_lists(task.train):
        model.add_doc(words)
    return tomotopy(task, model, lengths, meter)


def lengths_for(task: Task, peer: str, usual: Iterable[int]) -> list[int]:
    """The sweeps at which a peer is scored. `--set PEER=20,50` gives others."""
    return list(map(int, task.given[peer].split(","))) if peer in task.given else list(usual)


def _in_order(task: Task, topics: Any, words: Iterable[str]) -> np.ndarray:
    topic_word = np.zeros((len(topics), task.train.shape[1]), np.float32)
    topic_word[:, np.array(list(words), int)] = topics
    return topic_word

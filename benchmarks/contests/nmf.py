"""NMF of tf-idf weights under squared error, judged by that error and by coherence."""

import numpy as np
from scipy.optimize import nnls

from benchmarks import peers
from benchmarks.contests import Contest, Stops, Task, plain_corpus, timed_fit
from benchmarks.measure import NPMI_SLACK
from modeling.analysis.coherence import npmi
from modeling.machine import threads

ITERATIONS, PASSES = (30, 200), (1, 5)


def ours(task: Task) -> Stops:
    fit, meter = timed_fit(plain_corpus(task.train), "nmf", task)
    yield fit.trace.steps[-1], fit.topic_word * fit.rarity, meter


def scikit_learn(task: Task) -> Stops:
    from sklearn.decomposition import NMF

    weights = peers.tf_idf(task.train)
    return peers.scikit_learn(weights, lambda n: NMF(task.topics, max_iter=n, random_state=task.seed), ITERATIONS)


def gensim(task: Task) -> Stops:
    from gensim.models import Nmf

    weights, settings = peers.tf_idf(task.train), {"num_topics": task.topics, "random_state": task.seed}
    return peers.gensim(weights, lambda passes, **given: Nmf(passes=passes, **given, **settings), PASSES)


def topica(task: Task) -> Stops:
    from topica import NMF

    return peers.topica(task, lambda: NMF(task.topics, seed=task.seed), ITERATIONS, num_threads=threads())


def score(task: Task, factors: np.ndarray) -> dict[str, float]:
    """The percentage of the weights' sum of squares that these factors explain, given the best mix for each text."""
    basis, triangle = np.linalg.qr(factors.T.astype(np.float64))
    places = peers.tf_idf(task.train) @ basis
    explained = np.mean([place @ place - nnls(triangle, place)[1] ** 2 for place in places])
    return {"explained %": 100 * float(explained), "npmi": float(npmi(factors, task.train).mean())}


PEERS = {"scikit-learn": scikit_learn, "gensim": gensim, "topica": topica}
CONTEST = Contest(ours, PEERS, score, {"explained %": 0.05, "npmi": NPMI_SLACK})

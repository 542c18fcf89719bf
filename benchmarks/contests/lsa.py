"""The leading singular vectors of tf-idf weights, judged by how much of those weights they span."""

import numpy as np

from benchmarks import peers
from benchmarks.contests import Contest, Stops, Task, plain_corpus, timed_fit
from modeling.machine import threads


def ours(task: Task) -> Stops:
    fit, meter = timed_fit(plain_corpus(task.train), "lsa", task)
    assert fit.poles
    yield fit.trace.steps[-1], fit.poles.loadings, meter


def scikit_learn(task: Task, algorithm: str = "randomized") -> Stops:
    from sklearn.decomposition import TruncatedSVD

    def make(steps: int) -> TruncatedSVD:
        return TruncatedSVD(task.topics, algorithm=algorithm, n_iter=steps, random_state=task.seed)

    return peers.scikit_learn(peers.tf_idf(task.train), make, (5, 10) if algorithm == "randomized" else (0,))


def gensim(task: Task) -> Stops:
    from gensim.models import LsiModel

    weights, settings = peers.tf_idf(task.train), {"num_topics": task.topics, "random_seed": task.seed}
    return peers.gensim(weights, lambda steps, **given: LsiModel(power_iters=steps, **given, **settings), (2, 5))


def topica(task: Task) -> Stops:
    from topica import LSA

    return peers.topica(task, lambda: LSA(task.topics, seed=task.seed), (0,), num_threads=threads())


def score(task: Task, axes: np.ndarray) -> dict[str, float]:
    places = peers.tf_idf(task.train) @ np.linalg.qr(axes.T.astype(np.float64))[0]
    return {"explained %": 100 * float((places**2).sum(1).mean())}


PEERS = {"scikit-learn": scikit_learn, "ARPACK": lambda task: scikit_learn(task, "arpack")}
CONTEST = Contest(ours, {**PEERS, "gensim": gensim, "topica": topica}, score, {"explained %": 0.05})

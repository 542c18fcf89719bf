"""No peer has pLSA by that name. NMF of the counts under Kullback-Leibler loss has the same objective."""

from benchmarks import peers
from benchmarks.contests import Contest, Stops, Task, on_counts
from modeling.machine import threads

LOSS, ITERATIONS = "kullback-leibler", (30, 200)


def scikit_learn(task: Task) -> Stops:
    from sklearn.decomposition import NMF

    settings = {"beta_loss": LOSS, "solver": "mu", "random_state": task.seed}
    return peers.scikit_learn(task.train, lambda most: NMF(task.topics, max_iter=most, **settings), ITERATIONS)


def topica(task: Task) -> Stops:
    from topica import NMF

    settings = {"beta_loss": LOSS, "weighting": "count", "seed": task.seed}
    return peers.topica(task, lambda: NMF(task.topics, **settings), ITERATIONS, num_threads=threads())


CONTEST = Contest(on_counts("plsa"), {"scikit-learn": scikit_learn, "topica": topica})

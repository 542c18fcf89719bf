"""Online variational LDA."""

from benchmarks import peers
from benchmarks.contests import Contest, Stops, Task, on_counts

PASSES = (3, 10)


def scikit_learn(task: Task) -> Stops:
    """In one process: its batches are too small to repay more."""
    from sklearn.decomposition import LatentDirichletAllocation as Lda

    settings = {"learning_method": "online", "random_state": task.seed}
    return peers.scikit_learn(task.train, lambda passes: Lda(task.topics, max_iter=passes, **settings), PASSES)


def gensim(task: Task) -> Stops:
    from gensim.models import LdaModel

    settings = {"num_topics": task.topics, "random_state": task.seed, "eval_every": None}
    return peers.gensim(task.train, lambda passes, **given: LdaModel(passes=passes, **given, **settings), PASSES)


def topica(task: Task) -> Stops:
    from topica import OnlineLDA

    return peers.topica(task, lambda: OnlineLDA(task.topics, seed=task.seed), PASSES, progress=False)


CONTEST = Contest(on_counts("lda-online"), {"scikit-learn": scikit_learn, "gensim": gensim, "topica": topica})

"""Batch variational LDA. gensim learns its priors, as we do; scikit-learn cannot."""

from benchmarks import peers
from benchmarks.contests import Contest, Stops, Task, on_counts
from modeling.machine import threads

PASSES = (10, 30)


def scikit_learn(task: Task) -> Stops:
    from joblib.externals.loky import get_reusable_executor
    from sklearn.decomposition import LatentDirichletAllocation

    def make(passes: int) -> LatentDirichletAllocation:
        return LatentDirichletAllocation(task.topics, max_iter=passes, n_jobs=threads(), random_state=task.seed)

    make(1).fit(task.train[:50])  # Starts its worker processes.
    yield from peers.scikit_learn(task.train, make, PASSES)
    get_reusable_executor(reuse=True).shutdown(kill_workers=True)  # Or this process would wait minutes for them.


def gensim(task: Task) -> Stops:
    from gensim.models import LdaModel

    settings = {"num_topics": task.topics, "random_state": task.seed, "alpha": "auto", "eta": "auto"}
    whole = {"update_every": 0, "eval_every": None, "chunksize": task.train.shape[0]}
    return peers.gensim(task.train, lambda n, **given: LdaModel(passes=n, **given, **settings, **whole), PASSES)


CONTEST = Contest(on_counts("lda-variational"), {"scikit-learn": scikit_learn, "gensim": gensim})

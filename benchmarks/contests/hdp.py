"""The hierarchical Dirichlet process. Each engine finds its own number of topics."""

from typing import Any

import numpy as np

from benchmarks import peers
from benchmarks.contests import Contest, Stops, Task, on_counts, topic_quality
from benchmarks.measure import Meter


def run_tomotopy(task: Task) -> Stops:
    import tomotopy

    return peers.tomotopy_on_counts(task, lambda: tomotopy.HDPModel(seed=task.seed), (300, 500, 1000))


def run_topica(task: Task) -> Stops:
    import topica

    return peers.topica(task, lambda: topica.HDP(seed=task.seed), (150, 500), keep_theta_draws=False)


def run_gensim(task: Task) -> Stops:
    """It always has 150 topics. Its length is in passes over the corpus."""
    from gensim.matutils import Sparse2Corpus
    from gensim.models import HdpModel
    from scipy import sparse

    corpus = list(Sparse2Corpus(sparse.csr_matrix(task.train), documents_columns=False))
    words = {word: str(word) for word in range(task.train.shape[1])}
    for passes in peers.lengths_for(task, "gensim", (1, 3)):
        meter, chunks = Meter(), passes * -(-len(corpus) // 256)
        with meter.timing():
            model = HdpModel(corpus, words, max_chunks=chunks, random_state=task.seed)
        yield passes, model.get_topics(), meter


def with_number(task: Task, topic_word: np.ndarray) -> dict[str, Any]:
    return topic_quality(task, topic_word) | {"topics": len(topic_word)}


CONTEST = Contest(on_counts("hdp"), {"tomotopy": run_tomotopy, "topica": run_topica, "gensim": run_gensim}, with_number)

"""Hierarchical LDA on three levels. Each engine finds its own number of nodes, and more of them predict better.

`--set most_topics=N` raises our limit. `--set eta=X` sets the peers' word prior, with which their trees shrink.
"""

from benchmarks import peers
from benchmarks.contests import Contest, Stops, Task, on_counts
from benchmarks.contests.hdp import with_number
from modeling.machine import threads

DEPTH = 3
PEERS_ETA = 0.01  # The default of both.


def run_ours(task: Task) -> Stops:
    limit = {"most_topics": int(task.given["most_topics"])} if "most_topics" in task.given else {}
    return on_counts("hierarchical", depth=DEPTH, **limit)(task)


def run_tomotopy(task: Task) -> Stops:
    import tomotopy

    eta = float(task.given.get("eta", PEERS_ETA))
    return peers.tomotopy_on_counts(
        task, lambda: tomotopy.HLDAModel(depth=DEPTH, eta=eta, seed=task.seed), (100, 300, 1000)
    )


def run_topica(task: Task) -> Stops:
    import topica

    eta, settings = float(task.given.get("eta", PEERS_ETA)), {"num_threads": threads(), "progress": False}
    return peers.topica(task, lambda: topica.HLDA(depth=DEPTH, beta=eta, seed=task.seed), (20, 100, 500), **settings)


CONTEST = Contest(run_ours, {"tomotopy": run_tomotopy, "topica": run_topica}, with_number)

"""The correlated topic model. Only tomotopy and topica have one."""

from benchmarks import peers
from benchmarks.contests import Contest, Stops, Task, on_counts
from modeling.machine import threads


def run_tomotopy(task: Task) -> Stops:
    import tomotopy

    return peers.tomotopy_on_counts(task, lambda: tomotopy.CTModel(k=task.topics, seed=task.seed), (50, 100, 200))


def run_topica(task: Task) -> Stops:
    """Cut short in case that is enough, and then to its own test of convergence, within its usual 500 rounds."""
    import topica

    settings = {"num_threads": threads(), "progress": False, "keep_eta_cov": False}
    return peers.topica(task, lambda: topica.CTM(task.topics, seed=task.seed), (10, 25, 500), **settings)


CONTEST = Contest(on_counts("correlated"), {"tomotopy": run_tomotopy, "topica": run_topica})

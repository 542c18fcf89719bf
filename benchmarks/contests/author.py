"""The author-topic model, on the records' `authors`. Our time includes guessing the authors of held-out documents."""

from collections import defaultdict
from dataclasses import replace

from benchmarks import peers
from benchmarks.contests import Contest, Stops, Task, column_of, plain_corpus, timed_fit
from benchmarks.lda_engines import SWEEPS, SWEEPS_PER_PASS


def bylines(task: Task) -> list[list[str]]:
    return [list(dict.fromkeys(each.get("authors") or [f"#{row}"])) for row, each in enumerate(task.train_records)]


def ours(task: Task) -> Stops:
    fit, meter = timed_fit(replace(plain_corpus(task.train), authors=column_of(bylines(task))), "author", task)
    yield fit.trace.steps[-1], fit.topic_word, meter


def run_topica(task: Task) -> Stops:
    import topica

    return peers.topica(task, lambda: topica.AuthorTopic(task.topics, seed=task.seed), SWEEPS, bylines(task))


def run_gensim(task: Task) -> Stops:
    from gensim.models import AuthorTopicModel

    written = defaultdict(list)
    for row, names in enumerate(bylines(task)):
        for name in names:
            written[name].append(row)
    settings = {"num_topics": task.topics, "author2doc": dict(written), "random_state": task.seed}
    passes = [sweeps // SWEEPS_PER_PASS for sweeps in SWEEPS]
    return peers.gensim(task.train, lambda n, **given: AuthorTopicModel(passes=n, **given, **settings), passes)


CONTEST = Contest(ours, {"topica": run_topica, "gensim": run_gensim})

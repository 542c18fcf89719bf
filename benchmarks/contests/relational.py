"""The relational topic model: `--set links=PATH`. Each test document's links are ranked from its words alone."""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy import sparse

from benchmarks import peers
from benchmarks.contests import Contest, Stops, Task, plain_corpus, timed_fit, topic_quality
from benchmarks.lda_engines import word_lists
from benchmarks.measure import NPMI_SLACK, PREDICTIVE_SLACK
from benchmarks.side_tables import table_of
from modeling import families
from modeling.retrieval import Ranks

# The topics; scores of (test, training) documents by the model's link function; and those that a user is given.
Outcome = tuple[np.ndarray, np.ndarray, np.ndarray]


def ours(task: Task) -> Stops:
    """Its time includes its own test, and the plain LDA that it is compared with there."""
    fit, meter = timed_fit(replace(plain_corpus(task.train), links=table_of(task, "links")), "relational", task)
    assert fit.network
    network, shares = fit.network, families.infer(fit, task.test)
    suggested = (np.sqrt(shares) * network.affinities) @ network.roots.T + network.bonus
    yield fit.trace.steps[-1], (fit.topic_word, (shares * network.strengths) @ fit.doc_topic.T, suggested), meter


def topica(task: Task, inference: str, stops: tuple[int, ...]) -> Stops:
    import topica

    links, make = table_of(task, "links"), partial(topica.RTM, task.topics, inference=inference, seed=task.seed)
    pairs = sorted({(min(pair), max(pair)) for pair in zip(links.source.tolist(), links.target.tolist(), strict=True)})
    for stop, model, meter in peers.topica_models(task.train, make, stops, pairs, progress=False):
        scores = np.zeros((task.test.shape[0], task.train.shape[0]))
        for row, words in zip(scores, word_lists(task.test), strict=True):
            documents, chances = zip(*model.suggest_links(words, top_n=len(row)), strict=True)
            row[list(documents)] = chances
        yield stop, (peers.topica_topics(task, model), scores, scores), meter


def score(task: Task, outcome: Outcome) -> dict[str, float]:
    """`ranked` is the mean part of the training documents that comes below a true link."""
    links, known, new = table_of(task, "links", with_test=True), task.train.shape[0], task.test.shape[0]
    graph = sparse.csr_array((np.ones(len(links)), (links.source, links.target)), shape=(known + new, known + new))
    own, given = (Ranks.of(np.eye(new), scores.T, (graph + graph.T)[known:, :known]) for scores in outcome[1:])
    ranked = {"ranked": 1 - own.mean / known, "top 20": own.found(20).mean()}
    return ranked | {"top 20 as suggested": given.found(20).mean()} | topic_quality(task, outcome[0])


CONTEST = Contest(
    ours,
    {
        "topica": partial(topica, inference="variational", stops=(15, 25, 50)),
        "topica-gibbs": partial(topica, inference="gibbs", stops=(50,)),
    },
    score,
    {"ranked": 0.01, "predictive": PREDICTIVE_SLACK, "npmi": NPMI_SLACK},
)

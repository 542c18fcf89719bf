"""Latent Dirichlet allocation, by collapsed Gibbs sampling or CVB0. docs/models/lda.md describes the method."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from modeling.cluster import connected
from modeling.corpus import Corpus
from modeling.family import SAMPLING, Family, OnCluster, Options, Start, option
from modeling.progress import Progress
from modeling.result import Method, TopicFit

MOST_ANCHORED = 200  # Topics. Finding anchors costs their number squared, and for more it does not pay.
DOCUMENTS_PER_ANCHOR = 2  # With fewer, too few mixes of words are seen to tell the anchors apart.
BY_CHANCE = {"begin": "random"}
FRESH_DRAWS = "0.1.0"  # The release whose stored fits were made by plain Gibbs draws.


@dataclass(frozen=True)
class LdaOptions(Options):
    sweeps: int | None = option(
        None,
        "Sweeps",
        "Passes over the corpus. Leave blank to stop once the topics settle.",
        minimum=20,
        maximum=100_000,
    )
    inference: str = option(
        "gibbs",
        "Inference",
        "Gibbs sampling, or the collapsed variational method CVB0, which needs much more memory.",
        choices=("gibbs", "cvb0"),
    )
    begin: str | None = option(
        None,
        "Begin from",
        "Anchor words, which each mark one topic, or a random deal. "
        f"Automatic is anchor words for up to {MOST_ANCHORED} topics, unless the documents are very few.",
        choices=("anchors", "random"),
    )

    def resolved(self, corpus: Corpus) -> Self:
        most = min(MOST_ANCHORED, int(np.count_nonzero(corpus.lengths)) // DOCUMENTS_PER_ANCHOR)
        return replace(self, begin=self.begin or ("anchors" if self.topics <= most else "random"))


def fit(corpus: Corpus, options: LdaOptions, progress: Progress, start: Start | None = None) -> TopicFit:
    progress(0, "Preparing the model")
    if options.inference == "cvb0":
        return _fit_beliefs(corpus, options, progress, start)
    from modeling.kernels.estimates import sampled  # Here, so that listing the families does not load numba.
    from modeling.kernels.gibbs import Sampler
    from modeling.kernels.runtime import Spread
    from modeling.kernels.schedule import Schedule

    def plan(spread: Spread) -> Schedule:
        first = None if start else _first_topics(corpus, options)
        sampler = Sampler(corpus.counts, options.topics, options.seed, spread)
        return Schedule.of_lda(sampler, progress, options.sweeps, first)

    return sampled(corpus, plan, start)


def fit_on_cluster(corpus: Corpus, options: LdaOptions, progress: Progress, address: str) -> TopicFit:
    progress(0, "Sending the documents to the cluster")
    from modeling.kernels.estimates import estimated
    from modeling.kernels.shards import ShardedSchedule, Shards

    with connected(address) as parts:
        shards = Shards(corpus.counts, options.topics, options.seed, parts)
        schedule = ShardedSchedule.of_lda(shards, progress, options.sweeps, _first_topics(corpus, options))
        trace = schedule.run()
        counts = shards.expected_counts()
    return estimated(corpus, counts, schedule.alpha, schedule.beta, trace)


def _first_topics(corpus: Corpus, options: LdaOptions) -> np.ndarray | None:
    if options.begin != "anchors":
        return None
    from modeling.kernels.anchors import anchored_topics
    from modeling.kernels.runtime import cores

    with cores() as spread:
        return anchored_topics(corpus.counts, options.topics, options.seed, spread)


def _fit_beliefs(corpus: Corpus, options: LdaOptions, progress: Progress, start: Start | None) -> TopicFit:
    from modeling.kernels.anchors import anchored_start
    from modeling.kernels.cvb import Beliefs
    from modeling.kernels.estimates import estimated
    from modeling.kernels.runtime import cores

    with cores() as spread:
        task = corpus.counts, options.topics, options.seed, spread
        if not start and options.begin == "anchors":
            start = anchored_start(*task)
        beliefs = Beliefs(*task, start)
        trace = beliefs.run(progress, options.sweeps)
    return estimated(corpus, list(beliefs.expected_counts()), beliefs.alpha, beliefs.beta, trace)


def resume(corpus: Corpus, options: LdaOptions, progress: Progress, start: Start) -> TopicFit:
    """The shortest run, of one sweep a round. A full one drifts back to the topics that an editor had merged."""
    from modeling.kernels.schedule import ROUNDS

    return fit(corpus, replace(options, sweeps=ROUNDS), progress, start)


def infer(result: TopicFit, counts: sparse.csr_array) -> np.ndarray:
    from modeling.kernels.fold_in import fold_in

    topics = len(result.topic_word)
    return fold_in(result.topic_word, counts, np.full(topics, 1 / topics) if result.prior is None else result.prior)


def memory(corpus: Corpus, options: LdaOptions) -> int:
    """At most 10 bytes a token, and 12 for each topic of a document or word: a count and a sum, in padded rows.

    CVB0 keeps a row for each distinct word of each document too, and anchors take some tables of words.
    """
    width, cells = options.topics + 16, corpus.counts.nnz
    needed = 10 * int(corpus.lengths.sum()) + 12 * sum(corpus.counts.shape) * width + 10**6
    if options.inference == "cvb0":
        needed += 4 * (cells + sum(corpus.counts.shape)) * width + 30 * cells
    if options.begin == "anchors":
        needed += 4 * (width + 10) * (len(corpus) + 2 * len(corpus.vocabulary) + 12 * width)
    return needed


def memory_to_gather(corpus: Corpus, options: LdaOptions) -> int:
    """A copy of the counts while they are sent, or later two of the shares; and a dozen workers' tables of words."""
    return max(8 * corpus.counts.nnz, 8 * len(corpus) * options.topics) + 150 * len(corpus.vocabulary) * options.topics


def described(method: Method) -> str:
    begun = " from anchor words (Arora et al. 2013)" if method.options.get("begin") == "anchors" else ""
    if method.options.get("inference") == "cvb0":
        return f"Inference was by CVB0 (Asuncion et al. 2009){begun}, with the priors learned from the data."
    sampling = "collapsed Gibbs sampling" if method.versions.get("Topicarium") == FRESH_DRAWS else SAMPLING
    shared = ", distributed as in AD-LDA (Newman et al. 2009)" if "distributed" in method.versions else ""
    inference = sampling + begun + shared
    return f"Inference was by {inference}. The priors were learned, and the estimates averaged over late sweeps."


FAMILY = Family(
    key="lda",
    title="Topics (LDA)",
    use="Finds the themes that run through a collection, and how much of each document they fill. Start here.",
    paper="Blei, Ng and Jordan (2003), Latent Dirichlet allocation",
    method=described,
    by_chance=BY_CHANCE,
    options=LdaOptions,
    memory=memory,
    fit=fit,
    infer=infer,
    resume=resume,
    on_cluster=OnCluster(lambda options: options.inference == "gibbs", memory_to_gather, fit_on_cluster),
)

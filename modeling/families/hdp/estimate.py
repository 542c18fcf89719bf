"""From the search's topics, run the direct-assignment sampler and average its late sweeps."""

from dataclasses import replace

import numpy as np

from modeling.corpus import Corpus
from modeling.families.hdp.franchise import reported
from modeling.families.hdp.search import Search
from modeling.kernels.estimates import normalised
from modeling.kernels.gibbs import Sampler
from modeling.kernels.runtime import cores
from modeling.kernels.schedule import Schedule
from modeling.machine import plain_blas
from modeling.parts.growth import Growth
from modeling.progress import Progress, stage
from modeling.result import TopicFit

FIRST_TOPICS = 8
SEARCHING = 0.35  # The part of the time that the search takes.
STRETCH = 1.5  # Its priors are drawn and not optimised, so it needs more sweeps than LDA to be as steady.
DRAWS = 2  # Of the priors, before each round.


class Chain(Schedule):
    """LDA's schedule, whose cooling evens out the topics that splitting left, with the priors of the HDP."""

    kept = ()

    def __init__(self, search: Search, progress: Progress) -> None:
        super().__init__(search.sampler, progress)
        self._planned = round(self._planned * STRETCH)
        self.alpha[search.sampler.totals == 0] = 0  # No topic is born until the priors are drawn.
        self.franchise = search.franchise
        self.found: list[int] = []  # Before each round.

    def set_priors(self) -> None:
        self.found.append(int(reported(self.sampler.totals).sum()))
        super().set_priors()

    def learn_alpha(self) -> None:
        for _ in range(DRAWS):
            self.alpha = self.franchise.next_prior(self.sampler, self.alpha)


def estimate(corpus: Corpus, most: int, least_gain: float, seed: int, progress: Progress) -> TopicFit:
    with cores() as spread, plain_blas():
        sampler = Sampler(corpus.counts, FIRST_TOPICS, seed, spread)
        search = Search(sampler, most, least_gain, np.random.default_rng([seed, 1]))
        search.run(stage(progress, 0, SEARCHING))
        chain = Chain(search, stage(progress, SEARCHING, 1))
        trace = chain.run()
    doc_topic, word_topic = sampler.expected_counts()
    kept = reported(word_topic.sum(0, dtype=np.float64))
    trace = replace(trace, steps=[search.sweeps + step for step in trace.steps])
    growth = Growth(
        steps=[*search.found, *trace.steps],
        topics=[*search.found.values(), *chain.found[1:], int(kept.sum())],
        searched=search.sweeps,
        limit=most,
        limited=search.limited,
        finer=search.finer,
        document_concentration=float(chain.alpha.sum()),
        corpus_concentration=float(chain.franchise.gamma),
    )
    prior, eta = np.maximum(chain.alpha[kept], np.finfo(np.float32).eps), chain.beta
    del sampler, search, chain  # Frees the tokens before the results are copied.
    word_topic = word_topic[:, kept]
    topic_word = normalised(word_topic.T, eta)
    del word_topic
    doc_topic = doc_topic[:, kept]
    doc_topic = normalised(doc_topic, prior)
    doc_topic[corpus.lengths == 0] = 0
    return TopicFit(corpus, topic_word, doc_topic, trace, prior=prior, growth=growth)

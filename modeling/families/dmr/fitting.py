"""Sample topics and improve the coefficients in turn, then estimate the effects."""

import numpy as np
from scipy import sparse

from modeling.corpus import Corpus
from modeling.families.dmr import effects
from modeling.families.dmr.design import Design
from modeling.families.dmr.regression import Regression
from modeling.family import Options, Start
from modeling.kernels.estimates import normalised
from modeling.kernels.gibbs import Sampler
from modeling.kernels.runtime import cores
from modeling.kernels.schedule import ROUNDS, Schedule
from modeling.machine import plain_blas
from modeling.progress import Progress, stage
from modeling.result import TopicFit

FIRST_STEPS, STEPS = 10, 4  # Looks at the likelihood, the first time that the coefficients are learned and later.
FRESH_SWEEPS = 10  # After the averaging, to reach a draw that owes little to it.


class CovariateSchedule(Schedule):
    """Topics are found under one prior for all. Learning then gives each document its own."""

    kept = ("alpha", "beta", "coefficients")

    def __init__(self, sampler: Sampler, progress: Progress, sweeps: int | None, regression: Regression) -> None:
        super().__init__(sampler, progress, sweeps)
        self.regression, self.coefficients = regression, np.zeros((regression.matrix.shape[1], sampler.topics))

    def set_priors(self) -> None:
        learned = self.coefficients.any()
        self.sampler.set_priors(self.regression.priors(self.coefficients) if learned else self.alpha, self.beta)

    def learn_alpha(self) -> None:
        sampler, first = self.sampler, not self.coefficients.any()
        if first:
            super().learn_alpha()
            self.coefficients[0] = np.log(self.alpha)
        self.coefficients = self.regression.improved(
            self.coefficients, sampler.doc_counts, FIRST_STEPS if first else STEPS
        )


def run(corpus: Corpus, design: Design, options: Options, progress: Progress, start: Start | None) -> TopicFit:
    """A run from given topics is the shortest, as LDA's is."""
    cells = np.ones(len(design.rows)), (design.rows, design.text_of)
    matrix = (sparse.csr_array(cells, shape=(len(corpus), len(design.texts))) @ design.matrix).astype(np.float32)
    with cores() as spread, plain_blas():
        regression = Regression(matrix, corpus.lengths, spread)
        sampler = Sampler(corpus.counts, options.topics, options.seed, spread)
        schedule = CovariateSchedule(sampler, stage(progress, 0, 0.9), ROUNDS if start else None, regression)
        trace = schedule.run(start)
        for done in range(FRESH_SWEEPS):
            sampler.sweep()
            progress(0.9 + 0.03 * done / FRESH_SWEEPS, "Estimating the effects")
        coefficients, beta, drawn = schedule.coefficients, schedule.beta, sampler.doc_counts.astype(np.int32)
        doc_counts, word_counts = sampler.expected_counts()
        del sampler, schedule  # Frees the tokens before the results are copied.
        slopes = regression.likelihood(coefficients, drawn)[1]
    estimated = effects.estimate(design, corpus.lengths, doc_counts, drawn, slopes, stage(progress, 0.93, 1))
    del drawn, slopes
    priors = regression.priors(coefficients)
    doc_topic = normalised(doc_counts, priors)
    doc_topic[corpus.lengths == 0] = 0
    typical = np.median(priors.sum(1)[design.rows]) * doc_topic.sum(0, dtype=np.float64) / len(design.rows)
    progress(1, "Estimating the effects")
    return TopicFit(corpus, normalised(word_counts.T, beta), doc_topic, trace, prior=typical, effects=estimated)

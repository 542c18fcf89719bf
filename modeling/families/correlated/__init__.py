"""The correlated topic model, by variational EM with Laplace's approximation. docs/models/structure.md describes it."""

import numpy as np
from scipy import sparse

from modeling.corpus import Corpus
from modeling.families import lda
from modeling.family import Aim, Family, Options
from modeling.machine import plain_blas
from modeling.progress import Progress, stage
from modeling.result import TopicFit

MOST_TOPICS = 500
STARTING = 0.6  # The part of the time that LDA takes.


def fit(corpus: Corpus, options: Options, progress: Progress) -> TopicFit:
    progress(0, "Preparing the model")
    from modeling.families.correlated.estimate import Estimate  # Loads numba.
    from modeling.kernels.gibbs import Sampler
    from modeling.kernels.runtime import cores
    from modeling.kernels.schedule import Schedule

    with cores() as spread, plain_blas():
        start = Schedule(Sampler(corpus.counts, options.topics, options.seed, spread), stage(progress, 0, STARTING))
        start.run()
        alpha, beta, (doc_counts, word_counts) = start.alpha, start.beta, start.sampler.expected_counts()
        del start  # Frees the tokens before the counts are copied.
        estimate = Estimate(corpus, np.add(doc_counts, alpha, dtype=np.float32), word_counts, beta, spread)
        del doc_counts, word_counts
        return estimate.run(stage(progress, STARTING, 1))


def infer(result: TopicFit, counts: sparse.csr_array) -> np.ndarray:
    from modeling.families.correlated.estimate import shares_of

    assert result.correlations
    return shares_of(counts, result.topic_word, result.correlations)


def _few_enough(corpus: Corpus, options: Options) -> str:
    return f"Correlations can be found among at most {MOST_TOPICS} topics." if options.topics > MOST_TOPICS else ""


def memory(corpus: Corpus, options: Options) -> int:
    """What LDA needs, one more table of words, and a few dozen square ones of topics."""
    more = 4 * len(corpus.vocabulary) * options.topics + 200 * options.topics**2
    return lda.memory(corpus, lda.LdaOptions(topics=options.topics)) + more


FAMILY = Family(
    key="correlated",
    title="Topics that occur together",
    use="Finds topics, and which of them tend to appear in the same documents. Adds a graph of those links.",
    paper="Blei and Lafferty (2007), A correlated topic model of Science",
    method=(
        "Inference was by variational EM with a Laplace approximation for each document (Wang and Blei 2013), "
        "started from a run of LDA."
    ),
    options=Options,
    memory=memory,
    fit=fit,
    infer=infer,
    needs=(_few_enough,),
    aim=Aim.STRUCTURE,
)

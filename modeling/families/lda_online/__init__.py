"""Latent Dirichlet allocation, by stochastic variational inference. docs/models/methods.md describes the method."""

from dataclasses import dataclass

from modeling.corpus import Corpus
from modeling.families.lda_variational import infer
from modeling.family import Aim, Family, Options, Start, option
from modeling.progress import Progress
from modeling.result import TopicFit

SAMPLED_DOCUMENTS, SAMPLED_CELLS = 20_000, 1_000_000  # The most that the start is found from.


@dataclass(frozen=True)
class OnlineOptions(Options):
    passes: int | None = option(
        None, "Passes", "Times that every document is read. Leave blank to suit the corpus.", minimum=1, maximum=1000
    )
    batch_size: int = option(
        512, "Batch size", "Documents that are read between updates of the topics.", minimum=16, maximum=100_000
    )


def fit(corpus: Corpus, options: OnlineOptions, progress: Progress, start: Start | None = None) -> TopicFit:
    progress(0, "Preparing the model")
    from modeling.families.lda_online.stream import Stream  # Here, so that listing the families does not load numba.
    from modeling.kernels.runtime import cores

    with cores() as spread:
        stream = Stream(corpus, options, spread, start.topic_word if start else None)
        return stream.run(progress)


def sample_size(corpus: Corpus) -> int:
    return max(1, min(len(corpus), SAMPLED_DOCUMENTS, SAMPLED_CELLS * len(corpus) // corpus.counts.nnz))


def memory(corpus: Corpus, options: OnlineOptions) -> int:
    """Tables for the words and for the sample or a batch. The shares lie in a file; checking them takes a little."""
    documents, width = min(max(sample_size(corpus), options.batch_size), len(corpus)), options.topics + 26
    cells = documents * corpus.counts.nnz // len(corpus)
    return 20 * cells + 4 * width * (2 * documents + 5 * len(corpus.vocabulary) + 12 * width) + 40 * len(corpus) + 10**6


FAMILY = Family(
    key="lda-online",
    title="LDA, online",
    use="LDA for a very large or growing collection. It reads a batch at a time, and you can watch the topics form.",
    paper="Hoffman, Blei and Bach (2010), Online learning for latent Dirichlet allocation",
    method=(
        "Inference was by stochastic variational inference on shuffled batches, with fixed symmetric priors, "
        "from anchor words (Arora et al. 2013)."
    ),
    steady=True,
    aim=Aim.METHODS,
    options=OnlineOptions,
    memory=memory,
    fit=fit,
    infer=infer,
    resume=fit,
)

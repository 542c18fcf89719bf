"""What the families share that improve a few dense tables step by step: variational LDA, pLSA, NMF and LSA."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from modeling.corpus import Corpus
from modeling.family import Options, Start, option
from modeling.progress import Progress
from modeling.result import TopicFit

MOST_ITERATIONS = 500
RESUMED_ITERATIONS = 10  # A full run would drift back to the topics that an editor had merged.


@dataclass(frozen=True)
class IteratedOptions(Options):
    iterations: int | None = option(
        None, "Iterations", "Leave blank to stop once the topics settle.", minimum=2, maximum=100_000
    )


Fitting = Callable[[Corpus, IteratedOptions, Progress, Start], TopicFit]


def briefly(fit: Fitting) -> Fitting:
    """The same fit, for a start from given topics."""
    return lambda corpus, options, *rest: fit(corpus, replace(options, iterations=RESUMED_ITERATIONS), *rest)


def memory(corpus: Corpus, options: Options) -> int:
    """A value for each cell, and a few tables of float32 for documents, for words and for pairs of topics."""
    (documents, words), width = corpus.counts.shape, options.topics + 26
    return 4 * corpus.counts.nnz + 4 * width * (3 * documents + 5 * words + 12 * width) + 60 * documents + 10**6

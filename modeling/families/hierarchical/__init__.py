"""Hierarchical LDA: topics on a tree, by the nested Chinese restaurant process. See docs/models/structure.md."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from modeling.corpus import Corpus
from modeling.family import Aim, Family, Options, option
from modeling.progress import Progress
from modeling.result import TopicFit


@dataclass(frozen=True)
class HierarchicalOptions(Options):
    depth: int = option(3, "Levels", "Of the tree, counting the root that all documents share.", minimum=2, maximum=5)
    most_topics: int = option(
        100, "Most topics", "An upper limit on the number of topics that it finds.", minimum=10, maximum=2000
    )


def fit(corpus: Corpus, options: HierarchicalOptions, progress: Progress) -> TopicFit:
    progress(0, "Preparing the model")
    from modeling.families.hierarchical.estimate import estimate  # Loads numba.

    return estimate(corpus, options.depth, options.most_topics, options.seed, progress)


def infer(result: TopicFit, counts: sparse.csr_array) -> np.ndarray:
    from modeling.families.hierarchical.placing import shares_of

    assert result.tree
    return shares_of(counts, result.topic_word, result.tree)


def memory(corpus: Corpus, options: HierarchicalOptions) -> int:
    """12 bytes a token for the start, and for each topic 8 a document and 12 a word, in padded rows."""
    documents, words = corpus.counts.shape
    width = options.most_topics + 16 * options.depth
    return 12 * int(corpus.lengths.sum()) + 8 * documents * (options.most_topics + 16) + 12 * words * width + 10**6


FAMILY = Family(
    key="hierarchical",
    title="A tree of topics",
    use="Sorts documents into a tree, from general themes to specific ones. Suits documents with one subject each.",
    paper="Blei, Griffiths and Jordan (2010), The nested Chinese restaurant process",
    method=(
        "The tree had a fixed depth and a limit on its size. Inference was by Gibbs sampling of each document’s path "
        "and each word’s level, with the topics integrated out, from clusters of documents. Between rounds, like "
        "siblings were merged and very small leaves dissolved. The estimates were averaged over late sweeps on the "
        "final tree."
    ),
    options=HierarchicalOptions,
    memory=memory,
    fit=fit,
    infer=infer,
    aim=Aim.STRUCTURE,
    sized=False,
    economy="Allow fewer topics, or use a smaller vocabulary.",
)

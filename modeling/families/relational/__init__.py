"""The relational topic model. docs/models/networks.md describes the method."""

from dataclasses import dataclass

import numpy as np

from modeling.corpus import Corpus
from modeling.families import lda
from modeling.family import SAMPLING, Aim, Family, Start
from modeling.options import Options, option
from modeling.progress import Progress
from modeling.result import TopicFit
from modeling.whole_texts import WholeTexts


@dataclass(frozen=True)
class RelationalOptions(Options):
    link_weight: float | None = option(
        None,
        "Weight of a link",
        "How many times each link counts beside the words. Leave blank to set it by the length of the texts.",
        minimum=0,
        maximum=100_000,
    )


def fit(corpus: Corpus, options: RelationalOptions, progress: Progress, start: Start | None = None) -> TopicFit:
    progress(0, "Preparing the model")
    from modeling.families.relational import fitting  # Loads numba.

    return fitting.run(WholeTexts.of(corpus), options, progress, start)


def topics_alone(corpus: Corpus, options: RelationalOptions, progress: Progress) -> TopicFit:
    from modeling.families.relational import sampling

    return sampling.fit(WholeTexts.of(corpus), options, progress)


def needs_links(corpus: Corpus, options: RelationalOptions) -> str:
    if not (links := corpus.links):
        return "This model needs links between documents. Add them to the corpus under “Links, readers and votes”."
    texts = WholeTexts.of(corpus)
    worded = texts.lengths[texts.of_row] > 0
    return "" if (worded[links.source] & worded[links.target]).any() else "No link joins two documents that have words."


def remarks(corpus: Corpus, options: RelationalOptions) -> list[str]:
    assert corpus.links
    ends = np.r_[corpus.links.source, corpus.links.target]
    return WholeTexts.of(corpus).wordless(ends, "with links", "Such links are shown, but shape no topic.")


def memory(corpus: Corpus, options: RelationalOptions) -> int:
    """Beside LDA's: a few tables of texts by topics, the graph, and the pairs that the suggestions are learned from."""
    links = len(corpus.links or ())
    plain = lda.memory(corpus, lda.LdaOptions(options.topics))
    return plain + 100 * links + (16 * len(corpus) + 50 * min(links, 5000)) * options.topics


FAMILY = Family(
    key="relational",
    title="Topics with links",
    use="For documents that cite or link to each other. The links help to find the topics, and it suggests new links.",
    paper="Chang and Blei (2009), Relational topic models for document networks",
    method=(
        f"Inference was by {SAMPLING}, the exponential link function, and weighted links. Suggested links come from a "
        "logistic regression on shared topics and on numbers of links."
    ),
    options=RelationalOptions,
    memory=memory,
    fit=fit,
    infer=lda.infer,
    needs=(needs_links,),
    resume=fit,
    topics_alone=topics_alone,
    aim=Aim.NETWORKS,
    remarks=remarks,
)

"""The author-topic model. docs/models/authors.md describes the method."""

import numpy as np
from scipy import sparse

from modeling.corpus import Corpus
from modeling.families import lda
from modeling.family import SAMPLING, Aim, Family, Options, Start
from modeling.phrasing import listed
from modeling.progress import Progress
from modeling.result import TopicFit
from modeling.sparing import untested


def fit(corpus: Corpus, options: Options, progress: Progress, start: Start | None = None) -> TopicFit:
    progress(0, "Preparing the model")
    from modeling.families.author import fitting  # Here, so that listing the families does not load numba.

    return fitting.run(corpus, options, progress, start)


def topics_alone(corpus: Corpus, options: Options, progress: Progress) -> TopicFit:
    from modeling.families.author import fitting

    return fitting.sample(corpus, options, progress)


def infer(result: TopicFit, counts: sparse.csr_array) -> np.ndarray:
    """A new text is taken to be by a new author. Its shares are those of its words, without the prior."""
    assert result.prior is not None
    smoothing = result.prior / (counts.sum(1) + result.prior.sum())[:, None]
    shares = np.maximum(lda.infer(result, counts) - smoothing, 0, dtype=np.float32)
    return shares / np.maximum(shares.sum(1, keepdims=True), np.float32(1e-30))


def has_authors(corpus: Corpus, options: Options) -> str:
    if corpus.authors and len(corpus.authors.values) > 1:
        return ""
    return "This model needs documents by at least two authors. Choose their column when importing (--authors)."


def testable(corpus: Corpus) -> np.ndarray:
    """Which documents have words, and an author who has written another text too."""
    assert corpus.authors
    members = corpus.authors.members
    return (members @ (corpus.begins_text.astype(np.int32) @ members > 1)) & (corpus.lengths > 0)


def remarks(corpus: Corpus, options: Options) -> list[str]:
    assert corpus.authors
    found, authors = [], len(corpus.authors.values)
    unsigned = np.unique(corpus.sources[(np.diff(corpus.authors.members.indptr) == 0) & (corpus.lengths > 0)]) + 1
    if len(unsigned):
        found.append(
            f"Documents with no author: {len(unsigned):,} (No. {listed(unsigned)}). "
            "Each counts as by an author of its own."
        )
    if authors < 2 * options.topics:
        found.append(
            f"This model finds topics in the differences between authors, and there are only {authors} authors for "
            f"{options.topics} topics. The topics may describe the authors more than their subjects. For subjects, "
            "fit LDA and compare the authors under Groups."
        )
    return found + untested(corpus, testable(corpus))


def memory(corpus: Corpus, options: Options) -> int:
    """Beyond LDA's: four tables by document, two by author, and one row for each author of each document."""
    assert corpus.authors
    members = corpus.authors.members
    unsigned = int(np.count_nonzero(np.diff(members.indptr) == 0))
    rows = 6 * len(corpus) + 3 * (members.shape[1] + unsigned) + members.nnz + unsigned
    testing = 16 * corpus.counts.nnz * (1 + members.nnz // len(corpus))
    return lda.memory(corpus, lda.LdaOptions(options.topics)) + 4 * rows * (options.topics + 16) + testing


FAMILY = Family(
    key="author",
    title="Authors’ interests (author-topic model)",
    use="Finds what each author writes about, even in joint work, and who writes alike. It suits many authors.",
    paper="Rosen-Zvi, Griffiths, Steyvers and Smyth (2004), The author-topic model for authors and documents",
    method=(
        f"Each word’s topic was drawn by {SAMPLING}, its author was averaged over by collapsed variational updates, "
        "and the priors were learned from the data."
    ),
    options=Options,
    memory=memory,
    fit=fit,
    infer=infer,
    needs=(has_authors,),
    resume=fit,
    topics_alone=topics_alone,
    aim=Aim.METADATA,
    remarks=remarks,
)

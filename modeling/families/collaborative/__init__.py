"""Collaborative topic regression. docs/models/networks.md describes the method."""

from dataclasses import replace

from modeling.corpus import Corpus
from modeling.families import lda
from modeling.family import Aim, Family, Start
from modeling.machine import plain_blas
from modeling.progress import Progress, stage
from modeling.result import TopicFit
from modeling.whole_texts import WholeTexts


def fit(corpus: Corpus, options: lda.LdaOptions, progress: Progress, start: Start | None = None) -> TopicFit:
    """The topics owe nothing to the libraries, so nothing that follows from them can give a library away."""
    finding = stage(progress, 0, 0.3)
    result = lda.resume(corpus, options, finding, start) if start else lda.fit(corpus, options, finding)
    from modeling.families.collaborative import fitting, testing

    texts = WholeTexts.of(corpus)
    libraries, shares = fitting.libraries_of(texts), texts.shares_in(result)
    trying = stage(progress, 0.3, 0.85, "Testing on hidden reading")
    with plain_blas():
        penalties, scores = testing.tested(libraries, shares, options.seed, trying)
        readership = fitting.readership(texts.rows, libraries, shares, penalties, stage(progress, 0.85, 1))
    return replace(result, readership=readership, validation=scores)


def needs_libraries(corpus: Corpus, options: lda.LdaOptions) -> str:
    lack = "This model needs readers’ libraries. Add them to the corpus under “Links, readers and votes”."
    return "" if corpus.libraries else lack


def remarks(corpus: Corpus, options: lda.LdaOptions) -> list[str]:
    assert corpus.libraries
    consequence = "Such a document is recommended by its readers alone."
    return WholeTexts.of(corpus).wordless(corpus.libraries.document, "in the libraries", consequence)


def memory(corpus: Corpus, options: lda.LdaOptions) -> int:
    """The larger of LDA's, and the topics with a few tables of factors for the documents and the readers."""
    readers, entries = (len(corpus.libraries.readers), len(corpus.libraries)) if corpus.libraries else (0, 0)
    tables = (32 * len(corpus) + 24 * readers + 4 * len(corpus.vocabulary)) * (options.topics + 16)
    return max(lda.memory(corpus, options), tables + 100 * entries + 50 * options.topics**2 + 4 * 10**6)


FAMILY = Family(
    key="collaborative",
    title="Topics with readers",
    use="For readers’ libraries or loans. It recommends documents, even unread ones, and keeps who read what private.",
    paper="Wang and Blei (2011), Collaborative topic modeling for recommending scientific articles",
    method=(
        "The topics were those of LDA, found from the words alone and then held fixed, "
        "while readers’ tastes and documents’ offsets were fitted by alternating least squares."
    ),
    options=lda.LdaOptions,
    memory=memory,
    fit=fit,
    infer=lda.infer,
    needs=(needs_libraries,),
    resume=fit,
    topics_alone=lda.fit,
    by_chance=lda.BY_CHANCE,
    aim=Aim.NETWORKS,
    remarks=remarks,
)

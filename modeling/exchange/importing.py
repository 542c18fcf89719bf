"""From a model's files to a fit and its documents."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy import sparse

from modeling import dates, periods
from modeling.corpus import Corpus
from modeling.document import Document
from modeling.errors import ModelingError
from modeling.exchange import layouts
from modeling.exchange.matching import NOWHERE, match
from modeling.exchange.model import Curation, Model
from modeling.exchange.pile import Pile
from modeling.exchange.records import read_records
from modeling.parts.drift import WordsOverTime
from modeling.phrasing import listed
from modeling.progress import Progress, silent, stage
from modeling.readers import Choices, File, Limits
from modeling.result import Origin, TopicFit, Trace
from modeling.text import Preparation, prepare

LEAST_COVERAGE = 0.9  # Of the topics' weight. Stems and joined phrases are not found in a text, and fall short of it.
BATCH = 500
UNCOUNTED = (
    "It came without word counts, so the lengths of documents and the uses of words are not shown, "
    "and documents weigh the same in a word's topics."
)
RECOUNTED = (
    "It came without word counts, so they were taken from the texts, and may differ from those it was fitted to."
)


@dataclass(frozen=True, eq=False)
class Imported:
    fit: TopicFit
    documents: list[Document]  # One for each row of the fit.
    curation: list[Curation]  # One for each topic of the fit, or none.


def import_model(
    files: list[File],
    scratch: Path,
    choices: Choices | None = None,
    known: list[Document] | None = None,
    progress: Progress = silent,
) -> Imported:
    """`known` are the documents of a corpus that the model is to join. The fit then has their order."""
    pile = Pile(files, scratch, Limits.from_environment())
    progress(0, "Reading the model")
    model = layouts.read(pile)
    progress(0.4, "Reading the documents")
    given, unused = read_records(pile, model, choices or Choices())
    if unused:
        model.remarks.append(f"These files were not used: {listed(unused)}.")
    if known and (given or any(document.text for document in model.documents)):
        raise ModelingError("That corpus already has its documents. Give the model alone, or name a new corpus.")
    rows, documents = _join(model, known) if known else _describe(model, given)
    if without := int((rows == NOWHERE).sum()):
        model.remarks.append(f"{without:,} of the documents are not in the model, and so have no topics.")
    doc_topic = _arranged(model.doc_topic, rows)
    corpus = _corpus(model, rows, doc_topic, documents, stage(progress, 0.6, 1))
    if model.counts is not None:
        doc_topic[corpus.lengths == 0] = 0  # Other programs give an empty document the prior, which says nothing of it.
    if not doc_topic.any():
        raise ModelingError("No document has any topic in this model. Check that these are the right files.")
    origin = Origin(model.layout, model.remarks, np.arange(len(model.topic_word)))
    over_time = model.words_over_time and _dated(model.words_over_time, rows, corpus)
    fit = TopicFit(corpus, model.topic_word, doc_topic, Trace("", [], [], False), model.prior, None, origin, over_time)
    fit = fit.by_falling_share()
    numbers = fit.origin.numbers if fit.origin and model.curation else ()
    return Imported(fit, documents, [model.curation[number] for number in numbers])


def _join(model: Model, known: list[Document]) -> tuple[np.ndarray, list[Document]]:
    """Each document's row of the model, and the documents."""
    positions = match(model, known)
    if lost := int(((positions == NOWHERE) & model.doc_topic.any(1)).sum()):
        raise ModelingError(f"{lost:,} of the model's documents are not in that corpus. Name a new corpus.")
    rows = np.full(len(known), NOWHERE)
    rows[positions[positions != NOWHERE]] = np.flatnonzero(positions != NOWHERE)
    return rows, known


def _describe(model: Model, given: list[Document]) -> tuple[np.ndarray, list[Document]]:
    """The model's rows in their order, each with all that is known of it, then the documents that it lacks."""
    documents = model.documents or [Document("")] * len(model.doc_topic)
    if not given:
        return np.arange(len(documents)), documents
    positions = match(model, given)
    # A row with neither name nor words is one of the documents that seem to be left over.
    kept = [
        row for row, own in enumerate(documents) if positions[row] != NOWHERE or own.id or model.doc_topic[row].any()
    ]
    if bare := int((positions[kept] == NOWHERE).sum()):
        model.remarks.append(f"{bare:,} of the model's documents were not found among the texts or metadata.")
    merged = [
        documents[row] if positions[row] == NOWHERE else _merge(documents[row], given[positions[row]]) for row in kept
    ]
    extra = [given[position] for position in np.setdiff1d(np.arange(len(given)), positions)]
    return np.array(kept + [NOWHERE] * len(extra)), merged + extra


def _merge(own: Document, given: Document) -> Document:
    named_by_file = bool(own.title) and given.id.rpartition("/")[2].replace("_", " ").startswith(given.title)
    return Document(
        given.text or own.text,
        own.title if named_by_file else given.title or own.title,
        given.id or own.id,
        given.date or own.date,
        given.authors or own.authors,
        own.metadata | given.metadata,
        own.passage,
    )


def _in_order(rows: np.ndarray, count: int) -> bool:
    """Rows nearly always are, and then need no copy, which would double the memory."""
    return np.array_equal(rows, np.arange(count))


def _arranged(values: np.ndarray, rows: np.ndarray, absent: int = 0) -> np.ndarray:
    if _in_order(rows, len(values)):
        return values
    arranged = values[rows]
    arranged[rows == NOWHERE] = absent
    return arranged


def _corpus(
    model: Model, rows: np.ndarray, shares: np.ndarray, documents: list[Document], progress: Progress
) -> Corpus:
    """The documents' dates, authors and metadata, with the model's own words and counts."""
    facts = prepare((replace(each, text="", counts=None) for each in documents), Preparation(language="en"))
    nothing = sparse.csr_array((len(documents), model.topic_word.shape[1]), dtype=np.int32)
    corpus = Corpus(nothing, model.vocabulary or [], facts.dates, facts.sources, None, facts.authors, facts.metadata)
    if model.counts is not None:
        counts = model.counts
        if not _in_order(rows, len(model.doc_topic)):
            counts = sparse.vstack([counts, nothing[[0]]], "csr")[rows]
        return replace(corpus, counts=counts)
    texts = [each.text if modelled else "" for each, modelled in zip(documents, shares.sum(1), strict=True)]
    counts = nothing
    if sum(map(bool, texts)) >= LEAST_COVERAGE * shares.any(1).sum():
        batches = []
        for start in range(0, len(texts), BATCH):
            progress(start / len(texts), "Counting the model's words in the texts")
            batches.append(corpus.count(texts[start : start + BATCH]))
        counts = sparse.vstack(batches, "csr")
    covered = shares.sum(0) @ model.topic_word @ (counts.sum(0) > 0) > LEAST_COVERAGE * shares.sum()
    model.remarks.append(RECOUNTED if covered else UNCOUNTED)
    return replace(corpus, counts=counts) if covered else corpus


def _dated(over_time: WordsOverTime, rows: np.ndarray, corpus: Corpus) -> WordsOverTime:
    """Slices take the dates of their documents as their edges, and as their names if those tell them apart."""
    of_document, edges = _arranged(over_time.of_document, rows, periods.OUTSIDE), over_time.edges.copy()
    for period in range(len(edges)):
        if len(codes := corpus.dates[(of_document == period) & (corpus.dates != dates.UNDATED)]):
            edges[period] = codes.min(), codes.max()
    spans = ["–".join(dict.fromkeys(str(code // 10_000) for code in pair)) for pair in edges.tolist()]
    names = spans if edges.all() and len(set(spans)) == len(spans) else over_time.names
    return WordsOverTime(names, edges, of_document, over_time.weights)

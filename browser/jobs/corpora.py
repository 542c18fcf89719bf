"""Writing a corpus: what importing, adding documents and preparing again have in common."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from itertools import chain, groupby, islice
from typing import Any

import modeling
from browser import reports, search
from browser.database.direct import insert
from browser.excerpts import disclosed, measured
from browser.jobs.attempt import Attempt
from browser.models import Corpus, Document
from browser.models.stored import discard_folder
from modeling import ModelingError, store
from modeling import document as plain
from modeling.progress import Progress, stage
from modeling.text import Preparation, prepare, split_passages

BATCH = 1000
_COLUMNS = "corpus_id number identifier title date authors metadata passage length opening counts text".split()  # noqa: SIM905


def begin(attempt: Attempt, title: str, **fields: Any) -> Corpus:
    """Make the row of a new corpus. Nobody sees it until `commit`."""
    with attempt.writing():
        if Corpus.objects.filter(slug=attempt.job.corpus_slug).exists():
            raise ModelingError(f"There is already a corpus called {attempt.job.corpus_slug}. Choose another name.")
        return Corpus.objects.create(slug=attempt.job.corpus_slug, title=title, owner=attempt.job.owner, **fields)


def build(
    attempt: Attempt, corpus: Corpus, added: Iterable[plain.Document], progress: Progress, *, reread_by: float = 0.7
) -> modeling.Corpus:
    """Store the added documents, and write the counts and search index of all of them to the attempt's folder.

    Rereading the stored documents takes the job's bar to `reread_by`. Then `added` reports for itself, and `progress`
    covers the rest.
    """
    if corpus.passage_words:
        added = split_passages(added, corpus.passage_words)
    entries = chain(_stored(corpus, stage(attempt.progress, 0, reread_by)), _storing(attempt, corpus, added))
    preparation = Preparation(**corpus.preparation)
    with search.indexing(entries, attempt.folder / "search") as documents:
        prepared = prepare(documents, preparation, stage(progress, 0, 0.9))
    progress(0.9, "Saving")
    if corpus.folder:
        reports.carry_over(corpus.path, attempt.folder)
        prepared = replace(prepared, **corpus.prepared.side_tables)  # type: ignore[arg-type]
    store.save(prepared, attempt.folder / "corpus")
    corpus.document_count, corpus.preparation = len(prepared), asdict(preparation)
    return prepared


def commit(attempt: Attempt, corpus: Corpus) -> None:
    """Switch the corpus to what `build` made. Call it inside `attempt.finishing()`."""
    discard_folder(corpus.folder)
    corpus.folder = attempt.job.folder
    corpus.save(update_fields=["folder", "document_count", "preparation"])
    attempt.job.result_url = corpus.get_absolute_url()


def whole_documents(corpus: Corpus) -> Iterator[plain.Document]:
    """The stored documents as they were before any splitting, with just enough to recognise one that comes again."""
    rows = corpus.documents.filter(number__lte=corpus.document_count).order_by("number")
    stored = rows.values_list("number", "passage", "text", "title", "identifier", "date", "counts").iterator()
    for _source, group in groupby(stored, key=lambda row: row[0] - max(row[1], 1)):
        parts = list(group)
        *_, title, identifier, date, counts = parts[0]
        yield plain.Document("".join(part[2] for part in parts), title, identifier, date, counts=counts)


def _stored(corpus: Corpus, progress: Progress) -> Iterator[search.Entry]:
    for start in range(0, corpus.document_count, BATCH):
        progress(start / corpus.document_count, f"Rereading document {start + 1:,} of {corpus.document_count:,}")
        rows = corpus.documents.filter(number__gt=start, number__lte=min(start + BATCH, corpus.document_count))
        yield from ((row.as_plain(), disclosed(row.opening, row.length)) for row in rows.order_by("number"))


def _storing(attempt: Attempt, corpus: Corpus, documents: Iterable[plain.Document]) -> Iterator[search.Entry]:
    first = corpus.document_count + 1
    numbered = ((number, each, *measured(each.text)) for number, each in enumerate(documents, first))
    while batch := list(islice(numbered, BATCH)):
        rows = [_row(corpus, *each) for each in batch]
        with attempt.writing():
            insert(Document._meta.db_table, _COLUMNS, rows)
        yield from ((document, disclosed(opening, length)) for _, document, opening, length in batch)


def _row(corpus: Corpus, number: int, document: plain.Document, opening: str, length: int) -> tuple[Any, ...]:
    """In the order of `_COLUMNS`."""
    return (
        corpus.pk,
        number,
        document.id,
        document.title,
        document.date,
        json.dumps(document.authors),
        json.dumps(document.metadata),
        document.passage,
        length,
        opening,
        None if document.counts is None else json.dumps(document.counts),
        document.text,
    )

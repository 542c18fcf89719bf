"""Import an upload as a new corpus, or add it to one, and then perhaps queue a fit."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

from browser import names, reports
from browser.jobs import corpora, queue
from browser.jobs.attempt import Attempt
from browser.jobs.tasks import fit
from browser.models import Corpus, Job
from browser.uploads import Upload, described
from modeling import ModelingError, families
from modeling.progress import stage
from modeling.readers import Choices, Reading
from modeling.text import Preparation

CHANGES_CORPUS = True


def look(upload: Upload, choices: Choices, corpus: Corpus | None, *, every_date: bool = False) -> Reading:
    known = corpus.prepared.metadata if corpus else ()
    return Reading(upload.files, choices, known_columns=known, every_date=every_date)


def job(
    upload: Upload,
    reading: Reading,
    into: Corpus | str,
    *,
    language: str = "",
    passage_words: int = 0,
    topics: int | None = None,
    revise_url: str = "",
) -> Job:
    """An unsaved job, or the reason why it could not succeed. `into` is a corpus, or the name of a new one."""
    if reading.questions:
        raise reading.questions[0].error()
    arguments = {"upload": upload.token, "choices": asdict(reading.choices), "topics": topics, "revise_url": revise_url}
    if isinstance(into, Corpus):
        return Job(task="ingest", title=f"Adding documents to {into}", arguments=arguments, corpus_slug=into.slug)
    slug = names.free_slug(into, upload.sender)
    if passage_words < 0:
        raise ModelingError(f"A passage must have at least 1 word, not {passage_words}.")
    new = {"title": into, "passage_words": passage_words, "preparation": asdict(Preparation(language))}
    return Job(task="ingest", title=f"Reading {into}", arguments=arguments | {"new": new}, corpus_slug=slug)


def run(
    attempt: Attempt,
    upload: str,
    choices: dict[str, Any],
    topics: int | None,
    revise_url: str,
    new: dict[str, Any] | None = None,
) -> None:
    staged = Upload(upload)
    corpus = corpora.begin(attempt, **new) if new else attempt.corpus
    reading = look(staged, Choices(**choices), None if new else corpus)
    first, reread_by = corpus.document_count + 1, 0 if new else 0.5
    documents = reading.documents(stage(attempt.progress, reread_by, 0.8), known=corpora.whole_documents(corpus))
    prepared = corpora.build(attempt, corpus, documents, stage(attempt.progress, 0.8, 1), reread_by=reread_by)
    reading.report.settle(prepared)
    reports.write(attempt.folder, described(staged.files), reading, range(first, corpus.document_count + 1))
    with attempt.finishing():
        corpora.commit(attempt, corpus)
        fitting = _queue_fit(attempt, corpus, topics) if topics else None
        # Nobody should reach the topics without learning that some of their documents are missing from them.
        report_url = corpus.report_url
        attempt.job.result_url = fitting.get_absolute_url() if fitting and not reading.report.lost else report_url
    staged.discard()


def _queue_fit(attempt: Attempt, corpus: Corpus, topics: int) -> Job | None:
    """A fit that cannot be made is no reason to lose the import. The form for a new fit will give the cause."""
    with suppress(ModelingError):
        return queue.submit(fit.job(corpus, "", families.DEFAULT, {"topics": topics}, owner=attempt.job.owner))
    return None

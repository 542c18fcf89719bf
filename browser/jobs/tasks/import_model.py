"""Import a model that was fitted elsewhere, with a new corpus for its documents or into one that has them."""

import secrets
from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from browser import names
from browser.jobs import corpora, fits
from browser.jobs.attempt import Attempt
from browser.models import Fit, Job, Topic
from browser.uploads import Upload
from modeling.document import Document
from modeling.exchange import Imported, import_model
from modeling.progress import Progress, stage
from modeling.readers import Choices

CHANGES_CORPUS = True


def job(upload: Upload, corpus: str, name: str, choices: Choices, revise_url: str = "") -> Job:
    """An unsaved job, or the reason why it could not succeed."""
    existing = names.own_corpus(corpus, upload.sender)
    name = names.free_fit_name(existing, name)
    slug = existing.slug if existing else names.free_slug(corpus, upload.sender)
    arguments = {"upload": upload.token, "name": name, "choices": asdict(choices), "revise_url": revise_url}
    arguments["new_title"] = "" if existing else corpus
    title = f"Importing {name} into {existing or corpus}"
    return Job(task="import_model", title=title, arguments=arguments, corpus_slug=slug)


def run(attempt: Attempt, upload: str, name: str, choices: dict[str, Any], revise_url: str, new_title: str) -> None:
    corpus = corpora.begin(attempt, new_title) if new_title else attempt.corpus
    known = [row.as_plain() for row in corpus.documents.order_by("number")[: corpus.document_count].iterator()]
    with TemporaryDirectory(dir=attempt.folder) as scratch:
        reading = stage(attempt.progress, 0, 0.35)
        imported = import_model(Upload(upload).files, Path(scratch), Choices(**choices), known, reading)
    if new_title:
        documents = _documents(imported, stage(attempt.progress, 0.35, 0.6))
        corpora.build(attempt, corpus, documents, stage(attempt.progress, 0.6, 0.7))
    of_corpus = set(attempt.folder.iterdir())
    topics = fits.write(attempt, corpus, imported.fit, stage(attempt.progress, 0.7, 1))
    about = _annotate(topics, imported)
    with attempt.finishing():
        if new_title:
            corpora.commit(attempt, corpus)
        fit = fits.commit(attempt, corpus, name, imported.fit, topics, about=about)
        if new_title:
            _move_out(fit, set(attempt.folder.iterdir()) - of_corpus)
    Upload(upload).discard()


def _documents(imported: Imported, progress: Progress) -> Iterator[Document]:
    """One that has no text keeps its counts, so that it can be searched and modelled again."""
    counts, vocabulary = imported.fit.corpus.counts, imported.fit.vocabulary
    for row, (document, span) in enumerate(zip(imported.documents, pairwise(counts.indptr.tolist()), strict=True)):
        if row % corpora.BATCH == 0:
            progress(row / len(imported.documents), "Storing the documents")
        if not document.text and imported.fit.counted:
            words = map(vocabulary.__getitem__, counts.indices[slice(*span)].tolist())
            document = replace(document, counts=dict(zip(words, counts.data[slice(*span)].tolist(), strict=True)))
        yield document


def _annotate(topics: list[Topic], imported: Imported) -> str:
    """Give the topics what their files say of them, and return what the fit's about page should say."""
    origin = imported.fit.origin
    assert origin
    for topic, number in zip(topics, origin.numbers.tolist(), strict=True):
        topic.note = f"This is topic {number} of the imported {origin.layout}, counting from 0."
    for topic, said in zip(topics, imported.curation, strict=False):  # From an export, whose numbers are ours.
        topic.own_label = "" if said.label == topic.automatic_label else said.label[:80]
        topic.note, topic.group, topic.hidden = said.note[:5000], said.group[:80], said.hidden
    return " ".join([f"This model was fitted elsewhere, and imported from {origin.layout}.", *origin.remarks])


def _move_out(fit: Fit, parts: set[Path]) -> None:
    """The job's folder is the corpus's now. The fit needs its own, to be deleted on its own."""
    fit.folder = secrets.token_hex(12)
    fit.save(update_fields=["folder"])
    fit.path.mkdir()
    for part in parts:
        part.rename(fit.path / part.name)

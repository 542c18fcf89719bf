"""Give a corpus links, libraries or votes, in place of any that it has, or take them away. Its fits keep their own."""

import shutil
from dataclasses import replace

from django.urls import reverse

from browser import disk
from browser.jobs import corpora
from browser.jobs.attempt import Attempt
from browser.models import Corpus, Job
from browser.uploads import Upload
from modeling import store
from modeling.readers.side import Ids, SideReading

CHANGES_CORPUS = True


def ids_of(corpus: Corpus) -> Ids:
    firsts = corpus.documents.filter(number__lte=corpus.document_count, passage__lte=1).order_by("number")
    texts = firsts.values_list("number", "identifier", "title").iterator()
    return Ids((number - 1, identifier, title) for number, identifier, title in texts)


def job(corpus: Corpus, kind: str, upload: Upload | None) -> Job:
    """An unsaved job. Without an upload, it removes that table."""
    title = f"Adding {kind} to {corpus}" if upload else f"Removing the {kind} of {corpus}"
    arguments = {"kind": kind, "upload": upload.token if upload else ""}
    return Job(task="attach", title=title, arguments=arguments, corpus_slug=corpus.slug)


def run(attempt: Attempt, kind: str, upload: str) -> None:
    corpus = attempt.corpus
    attempt.progress(0, f"Reading the {kind}")
    table = SideReading(kind, Upload(upload).files, ids_of(corpus)).table if upload else None
    attempt.progress(0.8, "Saving")
    for part in corpus.path.iterdir():
        if part.name != "corpus":
            shutil.copytree(part, attempt.folder / part.name, copy_function=disk.link_or_copy)
    store.save(replace(corpus.prepared, **{kind: table}), attempt.folder / "corpus")  # type: ignore[arg-type]
    with attempt.finishing():
        corpora.commit(attempt, corpus)
        attempt.job.result_url = reverse("side-tables", args=[corpus.slug])
    if upload:
        Upload(upload).discard()

"""From a user's files to documents. `gather` lists the files, and a `Reading` previews and streams them."""

import warnings
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from modeling.corpus import Corpus
from modeling.progress import Progress, silent, stage
from modeling.readers.choices import Choices, Question
from modeling.readers.files import File, Paths, gather
from modeling.readers.limits import Limits
from modeling.readers.reading import Reading
from modeling.readers.report import Report
from modeling.readers.side import Ids, SideReading

__all__ = ["Choices", "File", "Limits", "Question", "Reading", "Report", "gather", "read"]


def read(
    paths: Paths,
    text: str | Iterable[str] | None = None,
    *,
    title: str | None = None,
    date: str | None = None,
    authors: str | None = None,
    id: str | None = None,
    header: bool | None = None,
    date_order: str | None = None,
    years_from: int | None = None,
    decimal: str | None = None,
    after_year: str | None = None,
    passage_words: int | None = None,
    links: Paths = (),
    libraries: Paths = (),
    votes: Paths = (),
    progress: Progress = silent,
    **preparation: Any,
) -> Corpus:
    """Read files, folders and archives into a corpus, and warn of whatever had to be left out.

    A column that is not named is guessed, and "" says that there is none. `preparation` takes the fields of
    `modeling.text.Preparation`, such as `language`. `links`, `libraries` and `votes` are side tables that refer to
    the documents' ids; a table of the voters may be given along with the votes.
    """
    from modeling.text import Preparation, prepare, split_passages

    columns = (text,) if isinstance(text, str) else None if text is None else tuple(text)
    choices = Choices(columns, title, date, authors, id, header, date_order, years_from, decimal, after_year)
    settings = Preparation(**{name: value for name, value in preparation.items() if value is not None})
    with TemporaryDirectory(prefix="topicarium-") as scratch:
        reading = Reading(gather(paths, Path(scratch)), choices)
        given = {"links": links, "libraries": libraries, "votes": votes}
        sides, ids = {kind: gather(each, Path(scratch, kind)) for kind, each in given.items() if each}, Ids()
        documents = reading.documents(stage(progress, 0, 0.8))
        if passage_words:
            documents = split_passages(documents, passage_words)
        corpus = prepare(ids.noting(documents) if sides else documents, settings, stage(progress, 0.8, 1))
        for kind, files in sides.items():
            side = SideReading(kind, files, ids)
            corpus = replace(corpus, **{kind: side.table})  # type: ignore[arg-type]
            if side.remarks:
                warnings.warn(" ".join(side.remarks), stacklevel=2)
    reading.report.warn()
    return corpus

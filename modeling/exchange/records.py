"""The texts and metadata that come with a model. Unlike in an import, every row keeps its place and may lack text."""

from dataclasses import replace

from modeling.document import Document
from modeling.errors import ModelingError
from modeling.exchange.companions import add_lines
from modeling.exchange.model import Model
from modeling.exchange.pile import Pile
from modeling.readers import Choices, names
from modeling.readers.documents import DocumentMaker
from modeling.readers.formats.counts import lines_of
from modeling.readers.guessing import columns_of, guess
from modeling.readers.sampling import SAMPLE_ROWS
from modeling.readers.sorting import sort_files
from modeling.readers.table import Row, UnreadableError

STRAY_FILES = 5  # Up to this many text files are notes or logs, not documents.


def read_records(pile: Pile, model: Model, choices: Choices) -> tuple[list[Document], list[str]]:
    """The documents in what is left of the pile, and the names of the files that gave none."""
    found, expected = sort_files(pile.files, pile.limits, choices.header), len(model.doc_topic)
    unused = [name for name, _ in found.unreadable]
    if (texts := found.texts) and len(texts.files) <= STRAY_FILES and len(texts.files) < expected:
        found.tables.remove(texts)
        longest = max(texts.files, key=lambda file: file.size)
        if by_line := longest.suffix in (".txt", ".dat") and len(lines_of(longest)) > expected / 2:
            add_lines(model, longest, "text")
        unused += [file.name for file in texts.files if not (by_line and file == longest)]
    tables = {}
    for table in found.tables:
        try:
            tables[table.name] = list(table.rows())
        except UnreadableError as error:
            raise ModelingError(f"{table.name}: {error}") from error
    whole = [name for name, rows in tables.items() if sum(bool(row.cells or row.problem) for row in rows) == expected]
    if len(whole) > 1:
        raise ModelingError(f"Both {whole[0]} and {whole[1]} could describe the documents. Join them in one table.")
    unused += [name for name in tables if whole and name not in whole]
    rows = [row for name in whole or tables for row in tables[name]]
    if len(rows) != expected:  # Otherwise a blank row is an empty document.
        rows = [row for row in rows if row.cells or row.problem]
    if unreadable := [row for row in rows if row.problem]:
        first = f"{unreadable[0].place}: {unreadable[0].problem}"
        model.remarks.append(f"{len(unreadable):,} of the texts could not be read. The first is {first}")
    return _documents(rows, choices, pile) if any(row.cells for row in rows) else [], unused


def _documents(rows: list[Row], given: Choices, pile: Pile) -> list[Document]:
    columns = columns_of(rows[:SAMPLE_ROWS])
    choices = guess([columns], columns, given)
    roles = {choices.title, choices.date, choices.authors, choices.id}
    if given.text is None:
        plain = [name for name in choices.text or () if columns[name].is_prose or columns[name].key in names.TEXT]
        choices = replace(choices, text=tuple(name for name in plain if name not in roles))
    make = DocumentMaker(choices, columns, rows, rows)
    if make.questions:
        raise make.questions[0].error()
    documents = list(map(make, rows))
    pile.limits.check("document_characters", max(len(document.text) for document in documents), rows[0].file)
    return documents

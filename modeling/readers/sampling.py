"""The first rows of each table, from which the preview and the guesses are made."""

from itertools import islice

from modeling.errors import ModelingError
from modeling.readers.aligning import Aligner
from modeling.readers.sorting import Sorted
from modeling.readers.table import Row, Table
from modeling.readers.text_files import TextFiles

SAMPLE_ROWS, SAMPLE_CHARACTERS, SAMPLE_FILES = 1000, 2_000_000, 20


def take_samples(files: Sorted, aligner: Aligner) -> dict[Table, list[Row]]:
    """A table that gives no row joins the unreadable files."""
    samples = {}
    for table in files.tables:
        most = SAMPLE_FILES if isinstance(table, TextFiles) else max(20, SAMPLE_ROWS // len(files.tables))
        rows, problems, characters = list[Row](), list[Row](), 0
        for row in islice(aligner.rows(table), 100 * SAMPLE_ROWS):
            if row.problem:
                problems.append(row)
            if row.cells:
                rows.append(row)
            characters += sum(map(len, row.cells.values()))
            if len(rows) == most or characters > SAMPLE_CHARACTERS:
                break
        if rows:
            samples[table] = rows
        elif problems and isinstance(table, TextFiles):
            files.unreadable += [(row.file, row.problem) for row in problems]
        else:
            files.unreadable.append((table.name, problems[0].problem if problems else "It has no rows."))
    if not samples:
        raise _nothing_read(files.unreadable)
    return samples


def _nothing_read(unreadable: list[tuple[str, str]]) -> ModelingError:
    if not unreadable:
        return ModelingError("There are no documents here. Choose a table, or files of text.")
    (name, reason), *rest = unreadable
    others = f" No other file could be read either ({len(rest):,} tried)." if rest else ""
    return ModelingError(f"{name}: {reason}{others}")

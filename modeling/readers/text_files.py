"""Files that are one document each, seen as one table, with the rows of any metadata table joined on by file name."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice

from modeling.readers import names
from modeling.readers.dates import date_in_name
from modeling.readers.files import File, below_shared_folders, tidy_name
from modeling.readers.formats import markdown, pdf, plain, webpage, word
from modeling.readers.limits import Limits
from modeling.readers.table import Row, Table, UnreadableError
from modeling.readers.values import MISSING, storable

READERS: dict[str, Callable[[File], dict[str, str]]] = {
    **dict.fromkeys((".txt", ".text", ""), plain.read),
    **dict.fromkeys((".md", ".markdown"), markdown.read),
    **dict.fromkeys((".html", ".htm", ".xhtml"), webpage.read),
    ".pdf": pdf.read,
    ".docx": word.read,
}


class TextFiles(Table):
    def __init__(self, files: list[File], limits: Limits) -> None:
        super().__init__(files[0], limits)
        self.files, self.size = files, sum(file.size for file in files)
        self.paths = below_shared_folders([file.name for file in files])  # So a folder and its zip give the same ids.
        self.dates = [date_in_name(path) for path in self.paths]
        if sum(map(bool, self.dates)) < 0.7 * len(files):  # A few numbers that happen to look like years.
            self.dates = [date if len(date) > 4 else "" for date in self.dates]
        self.joined: dict[int, dict[str, str]] = {}
        self.renamed: dict[str, str] = {}
        self.unmatched: list[Row] = []

    def join(self, table: Table) -> bool:
        """Take a table as metadata, if one of its columns names these files."""
        positions = self.positions()
        top = [row.cells for row in islice(table.rows(), 2000) if row.cells]
        hits = Counter(name for cells in top for name, value in cells.items() if _spelling(value) in positions)
        column = max(hits, key=lambda name: (hits[name], "file" in name.lower()), default=None)
        if column is None or hits[column] < min(len(top), len(self.files)) / 2:
            return False
        # The owner's table knows better than a file's name, which only fills the gaps in its columns.
        columns = {names.key(name): name for cells in top for name in cells}
        for role, spellings in (("id", names.ID), ("title", names.TITLE), ("date", names.DATE)):
            self.renamed[role] = next(
                (columns[key] for key in spellings if key in columns), self.renamed.get(role, role)
            )
        seen = set()
        for row in table.rows():
            position = positions.get(_spelling(row.cells.get(column, "")))
            if position is None or position in seen:
                cause = "It names none of the files." if position is None else "An earlier row names the same file."
                self.unmatched.append(row._replace(problem=row.problem or cause) if row.cells else row)
                continue
            seen.add(position)
            given = {name: value for name, value in row.cells.items() if value.strip() not in MISSING}
            if names.key(column) not in names.ID + names.TITLE:
                given.pop(column, None)
            self.joined.setdefault(position, {}).update(given)
        return True

    def mismatches(self) -> Iterator[Row]:
        """The metadata's rows that have no file, and the files that have no row, each with its problem."""
        if self.joined:
            yield from (row for row in self.unmatched if row.problem)
            bare = (file for position, file in enumerate(self.files) if position not in self.joined)
            yield from (Row(file.name, 0, {}, "The metadata table has no row for it.") for file in bare)

    def positions(self) -> dict[str, int]:
        """Each way to name one file and no other: with or without its folders and extension."""
        found: dict[str, set[int]] = {}
        for position, file in enumerate(self.files):
            parts = file.name.casefold().split("/")
            for tail in ("/".join(parts[start:]) for start in range(len(parts))):
                for spelling in (tail, tail.removesuffix(file.suffix)):
                    found.setdefault(spelling, set()).add(position)
        return {spelling: min(among) for spelling, among in found.items() if len(among) == 1}

    def row(self, position: int, content: dict[str, str]) -> Row:
        file, path = self.files[position], self.paths[position]
        own = {"id": path, "title": re.sub(r"_+", " ", _stem(file)), "date": self.dates[position]}
        own |= {"folder": path.rpartition("/")[0]} | {name: storable(value) for name, value in content.items() if value}
        given = self.joined.get(position, {})
        own = {self.renamed.get(name, name): value for name, value in own.items()}
        cells = {"text": ""} | {name: value for name, value in own.items() if value} | given
        return Row(file.name, 0, cells | ({"text": own["text"]} if "text" in own else {}))

    def facts(self) -> Iterator[Row]:
        return (self.row(position, {}) for position in range(len(self.files)))

    def rows(self) -> Iterator[Row]:
        for position, file in enumerate(self.files):
            self.done = position / len(self.files)
            try:
                if file.suffix not in (".pdf", ".docx"):  # No character takes more than four bytes.
                    self.limits.check("document_characters", file.size / 4, file.name)
                yield self.row(position, READERS.get(file.suffix, plain.read)(file))
            except UnreadableError as error:
                yield Row(file.name, 0, {}, str(error))


def _stem(file: File) -> str:
    return file.stem if file.suffix in READERS else file.base_name


def _spelling(value: str) -> str:
    return tidy_name(value).casefold() if len(value) < 1000 else ""

"""A side table's file as columns of cells, below whatever title and header it has."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import chain, count, islice, zip_longest
from statistics import mode

import numpy as np

from modeling.errors import ModelingError
from modeling.readers import names
from modeling.readers.files import File
from modeling.readers.formats.delimited import Delimited
from modeling.readers.grid import Grid
from modeling.readers.limits import Limits
from modeling.readers.sorting import JSON, WORKBOOKS, is_text, tables_in
from modeling.readers.table import Table, UnreadableError
from modeling.readers.values import MISSING, one_line

MOST_COLUMNS = 60
TOP_ROWS, BATCH = 30, 10_000
Numbered = tuple[int, list[str]]


@dataclass(frozen=True, eq=False)
class Cells:
    """One column. Each distinct value is held, and later looked up, once."""

    heading: str  # "" if the file has no header.
    place: int  # From 1.
    values: list[str]  # "" for a missing one.
    codes: np.ndarray  # (rows,): positions in `values`

    def mapped(self, meaning: Callable[[str], int]) -> np.ndarray:
        return np.array([meaning(value) for value in self.values], np.int32)[self.codes]

    def __str__(self) -> str:
        return f"“{self.heading}”" if self.heading else f"column {self.place}"


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    columns: list[Cells]
    numbers: np.ndarray  # (rows,): as a spreadsheet shows them
    overlong: list[int]  # The numbers of rows that have more cells than the table has columns, and are left out.
    doubted: Numbered | None  # A first row that was taken for a header, though it has none of the usual names.

    def named(self, spellings: list[str]) -> list[Cells]:
        """The columns with any of these headings, the surest first."""
        return [column for key in spellings for column in self.columns if names.key(column.heading) == key]


def sheets(file: File, limits: Limits, headings: Collection[str], is_known: Callable[[str], bool]) -> list[Sheet]:
    """`headings` are the keys of the names that a header may hold, and `is_known` tells a cell that is surely data."""
    try:
        tables = _tables(file, limits)
        return [_sheet(table.name, _filled_rows(table), limits, headings, is_known) for table in tables]
    except UnreadableError as error:
        raise ModelingError(f"{file.name}: {error}") from error


def _tables(file: File, limits: Limits) -> list[Table]:
    """Lists of links go by many endings (.cites, .edges, .dat), so whatever else is text is a delimited table."""
    structured = file.suffix in (*JSON, *WORKBOOKS, ".parquet")
    if not (file.problem or structured) and is_text(file):
        return [Delimited(file, limits)]
    if not (tables := tables_in(file, limits, None)):
        raise UnreadableError("It is not a table. Save it as CSV.")
    return tables


def _filled_rows(table: Table) -> Iterator[Numbered]:
    if not isinstance(table, Grid):
        return _records(table)
    rows = table.cells()
    if isinstance(table, Delimited) and sum(len(row) > 1 for row in islice(table.cells(), TOP_ROWS)) < 2:
        spaced = [len(row) > 1 for row in islice(table.split(table.lines(), " "), TOP_ROWS)]
        rows = table.split(table.lines(), " ") if sum(spaced) > 1 else rows
    return (each for each in enumerate(rows, 1) if "".join(each[1]).strip())


def _records(table: Table) -> Iterator[Numbered]:
    columns = list(dict.fromkeys(name for row in islice(table.rows(), BATCH) for name in row.cells))
    yield 0, columns
    for row in table.rows():
        if row.problem:
            raise UnreadableError(f"Row {row.number}: {row.problem}")
        if row.cells:
            yield row.number, [row.cells.get(name, "") for name in columns]


def _sheet(
    name: str, rows: Iterator[Numbered], limits: Limits, headings: Collection[str], is_known: Callable[[str], bool]
) -> Sheet:
    top = list(islice(rows, TOP_ROWS))
    wide = [at for at, (_, row) in enumerate(top) if sum(bool(cell.strip()) for cell in row) > 1]
    if not wide:
        raise UnreadableError("No row of it has two cells or more. Check that it is the right file.")
    named = {at: sum(names.key(cell) in headings and not cell.endswith(":") for cell in top[at][1]) for at in wide}
    start, doubted = max(wide, key=named.__getitem__), None
    if not named[start]:
        start = next((at for at in wide if not top[at][1][0].startswith(("#", "%"))), start)
        doubted = None if any(is_known(one_line(cell)) for cell in top[start][1]) else top[start]
    header = top[start][1] if named[start] or doubted else []
    below = top[start + bool(header) :]
    if not below:
        raise UnreadableError("It has a header, but no rows below it.")
    width = max(len(header), mode(len(row) for _, row in below))
    if width > MOST_COLUMNS:
        raise UnreadableError(f"It has {width:,} columns. Give one row to each link, entry or vote, and not a matrix.")
    numbered_by_r = len(header) == width - 1 and all(row[0] == str(n) for n, (_, row) in enumerate(below, 1))
    titles = [""] * numbered_by_r + [one_line(cell) for cell in header] + [""] * width
    columns, numbers, overlong = _gather(name, chain(below, rows), header, titles[:width], limits)
    if header and not columns[0].heading and width > 2:  # The row numbers that R and pandas write.
        del columns[0]
    return Sheet(name, [column for column in columns if any(column.values)], numbers, overlong, doubted)


def _gather(
    name: str, rows: Iterator[Numbered], header: list[str], titles: list[str], limits: Limits
) -> tuple[list[Cells], np.ndarray, list[int]]:
    width, numbers, overlong = len(titles), array("i"), []
    indexes = [defaultdict[str, int](count().__next__) for _ in titles]
    codes = [array("i") for _ in titles]
    while batch := list(islice(rows, BATCH)):
        kept = []
        for number, row in batch:
            if len(row) > width and "".join(row[width:]).strip():
                overlong.append(number)
            elif row != header:  # It stands again where files were pasted together.
                kept.append(row)
                numbers.append(number)
        limits.check("rows", len(numbers), name)
        for index, coded, cells in zip(indexes, codes, zip_longest(titles, *kept, fillvalue=""), strict=False):
            coded.extend(map(index.__getitem__, cells[1:]))
    values = [["" if (value := one_line(cell)) in MISSING else value for cell in index] for index in indexes]
    columns = [Cells(titles[at], at + 1, values[at], np.asarray(codes[at])) for at in range(width)]
    return columns, np.asarray(numbers), overlong

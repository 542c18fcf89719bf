"""Excel and OpenDocument workbooks. Each visible sheet is a table."""

import re
import zipfile
from collections.abc import Iterator
from functools import reduce
from typing import IO, Any
from xml.parsers import expat

from modeling.readers.files import File
from modeling.readers.grid import Grid
from modeling.readers.limits import Limits
from modeling.readers.table import HAS_DOCTYPE, Table, UnreadableError, unreadable_as
from modeling.readers.values import cell

_DAMAGED = "It cannot be opened as a workbook: it is damaged or has a password. Save a fresh copy as .xlsx or CSV."


class Sheet(Grid):
    sheet: Any

    def cells(self) -> Iterator[list[str]]:
        if not self.sheet.height:
            return
        for number, row in enumerate(self.sheet.iter_rows()):
            self.done = number / (self.sheet.total_height + 1)
            yield [cell(value) for value in row]


def sheets(file: File, limits: Limits, header: bool | None) -> list[Table]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    tables = []
    with unreadable_as(_DAMAGED):
        limits.check("sheet_cells", _span(file), file.name)
        with file.path.open("rb") as stream:
            book = CalamineWorkbook.from_filelike(stream)
        for about in book.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                table = Sheet(file, limits, header)
                table.sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                if table.sheet.height:
                    tables.append(table)
    for table in tables if len(tables) > 1 else []:
        table.name = f"{file.name}, sheet “{table.sheet.name}”"
    return list(tables)


def _span(file: File) -> int:
    """The most cells that a sheet spans. One value in a far corner would make the parser ask for gigabytes."""
    if not zipfile.is_zipfile(file.path):
        return 0  # An .xls sheet has at most 17 million.
    spans = [0]
    with zipfile.ZipFile(file.path) as archive:
        for name in archive.namelist():
            if name.endswith("workbook.bin"):
                raise UnreadableError("It is a binary workbook (.xlsb), which is not read. Save it as .xlsx or CSV.")
            if name == "content.xml" or ("worksheets/" in name and name.endswith(".xml")):
                with archive.open(name) as stream:
                    spans.append(_ods_span(stream) if name == "content.xml" else _xlsx_span(stream))
    return max(spans)


def _xlsx_span(stream: IO[bytes]) -> int:
    rows = columns = 0
    while block := stream.read(1 << 22):
        if filled := re.findall(rb'c r="([A-Z]{1,3})(\d{1,7})"[^>/]*>', block):
            rows = max(rows, int(filled[-1][1]))
            columns = max(columns, *map(_column_number, {letters for letters, _ in filled}))
    return rows * columns


def _ods_span(stream: IO[bytes]) -> int:
    """Its cells have no addresses, and a row or cell may stand for any number like it."""
    row = column = widest = largest = 0

    def advance(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, widest, largest
        if tag == "table:table":
            row = widest = 0
        elif tag == "table:table-row":
            row, column = row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag.endswith("table-cell"):
            column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes:
                widest = max(widest, column)
                largest = max(largest, row * widest)

    def refuse(*_: object) -> None:
        raise UnreadableError(HAS_DOCTYPE)

    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler = refuse
    parser.StartElementHandler = advance
    parser.ParseFile(stream)
    return largest


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - 64, letters, 0)

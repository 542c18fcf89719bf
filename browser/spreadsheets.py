"""CSV that a spreadsheet opens without running any of it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
BYTE_ORDER_MARK = "\ufeff"  # Without it, Excel does not read the file as UTF-8.
ROWS_AT_ONCE = 500  # Each piece of a download is compressed and sent on its own.


def rows_as_csv(rows: Iterable[Iterable[Any]]) -> Iterator[str]:
    """The file, a piece at a time. Text that starts like a formula gets a leading apostrophe."""
    yield BYTE_ORDER_MARK
    lines = ([_inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    while batch := list(islice(lines, ROWS_AT_ONCE)):
        csv.writer(piece := io.StringIO()).writerows(batch)
        yield piece.getvalue()


def _inert(text: str) -> str:
    return f"'{text}" if FORMULA.match(text) and not NUMBER.fullmatch(text) else text

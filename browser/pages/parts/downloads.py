"""A long list of documents as the rows of a spreadsheet."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from browser.models import Document
from browser.site import Site

BATCH = 500


def rows_of(
    site: Site, rows: np.ndarray, headings: list[str], cells: Callable[[Document], list[Any]]
) -> Iterator[list[Any]]:
    yield ["number", *["id"] * site.editor, "title", *headings]
    for start in range(0, len(rows), BATCH):
        for each in site.documents(rows[start : start + BATCH]):
            yield [each.number, *[each.identifier] * site.editor, str(each), *cells(each)]

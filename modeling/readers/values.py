"""Cells as clean strings."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable
from datetime import date, datetime, time
from functools import lru_cache
from typing import Any

MISSING = frozenset(
    {"", "NA", "N/A", "n/a", "N/a", "<NA>", "NaN", "nan", "NAN", "NaT", "NULL", "null", "\\N", "-", "–", "—", "."}
    | {"#N/A", "#NV", "#VALUE!", "#REF!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"}
    | {"[No abstract available]", "[No author name available]", "[No title available]"}  # Scopus
)
_SURROGATE = re.compile("[\ud800-\udfff]")
_GROUPED = r"[1-9]\d{{0,2}}(?:[{} '’\u00a0\u202f]\d{{3}})+"
_WITH_POINT = re.compile(rf"[-+−]?(?:{_GROUPED.format(',')}|\d+|(?=\.))(?:\.\d+)?(?:[eE][-+]?\d+)?")
_WITH_COMMA = re.compile(rf"[-+−]?(?:{_GROUPED.format('.')}|\d+)(?:,\d+)?(?:[eE][-+]?\d+)?")
_FROM_POINT = str.maketrans("−", "-", ", '’\u00a0\u202f")
_FROM_COMMA = str.maketrans("−,", "-.", ". '’\u00a0\u202f")


def storable(text: str) -> str:
    """Without NUL or lone surrogates, which databases refuse."""
    if text.isascii():
        return text.replace("\0", "")
    try:
        text.encode()  # Far quicker than a search.
    except UnicodeError:
        text = _SURROGATE.sub("\ufffd", text)
    return text.replace("\0", "")


def one_line(text: str) -> str:
    return text and unicodedata.normalize("NFC", " ".join(text.split()))


def cell(value: Any) -> str:
    """A typed value from a workbook, JSON or Parquet, as a CSV file would hold it."""
    if type(value) is str:  # Nearly all are, and `match` is slow.
        return storable(value.replace("\r\n", "\n") if "\r" in value else value)
    if type(value) is int:
        return str(value)
    if type(value) in (list, tuple):
        items = list(filter(None, map(cell, value)))
        return ("\n\n" if max(map(len, items), default=0) > 100 else "; ").join(items)
    match value:
        case None | bytes():
            return ""
        case bool():
            return "true" if value else "false"
        case float():
            return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case date():
            return str(value)
        case dict():
            return cell(value["name"]) if "name" in value else storable(json.dumps(value, default=str))
    return str(value)


def decimal_marks(values: Iterable[str]) -> set[str]:
    """The decimal marks under which all these values are numbers: none, one, or both if nothing settles it."""
    distinct = set(values)
    styles = ((".", _WITH_POINT), (",", _WITH_COMMA))
    return {mark for mark, pattern in styles if all(map(pattern.fullmatch, distinct))}


def number_reader(mark: str) -> Callable[[str], str]:
    """Rewrites numbers as `float` reads them. `mark` settles those like 1,200; without one they stay as they are."""

    def plain(value: str) -> str:
        if value.isdigit():
            return value
        point, comma = _WITH_POINT.fullmatch(value), _WITH_COMMA.fullmatch(value)
        if not (point or comma) or (point and comma and not mark and ("," in value or "." in value)):
            return value
        table = _FROM_COMMA if comma and (mark == "," or not point) else _FROM_POINT
        whole, _, fraction = (number := value.translate(table)).partition(".")
        return number if fraction.strip("0") or not whole else whole

    return lru_cache(4096)(plain)

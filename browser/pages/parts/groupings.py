"""A column's values as groups of documents: each value its own, or bands of a number."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from django.http import Http404

from browser import formats
from browser.pages.parts.spellings import plain
from browser.site import AUTHORS, Site, per_fit
from modeling import TopicFit
from modeling.analysis.groups import Grouping, bands
from modeling.analysis.ranking import top
from modeling.column import Column

MOST_GROUPS = 60
MOST_BANDS = 12
LONGEST_VALUE = 200


@dataclass(frozen=True)
class Group:
    name: str
    filter: dict[str, Any]  # The parameters that list its documents.
    value: str | None  # None for a band of several numbers.
    position: float | None  # Where it stands along a number.


@dataclass(frozen=True)
class Groups:
    """The largest groups of a column, or all its bands."""

    each: list[Group]
    grouping: Grouping
    numeric: bool
    left_out: int  # Values too rare to be among the largest.
    missing: int  # Documents with no value.


def column_of(site: Site, name: str) -> Column:
    if name not in groupable(site):
        raise Http404
    return site.columns[name]


def groupable(site: Site) -> list[str]:
    """The columns worth comparing by: those whose values recur, or are numbers. Not notes, or serial numbers."""
    return [name for name, column in site.columns.items() if name == AUTHORS or column in _recurring(site.result)]


def shaped(site: Site, name: str) -> bool:
    """Whether the fit was given this column. Its groups then differ partly because they were made to."""
    result = site.result
    given = [(part.column, "metadata") for part in (result.response, result.labels) if part]
    given += [(each.name, each.source) for each in result.effects.covariates] if result.effects else []
    columns = [result.corpus.metadata[column] for column, source in given if source == "metadata"]
    if result.corpus.authors and (result.authorship or any(source == "authors" for _, source in given)):
        columns.append(result.corpus.authors)
    return site.columns[name] in columns


def containing(column: Column, typed: str) -> np.ndarray:
    """Which of a column's values contain some text, whatever their case and accents."""
    wanted = plain(typed.strip())
    return np.array([wanted in value for value in _plain_values(column)], bool)


@per_fit
def sizes(column: Column) -> np.ndarray:
    return np.bincount(column.members.indices, minlength=len(column.values))


@per_fit
def entry_rows(column: Column) -> np.ndarray:
    """The document of each entry of `column.members.indices`."""
    return np.repeat(np.arange(column.members.shape[0], dtype=np.int32), np.diff(column.members.indptr))


@per_fit
def groups(result: TopicFit, column: Column, name: str) -> Groups:
    codes, rows, numbers = column.members.indices, entry_rows(column), column.numbers
    present = np.bincount(codes[result.modelled[rows]], minlength=len(column.values))
    chosen, group_of = np.flatnonzero(present), np.full(len(column.values), -1)
    if numbers is None:
        chosen = top(present, min(MOST_GROUPS, len(chosen)))
        group_of[chosen] = np.arange(len(chosen))
        each = [_single(name, column.values[code], None) for code in chosen]
    else:
        group_of[chosen] = bands(numbers[chosen], present[chosen], MOST_BANDS)
        each = [_band(name, column, np.flatnonzero(group_of == band), present) for band in range(group_of.max() + 1)]
    kept = group_of[codes] >= 0
    grouping = Grouping(result, group_of[codes][kept], rows[kept], len(each))
    missing = int((np.diff(column.members.indptr) == 0).sum())
    return Groups(each, grouping, numbers is not None, int((present > 0).sum()) - len(chosen), missing)


@per_fit
def _plain_values(column: Column) -> list[str]:
    return list(map(plain, column.values))


def _single(name: str, value: str, position: float | None) -> Group:
    return Group(value if position is None else _short(value), {f"is.{name}": value}, value, position)


def _short(number: str) -> str:
    return number if len(number) < 8 else formats.number(float(number))


def _band(name: str, column: Column, codes: np.ndarray, present: np.ndarray) -> Group:
    assert column.numbers is not None
    numbers = column.numbers[codes]
    if len(codes) == 1:
        return _single(name, column.values[codes[0]], float(numbers[0]))
    low, high = column.values[codes[numbers.argmin()]], column.values[codes[numbers.argmax()]]
    label = f"{_short(low)} to {_short(high)}"
    return Group(
        label, {f"min.{name}": low, f"max.{name}": high}, None, float(np.average(numbers, weights=present[codes]))
    )


@per_fit
def _recurring(result: TopicFit) -> set[Column]:
    def recurs(column: Column) -> bool:
        if len(column.values) < 2 or max(map(len, column.values)) > LONGEST_VALUE:
            return False
        sources = int(np.count_nonzero(np.diff(result.corpus.sources[entry_rows(column)]))) + 1
        if column.numbers is None:
            return len(column.values) <= 0.8 * sources
        return len(column.values) < sources or bool((column.numbers % 1).any())

    return set(filter(recurs, result.corpus.metadata.values()))

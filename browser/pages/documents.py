"""All the documents, or those that pass some filters."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from browser.addresses import Query
from browser.models import Document
from browser.navigation import TABS, Tab
from browser.pages import page
from browser.pages.document import why_unmodelled
from browser.pages.parts import downloads, groupings, quoting
from browser.pages.parts.entries import Entry, Quoter, entries
from browser.pages.parts.filters import Condition, Selection
from browser.pages.parts.paging import Paging
from browser.site import AUTHORS, Site
from modeling.analysis.ranking import top
from modeling.periods import ordinals

SIZE = 20
FACET_VALUES = 8
FEW_NUMBERS = 8  # A numeric column with no more values than this is offered as a list too.


@dataclass(frozen=True)
class Filtered(Entry):
    share: float | None  # Of the first topic asked for.
    unmodelled: str


@dataclass(frozen=True)
class Facet:
    """A column, and how many documents each of its commonest values would leave."""

    column: str
    counts: dict[str, int]
    more: bool
    range: tuple[float, float] | None


@dataclass(frozen=True)
class Documents:
    total: int
    filters: list[Condition]
    sort: str
    documents: list[Filtered]
    facets: list[Facet]
    periods: dict[str, int]
    paging: Paging
    sorts: dict[str, str] = field(repr=False)
    selection: Selection = field(repr=False)

    def table(self, site: Site) -> Iterator[list[Any]]:
        """The whole list, for downloading."""
        rows = np.flatnonzero(self.selection.passing())
        rows = rows[top(_scores(site, self.selection, self.sort, rows), len(rows))]
        topics = [topic for topic, _ in self.selection.topics]
        columns = [name for name in site.columns if name != AUTHORS]
        listed, labels = site.listed, [str(topic) for topic in site.topics]

        def cells(each: Document) -> list[Any]:
            shares = site.result.doc_topic[each.number - 1]
            first = (shares * listed).argmax()
            return [
                *(each.date, "; ".join(each.authors)),
                *(each.metadata.get(name, "") for name in columns),
                *(round(float(shares[topic.number - 1]), 6) for topic in topics),
                *((labels[first], round(float(shares[first]), 6)) if listed[first] and shares[first] else ("", "")),
                *(each.opening, site.origin + site.link("documents", each.number)),
            ]

        asked = [f"share of topic {topic}" for topic in topics]
        headings = ["date", "authors", *columns, *asked, "leading topic", "its share", "excerpt", "address"]
        return downloads.rows_of(site, rows, headings, cells)


TABS.append(lambda site: Tab(30, f"{site.noun.title()}s", ("documents",)))


@page("documents/", "fit/documents.html")
def documents(site: Site, query: Query) -> Documents:
    selection = Selection(site, query)
    sorts = _sorts(site, selection)
    sort, rows = query.choice("sort", sorts), np.flatnonzero(selection.passing())
    paging, result = Paging.of(query, len(rows), SIZE), site.result
    shown = rows[top(_scores(site, selection, sort, rows), paging.stop)[paging.start :]]
    shares = [
        float(result.doc_topic[row, selection.topics[0][0].number - 1]) if selection.topics else None for row in shown
    ]
    reasons = {each.number - 1: why_unmodelled(each) for each in site.documents(shown[~result.modelled[shown]])}
    listed = entries(
        site,
        shown,
        Filtered,
        _quoter(site, selection),
        share=shares,
        unmodelled=[reasons.get(row, "") for row in shown],
    )
    facets = [_facet(site, selection, name) for name in site.columns]
    return Documents(
        len(rows), selection.conditions, sort, listed, facets, _periods(site, selection), paging, sorts, selection
    )


def _sorts(site: Site, selection: Selection) -> dict[str, str]:
    offered = [
        ("share", "Topic share", bool(selection.topics)),
        ("match", "Best match", selection.matches is not None),
        ("number", "Corpus order", True),
        ("oldest", "Oldest", site.index.timeline is not None),
        ("newest", "Newest", site.index.timeline is not None),
    ]
    return {key: title for key, title, possible in offered if possible}


def _scores(site: Site, selection: Selection, sort: str, rows: np.ndarray) -> np.ndarray:
    if sort == "share":
        lesser = np.minimum.reduce([site.index.roots[topic.number - 1][rows] for topic, _ in selection.topics])
        return np.square(lesser) * site.index.evidence[rows]
    if sort == "match" and selection.matches is not None:
        ranks = np.zeros(selection.size, np.int32)
        ranks[selection.matches] = np.arange(len(selection.matches))
        return -ranks[rows]
    if sort == "number":
        return -rows
    codes = site.result.corpus.dates[rows]
    return codes if sort == "newest" else np.where(codes, -codes, -(10**9))


def _quoter(site: Site, selection: Selection) -> Quoter | None:
    if selection.matches is not None:
        return quoting.of_search(selection.search)
    if selection.word is not None:
        return quoting.of_word(site, selection.word)
    return quoting.of_topic(site, selection.topics[0][0].number - 1) if selection.topics else None


def _facet(site: Site, selection: Selection, name: str) -> Facet:
    column, chosen = site.columns[name], selection.query.given.get(f"is.{name}", [])
    if column.numbers is not None and len(column.values) > FEW_NUMBERS and not chosen:
        return Facet(name, {}, False, (float(column.numbers.min()), float(column.numbers.max())))
    if name not in groupings.groupable(site) and not chosen:
        return Facet(name, {}, len(column.values) > 1, None)
    counts = groupings.sizes(column)
    if any(condition.parameter != f"is.{name}" for condition in selection.conditions):
        passes = selection.passing(ignoring=f"is.{name}")[groupings.entry_rows(column)]
        counts = np.bincount(column.members.indices[passes], minlength=len(counts))
    commonest = {column.values[code]: int(counts[code]) for code in top(counts, FACET_VALUES) if counts[code]}
    ticked = {value: int(counts[code]) for value in chosen if (code := column.find(value)) is not None}
    return Facet(name, commonest | ticked, bool(np.count_nonzero(counts) > FACET_VALUES), None)


def _periods(site: Site, selection: Selection) -> dict[str, int]:
    """The timeline counts modelled documents only, but a list has the others too."""
    if not (timeline := site.index.timeline):
        return {}
    passing = selection.passing(ignoring="period")
    counts = np.bincount(timeline.of_document[passing] + 1, minlength=len(timeline.periods) + 1)[1:].tolist()
    others = Counter(ordinals(site.result.corpus.dates[passing & ~site.result.modelled], timeline.unit).tolist())
    return {each.key: count + others[each.ordinal] for each, count in zip(timeline.periods, counts, strict=True)}

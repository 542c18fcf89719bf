"""Comparing groups: the columns, one column's values, and one value's topics."""

from dataclasses import dataclass, field

import numpy as np

from browser.addresses import Query
from browser.navigation import TABS, Tab
from browser.pages import page, required
from browser.pages.parts import authors, groupings
from browser.pages.parts.entries import Entry, entries
from browser.pages.parts.paging import Paging
from browser.pages.parts.trends import interval
from browser.site import AUTHORS, Name, Site, per_fit
from modeling import TopicFit, dates
from modeling.analysis.groups import Grouping
from modeling.analysis.ranking import top
from modeling.column import Column

VALUES = 60
TOPICS = 12
DOCUMENTS = 10


@dataclass(frozen=True)
class ColumnSummary:
    column: str
    value_count: int
    commonest: list[str]


@dataclass(frozen=True)
class Columns:
    columns: list[ColumnSummary]


@dataclass(frozen=True)
class Varying:
    """A topic, and the groups in which its share is lowest and highest."""

    topic: Name
    lowest: groupings.Group
    low: float
    highest: groupings.Group
    high: float


@dataclass(frozen=True)
class ColumnPage:
    column: str
    total: int
    values: dict[str, int]  # With their numbers of documents.
    topics: list[Varying]  # Those that differ most between groups.
    shaped: bool  # The column shaped the topics.
    paging: Paging


@dataclass(frozen=True)
class Leaning:
    topic: Name
    share: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class ValuePage:
    column: str
    value: str
    document_count: int
    source_count: int
    dates: list[str]  # The earliest and latest.
    topics: list[Leaning]
    shaped: bool  # The column shaped the topics, so the intervals are too narrow.
    documents: list[Entry]
    author: authors.Profile | None  # From a model of authors.
    filter: dict[str, str] = field(repr=False)


TABS.append(lambda site: Tab(50, "Groups", ("groups",)) if groupings.groupable(site) else None)


@page("groups/", "fit/groups.html")
def columns(site: Site, query: Query) -> Columns:
    chosen = {name: site.columns[name] for name in groupings.groupable(site)}
    return Columns(
        [
            ColumnSummary(name, len(each.values), [each.values[code] for code in top(groupings.sizes(each), 8)])
            for name, each in chosen.items()
        ]
    )


@page("groups/<name:name>/", "fit/column.html")
def column(site: Site, query: Query, name: str) -> ColumnPage:
    found = groupings.column_of(site, name)
    sizes, wanted = groupings.sizes(found), query.text("has")
    codes = np.flatnonzero(groupings.containing(found, wanted)) if wanted else np.arange(len(sizes))
    paging = Paging.of(query, len(codes), VALUES)
    shown = codes[top((sizes if found.numbers is None else -found.numbers)[codes], paging.stop)][paging.start :]
    values = {found.values[code]: int(sizes[code]) for code in shown}
    return ColumnPage(name, len(codes), values, _varying(site, found, name), groupings.shaped(site, name), paging)


@page("groups/<name:name>/<name:value>/", "fit/value.html")
def value(site: Site, query: Query, name: str, value: str) -> ValuePage:
    found, result = groupings.column_of(site, name), site.result
    code = required(found.find(value))
    value, rows = found.values[code], groupings.entry_rows(found)[found.members.indices == code]
    grouping = Grouping(result, np.zeros(len(rows), int), rows, 1)
    means = (grouping.members @ result.doc_topic)[0] * site.listed
    topics = []
    for topic in top(means, min(TOPICS, int((means > 0).sum()))).tolist():
        estimate = grouping.estimate(site.index.shares(topic))
        share = float(estimate.means[0])
        topics.append(Leaning(site.topics[topic], share, *interval(share, float(estimate.margins[0]))))
    dated = (codes := result.corpus.dates[rows])[codes != dates.UNDATED]
    firsts = rows[np.diff(result.corpus.sources[rows], prepend=-1) != 0]
    return ValuePage(
        column=name,
        value=value,
        document_count=len(rows),
        source_count=len(firsts),
        dates=[dates.iso(int(end)) for end in (dated.min(), dated.max())] if len(dated) else [],
        topics=topics,
        shaped=groupings.shaped(site, name),
        documents=entries(site, firsts[:DOCUMENTS], Entry),
        author=authors.profile(site, code, rows) if name == AUTHORS else None,
        filter={f"is.{name}": value},
    )


def _varying(site: Site, found: Column, name: str) -> list[Varying]:
    groups = groupings.groups(site.result, found, name)
    if len(groups.each) < 2:
        return []
    means, sizes = _means(site.result, found, name), groups.grouping.sizes
    # The variance between groups, against the most that a share with this mean could have.
    overall = sizes @ means / sizes.sum()
    spread = sizes @ np.square(means - overall) / (overall * (1 - overall) + 1e-9)
    varying = []
    for topic in top(np.where(site.listed, spread, -1), min(TOPICS, site.listed.sum())).tolist():
        shares = means[:, topic]
        low, high = groups.each[shares.argmin()], groups.each[shares.argmax()]
        varying.append(Varying(site.topics[topic], low, float(shares.min()), high, float(shares.max())))
    return varying


@per_fit
def _means(result: TopicFit, found: Column, name: str) -> np.ndarray:
    grouping = groupings.groups(result, found, name).grouping
    return grouping.members @ result.doc_topic / grouping.sizes[:, None]

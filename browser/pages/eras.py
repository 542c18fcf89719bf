"""A document's nearest neighbours in another time."""

from dataclasses import dataclass, field

import numpy as np
from django.http import Http404

from browser.addresses import Query
from browser.charts import documents_in_time as charts
from browser.charts.chart import Chart
from browser.navigation import DOCUMENT_TABS, Tab
from browser.pages import page
from browser.pages.document import Passage, passage_of
from browser.pages.parts import axes
from browser.pages.parts.entries import Entry, Neighbour, as_neighbours, entries
from browser.pages.parts.shares import Share, leading
from browser.site import Site
from modeling.analysis import eras
from modeling.analysis.ranking import top

DOCUMENTS = 8
WORDS = 8
MEASURES = {"means": "Between best estimates", "expected": "Allowing for uncertainty"}


@dataclass(frozen=True)
class Nearest:
    period: str
    document: int
    distance: float


@dataclass(frozen=True)
class Translation:
    """One topic's leading words in the document's own period, and in the chosen one."""

    topic: Share
    own: list[str]
    other: list[str]


@dataclass(frozen=True)
class Eras:
    document: Entry
    topics: list[Share]
    unit: str
    own_period: str | None
    period: str
    measure: str
    similar: list[Neighbour]
    nearest: list[Nearest]  # In each period.
    translations: list[Translation]
    passage: Passage | None = field(repr=False)
    axis: axes.Axis = field(repr=False)
    units: list[str] = field(repr=False)
    measures: dict[str, str] = field(repr=False)
    chart: Chart | None = field(repr=False)


@DOCUMENT_TABS.append
def _tab(site: Site, number: int) -> Tab | None:
    possible = not site.offline and axes.units(site) and site.result.modelled[number - 1]
    return Tab(20, "From other times", ("documents", number, "eras")) if possible else None


@page("documents/<int:number>/eras/", "fit/eras.html")
def other_eras(site: Site, query: Query, number: int) -> Eras:
    result, row, axis = site.result, number - 1, axes.chosen(site, query)
    if not (0 <= row < len(result.corpus) and result.modelled[row]):
        raise Http404
    measures = MEASURES if eras.has_posterior(result) else {"means": MEASURES["means"]}
    measure, sources = query.choice("measure", measures), result.corpus.sources
    seeker = eras.Seeker(result, site.index.roots, row, expected=measure == "expected")
    others = [rows[sources[rows] != sources[row]] for rows in axis.timeline.members]
    best = {at: seeker.nearest(rows, 1) for at, rows in enumerate(others) if len(rows)}
    distances = {at: float(found[0]) for at, (_, found) in best.items()}
    own = int(axis.timeline.of_document[row])
    at = axis.asked(query, "period", _far_but_alike(axis, own, distances))
    rows, apart = seeker.nearest(others[at], DOCUMENTS)
    shares = result.doc_topic[row]
    topics = leading(site, shares, 4, least=0.08)
    return Eras(
        document=entries(site, np.array([row]), Entry)[0],
        topics=topics,
        unit=axis.unit,
        own_period=axis.keys[own] if own >= 0 else None,
        period=axis.keys[at],
        measure=measure,
        similar=as_neighbours(site, shares, rows, apart),
        nearest=[Nearest(axis.keys[each], int(best[each][0][0]) + 1, distances[each]) for each in best],
        translations=[
            Translation(topic, _words(site, row, topic), _words(site, rows[0], topic))
            for topic in (topics[:2] if result.words_over_time and len(rows) and own not in (at, -1) else [])
        ],
        passage=passage_of(site, site.document(number)),
        axis=axis,
        units=axes.units(site),
        measures=measures,
        chart=charts.nearness(site, query, axis, distances, own, at) if distances else None,
    )


def _far_but_alike(axis: axes.Axis, own: int, distances: dict[int, float]) -> int:
    """The period with the nearest match, among those at least a third of the whole span away."""
    far = np.abs(axis.places - axis.places[own]) >= (np.ptp(axis.places) / 3 if own >= 0 else 0)
    return min(distances, key=lambda at: (not far[at], distances[at]), default=0)


def _words(site: Site, row: int, topic: Share) -> list[str]:
    return [site.result.vocabulary[word] for word in top(site.result.topic_word_for(row)[topic.number - 1], WORDS)]

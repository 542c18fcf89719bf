"""A fit whose topics are labels: each one's words, the words that earn it in a text, and where it is suggested."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from django.http import Http404
from scipy import sparse

from browser import panels
from browser.addresses import Query
from browser.models import Document
from browser.navigation import OWN, TABS, Tab
from browser.pages import page, required
from browser.pages.parts import downloads, quoting, telling
from browser.pages.parts.entries import Entry, entries
from browser.pages.parts.paging import Paging
from browser.pages.parts.shares import Share, leading
from browser.site import Name, Site
from modeling.analysis.ranking import top
from modeling.parts.labels import FREE, Labels
from modeling.parts.validation import Score

WORDS, DOCUMENTS = 8, 20
MOST_LISTED = 12


@dataclass(frozen=True)
class Label:
    topic: Name
    words: list[str]
    documents: int  # That carry it; 0 for a free topic.
    suggested: int
    held_out: int  # That carried it.
    held_out_suggested: int
    held_out_right: int


@dataclass(frozen=True)
class LabelsPage:
    column: str
    labelled_count: int
    unlabelled_count: int
    labels: list[Label]
    free_topics: list[Label]
    validation: list[Score]


@dataclass(frozen=True)
class Suggested(Entry):
    labels: list[Share]


@dataclass(frozen=True)
class Suggestions:
    column: str
    label: Name | None
    total: int
    documents: list[Suggested]
    paging: Paging
    offered: list[Name] = field(repr=False)  # The labels that are suggested at all.
    rows: np.ndarray = field(repr=False)

    def table(self, site: Site) -> Iterator[list[Any]]:
        """The whole list in the corpus's order, for downloading. Labels are spelled as in their column."""
        part, names = required(shown(site)), required(site.result.names)

        def cells(document: Document) -> list[Any]:
            found = _listed(site, _suggested(part, document.number - 1))
            return ["; ".join(names[each.number - 1] for each in found), round(found[0].share, 4) if found else ""]

        return downloads.rows_of(site, self.rows, [f"suggested {self.column}", "share of the first"], cells)


@dataclass(frozen=True)
class Earned:
    topic: Share
    words: list[str]  # Those of the text that say most for it.


@dataclass(frozen=True)
class TextLabels:
    suggested: bool  # By the model, as opposed to given in the column.
    labels: list[Earned]


def shown(site: Site) -> Labels | None:
    labels = site.result.labels
    return labels if labels and site.shows(labels.column) else None


def _of_document(site: Site, row: int) -> TextLabels | None:
    if not (part := shown(site)) or not site.result.modelled[row]:
        return None
    counts = site.result.corpus.counts[[row] if site.shows_text else []]
    if part.labelled[row]:
        return TextLabels(False, _earned(site, counts, site.result.doc_topic[row]))
    return TextLabels(True, _earned(site, counts, _suggested(part, row)))


def _of_pasted(site: Site, text: str, shares: np.ndarray) -> TextLabels | None:
    if not (part := shown(site)):
        return None
    counts = site.result.corpus.count([text])
    return TextLabels(True, _earned(site, counts, part.by_topics(part.suggest(counts).toarray()[0])))


TABS.append(lambda site: Tab(OWN, "Labels", ("labels",)) if shown(site) else None)
panels.OF_DOCUMENT["labels"] = _of_document
panels.OF_PASTED["labels"] = _of_pasted


@page("labels/", "fit/labels.html")
def labels(site: Site, query: Query) -> LabelsPage:
    part = required(shown(site))
    figures = np.c_[tuple(map(part.by_topics, (part.sizes, part.suggestions, *part.tested.T)))].tolist()
    rows = [
        Label(site.topics[k], telling.of_topic(site, k, WORDS), *figures[k])
        for k in np.argsort(part.of_topic, kind="stable").tolist()
        if site.listed[k]
    ]
    labelled = int(part.labelled.sum())
    own, free = ([row for row in rows if bool(row.documents) == wanted] for wanted in (True, False))
    return LabelsPage(part.column, labelled, site.modelled_count - labelled, own, free, site.result.validation)


@page("labels/suggestions/", "fit/suggested_labels.html")
def suggestions(site: Site, query: Query) -> Suggestions:
    part, number = required(shown(site)), query.whole("with", 0, high=site.fit.topic_count)
    if not number:
        scores = -(rows := np.flatnonzero(np.diff(part.suggested.indptr)))
    elif part.of_topic[number - 1] == FREE:
        raise Http404
    else:
        cells = np.flatnonzero(part.suggested.indices == part.of_topic[number - 1])
        rows = part.suggested.indptr.searchsorted(cells, "right") - 1
        scores = part.suggested.data[cells] * site.index.evidence[rows]
    paging = Paging.of(query, len(rows), DOCUMENTS)
    chosen = rows[top(scores, paging.stop)[paging.start :]]
    quote = quoting.of_topic(site, number - 1) if number else None
    listed = entries(site, chosen, Suggested, quote, labels=[_listed(site, _suggested(part, row)) for row in chosen])
    offered = [site.topics[k] for k in np.flatnonzero(site.listed & (part.by_topics(part.suggestions) > 0))]
    return Suggestions(part.column, site.topic(number) if number else None, len(rows), listed, paging, offered, rows)


def _suggested(part: Labels, row: int) -> np.ndarray:
    """(topics,): the share of each label that is suggested for a document."""
    shares, cells = np.zeros(len(part.sizes)), slice(*part.suggested.indptr[row : row + 2])
    shares[part.suggested.indices[cells]] = part.suggested.data[cells]
    return part.by_topics(shares)


def _listed(site: Site, shares: np.ndarray) -> list[Share]:
    return leading(site, shares * (required(shown(site)).of_topic != FREE), MOST_LISTED, least=0)


def _earned(site: Site, counts: sparse.csr_array, shares: np.ndarray) -> list[Earned]:
    return [
        Earned(each, telling.in_text(site, counts.indices, counts.data, shares, each.number - 1, WORDS))
        for each in _listed(site, shares)
    ]

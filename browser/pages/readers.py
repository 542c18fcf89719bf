"""Readers, their libraries, and what is recommended to each. To anyone but an editor these pages do not exist."""

from dataclasses import dataclass

import numpy as np
from django.http import Http404

from browser.addresses import Query
from browser.pages import page
from browser.pages.parts.entries import Entry, entries
from browser.pages.parts.paging import Paging
from browser.pages.parts.shares import Share, leading
from browser.site import Site
from modeling.analysis.ranking import top
from modeling.parts.readership import Readership

READERS, DOCUMENTS, RECOMMENDED, UNREAD = 50, 20, 10, 5


@dataclass(frozen=True)
class Reader:
    number: int
    id: str
    documents: int
    interests: list[Share]


@dataclass(frozen=True)
class ReadersPage:
    total: int
    readers: list[Reader]  # Those with the largest libraries first.
    paging: Paging


@dataclass(frozen=True)
class ReaderPage(Reader):
    recommended: list[Entry]
    unread: list[Entry]  # Recommended among those that no library has.
    library: list[Entry]
    paging: Paging


@page("recommendations/readers/", "fit/readers.html")
def readers(site: Site, query: Query) -> ReadersPage:
    part, ids = _private(site)
    sizes, among = np.diff(part.libraries.indptr), np.arange(len(ids))
    if wanted := query.text("q").casefold():
        among = np.flatnonzero([wanted in each.casefold() for each in ids])
        sizes = np.where([ids[each].casefold() == wanted for each in among.tolist()], np.inf, sizes[among])
    paging = Paging.of(query, len(among), READERS)
    listed = [_reader(site, each, 2) for each in among[top(sizes, paging.stop)[paging.start :]].tolist()]
    return ReadersPage(len(among), listed, paging)


@page("recommendations/readers/<int:number>/", "fit/reader.html")
def reader(site: Site, query: Query, number: int) -> ReaderPage:
    part, ids = _private(site)
    if not 1 <= number <= len(ids):
        raise Http404
    taste, owned, read = part.tastes[number - 1], part.library(number - 1), part.popularity > 0
    paging = Paging.of(query, len(owned), DOCUMENTS)
    return ReaderPage(
        **vars(_reader(site, number - 1, 6)),
        recommended=entries(site, part.recommend(taste, read, owned, RECOMMENDED), Entry),
        unread=entries(site, part.recommend(taste, ~read, owned, UNREAD), Entry),
        library=entries(site, part.rows[owned[paging.start : paging.stop]], Entry),
        paging=paging,
    )


def _private(site: Site) -> tuple[Readership, list[str]]:
    part, table = site.result.readership, site.result.corpus.libraries
    if not (site.editor and part and table):
        raise Http404
    return part, table.readers


def _reader(site: Site, position: int, interests: int) -> Reader:
    part, ids = _private(site)
    topics = leading(site, part.interests[position], interests, least=0.05)
    return Reader(position + 1, ids[position], len(part.library(position)), topics)

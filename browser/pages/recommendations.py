"""What anyone may learn from readers' libraries. Who read what is for editors alone: see `readers.py`.

Outside that, a document is listed for its readers' sake only where at least `LEAST_READERS` of them agree.
"""

from dataclasses import dataclass, field

import numpy as np

from browser import panels, search
from browser.addresses import BadAddressError, Query, whole
from browser.navigation import OWN, TABS, TOPIC_TABS, Tab
from browser.pages import page, required
from browser.pages.parts.entries import Entry, Neighbour, entries, neighbours
from browser.site import Name, Site
from modeling.parts.readership import Readership
from modeling.parts.validation import Score

LEAST_READERS = 10
MOST_CHOSEN, FOUND, RECOMMENDED, IN_A_PANEL = 50, 8, 20, 5


@dataclass(frozen=True)
class Audience:
    topic: Name
    readers: int


@dataclass(frozen=True)
class RecommendationsPage:
    chosen: list[Entry]
    recommended: list[Entry]
    similar: list[Neighbour]  # By their words alone, where the readers have too little to say.
    found: list[Entry]  # By a search for more to choose.
    topics: list[Audience]
    validation: list[Score]
    least: int = field(default=LEAST_READERS, repr=False)
    most: int = field(default=MOST_CHOSEN, repr=False)


@dataclass(frozen=True)
class Favourite(Entry):
    readers: int


@dataclass(frozen=True)
class TopicReadersPage(Audience):
    inside: list[Favourite]
    outside: list[Favourite]
    least: int = field(default=LEAST_READERS, repr=False)


TABS.append(lambda site: Tab(OWN, "Recommendations", ("recommendations",)) if site.result.readership else None)
TOPIC_TABS.append(lambda site, n: Tab(OWN, "Readers", ("topics", n, "readers")) if site.result.readership else None)


@page("recommendations/", "fit/recommendations.html")
def recommendations(site: Site, query: Query) -> RecommendationsPage:
    part = required(site.result.readership)
    if len(asked := list(filter(None, query.given.get("from", [])))) > MOST_CHOSEN:
        raise BadAddressError(f"Choose at most {MOST_CHOSEN} documents.")
    rows = np.array([*dict.fromkeys(whole(each, "from", 1, site.fit.document_count) - 1 for each in asked)], int)
    recommended = _recommended(site, part, rows, RECOMMENDED) if len(rows) else rows
    counts = part.favourites.readers
    return RecommendationsPage(
        chosen=entries(site, rows, Entry),
        recommended=entries(site, recommended, Entry),
        similar=_similar(site, rows, recommended),
        found=entries(site, _found(site, query, rows), Entry),
        topics=[Audience(each, _told(site, counts[each.number - 1])) for each in site.topics if not each.hidden],
        validation=site.result.validation,
    )


@page("topics/<int:number>/readers/", "fit/topic_readers.html")
def topic_readers(site: Site, query: Query, number: int) -> TopicReadersPage:
    topic, favourites = site.topic(number), required(site.result.readership).favourites

    def listed(side: int) -> list[Favourite]:
        counts = np.array([_told(site, count) for count in favourites.counts[number - 1, side]])
        rows = favourites.rows[number - 1, side]
        order = np.lexsort((rows, -counts))[: np.count_nonzero(counts)]  # The order tells no more than the counts.
        return entries(site, rows[order], Favourite, readers=counts[order].tolist())

    return TopicReadersPage(topic, _told(site, favourites.readers[number - 1]), listed(0), listed(1))


def _told(site: Site, readers: int) -> int:
    """A count of readers, rounded down for all but editors: a small one is 0, and one reader more seldom shows."""
    return int(readers if site.editor else readers - readers % LEAST_READERS)


def _recommended(site: Site, part: Readership, rows: np.ndarray, count: int) -> np.ndarray:
    texts = part.texts_at(rows)
    if site.editor:
        return part.recommend(part.taste_for(part.appeal[texts]), part.popularity > 0, texts, count)
    # The appeal of a text with few readers is their own taste, and would lift their libraries up the list.
    widely_read = part.popularity[texts] >= LEAST_READERS
    appeal = np.where(widely_read[:, None], part.appeal[texts], site.result.doc_topic[part.rows[texts]])
    return part.recommend(part.taste_for(appeal), part.kept_with(texts, LEAST_READERS), texts, count)


def _similar(site: Site, rows: np.ndarray, recommended: np.ndarray) -> list[Neighbour]:
    result, sources = site.result, site.result.corpus.sources
    shares = result.doc_topic[rows].sum(0)
    if len(recommended) == RECOMMENDED or not shares.any():
        return []
    allowed = result.modelled & ~np.isin(sources, sources[np.r_[rows, recommended]])
    return neighbours(site, shares / shares.sum(), allowed, RECOMMENDED - len(recommended))


def _found(site: Site, query: Query, chosen: np.ndarray) -> np.ndarray:
    if not (typed := query.text("q")[: search.MAX_QUERY_CHARACTERS]):
        return chosen[:0]
    folder, sources = site.fit.corpus.path / "search", site.result.corpus.sources
    rows, _ = search.ranked(folder, search.Search.parse(typed), site.searched_fields, len(sources), FOUND + MOST_CHOSEN)
    rows = np.array([*dict.fromkeys(sources[rows].tolist())], int)
    return rows[~np.isin(rows, sources[chosen])][:FOUND]


def _of_document(site: Site, row: int) -> list[Entry] | None:
    part = site.result.readership
    return entries(site, _recommended(site, part, np.array([row]), IN_A_PANEL), Entry) if part else None


panels.OF_DOCUMENT["recommended"] = _of_document

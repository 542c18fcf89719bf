from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from markupsafe import Markup

from browser import panels
from browser.addresses import Query
from browser.models import Document
from browser.navigation import DOCUMENT_TABS, Tab
from browser.pages import page
from browser.pages.parts import groupings, quoting, texts
from browser.pages.parts.entries import Neighbour, neighbours
from browser.pages.parts.paging import Paging
from browser.pages.parts.poles import Place, places
from browser.pages.parts.shares import Share, leading
from browser.search import Search
from browser.site import Site
from modeling.analysis import reading
from modeling.analysis.ranking import top

WHOLE_PAGE_WORDS = 4000


@dataclass(frozen=True)
class Passage:
    """Where a passage stands in the text that it came from."""

    position: int
    count: int
    first: int  # The number of that text's first passage.
    a_page: int = field(repr=False)  # How many passages each page of that text shows.


@dataclass(frozen=True)
class Described:
    """What is known of a text, as far as the visitor may know it."""

    number: int
    title: str
    date: str | None
    authors: list[str]
    id: str
    metadata: dict[str, str]
    source: str  # Its address elsewhere.
    linked_columns: list[str] = field(repr=False)


@dataclass(frozen=True)
class DocumentPage(Described):
    text: str
    disclosure: str  # Whether `text` is the text, an excerpt, or withheld.
    passage: Passage | None
    counted_words: int | None
    unmodelled: str  # Why it has no topics, if it has none.
    topics: list[Share]  # All that are listed, largest first.
    places: list[Place]  # Where topics are axes.
    similar: list[Neighbour]
    words: list[str]  # The most used.
    findings: dict[str, Any]
    palette: texts.Palette = field(repr=False)
    body: Markup = field(repr=False)
    paging: Paging = field(repr=False)


DOCUMENT_TABS.append(lambda site, number: Tab(10, "Text", ("documents", number)))


@page("documents/<int:number>/", "fit/document.html")
def document(site: Site, query: Query, number: int) -> DocumentPage:
    stored, result, row = site.document(number), site.result, number - 1
    shares, text, passage = result.doc_topic[row], stored.text or stored.opening, passage_of(site, stored)
    counted = quoting.tokens(result, row) if site.shows_text else np.empty(0, int)
    distinct, position = np.unique(counted, return_inverse=True)
    palette = texts.palette(site, query, shares, reading.leading_topics(result, distinct, shares, row)[position])
    edges = texts.part_edges(text)
    part = query.whole("page", _part_asked_for(query, text, edges), high=len(edges) - 1)
    allowed = result.modelled.copy()
    allowed[row] = False
    if passage and query.text("elsewhere"):
        allowed[passage.first - 1 : passage.first - 1 + passage.count] = False
    return DocumentPage(
        **vars(described(site, stored)),
        text=text,
        disclosure=site.disclosure,
        passage=passage,
        counted_words=int(result.corpus.lengths[row]) if result.counted else None,
        unmodelled="" if result.modelled[row] else why_unmodelled(stored),
        topics=leading(site, shares, len(shares), least=0),
        places=places(site, row),
        similar=neighbours(site, shares, allowed) if result.modelled[row] else [],
        words=_most_used(site, row) if site.shows_text else [],
        findings=panels.OF_DOCUMENT(site, row),
        palette=palette,
        body=texts.coloured(site, query, text[edges[part - 1] : edges[part]], shares, palette.topics, row),
        paging=Paging(part, len(edges) - 1, 1),
    )


def described(site: Site, stored: Document) -> Described:
    address = stored.metadata.get(site.fit.corpus.source_column, "")
    source = address if address.lower().startswith(("http://", "https://")) else ""
    known = stored.date or None, stored.authors, stored.identifier, stored.metadata
    return Described(stored.number, str(stored), *known, source, groupings.groupable(site))


def passage_of(site: Site, stored: Document) -> Passage | None:
    if not stored.passage:
        return None
    sources = site.result.corpus.sources
    first = sources[stored.number - 1]
    a_page = max(1, WHOLE_PAGE_WORDS // max(site.fit.corpus.passage_words, 50))
    return Passage(stored.passage, int(sources.searchsorted(first, "right") - first), int(first) + 1, a_page)


def why_unmodelled(stored: Document) -> str:
    if not stored.length:
        return "It has no text, or no counted words."
    return "None of its words is in the vocabulary: each is a stop word, too rare or too common."


def _part_asked_for(query: Query, text: str, edges: list[int]) -> int:
    """The part of a long text in which what the reader came for first appears."""
    wanted = query.text("q") or query.text("word")
    found = Search.parse(wanted).spans(text, 1) if wanted and len(edges) > 2 else []
    return bisect_right(edges, found[0][0]) if found else 1


def _most_used(site: Site, row: int) -> list[str]:
    counts = site.result.corpus.counts
    span = slice(counts.indptr[row], counts.indptr[row + 1])
    return [site.result.vocabulary[word] for word in counts.indices[span][top(counts.data[span], 15)]]

"""The links between documents: those that there are, and those that a fit suggests."""

from dataclasses import dataclass, field

import numpy as np

from browser import panels
from browser.addresses import Query
from browser.navigation import DOCUMENT_TABS, OWN, TABS, Tab
from browser.pages import page, required
from browser.pages.document import Described, Passage, described, passage_of
from browser.pages.parts.entries import Entry, entries
from browser.pages.parts.paging import Paging
from browser.pages.parts.shares import Share, leading
from browser.site import Name, Site
from modeling.analysis.ranking import top
from modeling.parts.network import Network
from modeling.parts.validation import Score

MOST_LINKED, IN_A_PANEL, ON_A_PAGE, SUGGESTED = 10, 5, 50, 20


@dataclass(frozen=True)
class Linked(Entry):
    links: int


@dataclass(frozen=True)
class Suggested(Entry):
    odds: float  # Of a link, over the mean odds.


@dataclass(frozen=True)
class TopicLinks:
    topic: Name
    links: int  # Those with an end in a document whose largest topic it is.
    inside: float  # The part of them that has both ends there.
    partners: list[Share]  # Where the others lead.


@dataclass(frozen=True)
class LinksPage:
    links: int
    linked_documents: int
    link_weight: float
    most_linked: list[Linked]
    topics: list[TopicLinks]
    validation: list[Score]


@dataclass(frozen=True)
class DocumentLinks:
    outgoing_count: int
    incoming_count: int
    outgoing: list[Entry]  # The most linked first, as with `incoming`.
    incoming: list[Entry]
    suggested: list[Suggested]
    paging: Paging = field(repr=False)


@dataclass(frozen=True)
class DocumentLinksPage(DocumentLinks, Described):
    passage: Passage | None


TABS.append(lambda site: Tab(OWN, "Links", ("links",)) if site.result.network else None)


@DOCUMENT_TABS.append
def _document_tab(site: Site, number: int) -> Tab | None:
    """A static site has this page only where the panel beneath the text cannot list them all."""
    return Tab(OWN, "Links", ("documents", number, "links")) if site.result.network and not site.offline else None


@page("links/", "fit/links.html")
def links(site: Site, query: Query) -> LinksPage:
    part = required(site.result.network)
    best = top(part.degrees, MOST_LINKED)
    best = best[part.degrees[best] > 0]
    most_linked = entries(site, part.rows[best], Linked, links=part.degrees[best].tolist())
    topics = [_topic_links(site, part, topic) for topic in site.topics if not topic.hidden]
    counts = int(part.degrees.sum()) // 2, int(np.count_nonzero(part.degrees))
    return LinksPage(*counts, part.weight, most_linked, topics, site.result.validation)


@page("documents/<int:number>/links/", "fit/document_links.html")
def document_links(site: Site, query: Query, number: int) -> DocumentLinksPage:
    stored = site.document(number)
    found = _links_of(site, required(site.result.network), number - 1, query, SUGGESTED)
    return DocumentLinksPage(**vars(found), **vars(described(site, stored)), passage=passage_of(site, stored))


def _topic_links(site: Site, part: Network, topic: Name) -> TopicLinks:
    flows = part.flows[topic.number - 1]
    shares = flows / max(flows.sum(), 1)
    inside, shares[topic.number - 1] = float(shares[topic.number - 1]), 0
    return TopicLinks(topic, int(flows.sum()), inside, leading(site, shares, 2, least=0.05))


def _links_of(site: Site, part: Network, row: int, query: Query | None, suggestions: int) -> DocumentLinks:
    """Without a query, only the first few."""
    table, text = site.result.corpus.links, part.text_at(row)
    assert table
    own = part.rows[text : text + 1]
    ends = table.target[table.source == int(own[0])], table.source[table.target == int(own[0])]
    paging = Paging.of(query, max(map(len, ends)), ON_A_PAGE) if query else Paging(1, 1, IN_A_PANEL)
    orders = (top(part.degrees[part.rows.searchsorted(rows)], paging.stop)[paging.start :] for rows in ends)
    outgoing, incoming = (entries(site, rows[order], Entry) for rows, order in zip(ends, orders, strict=True))
    shares = part.roots[text] ** 2
    suggested = _suggested(site, part, shares, suggestions, np.r_[own, *ends]) if shares.any() else []
    return DocumentLinks(len(ends[0]), len(ends[1]), outgoing, incoming, suggested, paging)


def _suggested(
    site: Site, part: Network, shares: np.ndarray, count: int, barred: np.ndarray | None = None
) -> list[Suggested]:
    rows, odds = part.suggest(shares, count, barred)
    return entries(site, rows, Suggested, odds=odds.tolist())


def _of_document(site: Site, row: int) -> DocumentLinks | None:
    return _links_of(site, part, row, None, IN_A_PANEL) if (part := site.result.network) else None


def _of_text(site: Site, text: str, shares: np.ndarray) -> list[Suggested] | None:
    return _suggested(site, part, shares, SUGGESTED // 2) if (part := site.result.network) else None


panels.OF_DOCUMENT["links"], panels.OF_PASTED["links"] = _of_document, _of_text

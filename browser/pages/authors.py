"""Who writes on which topic. Each author's own page is that of a group; see groups.py."""

from dataclasses import dataclass

import numpy as np

from browser import panels
from browser.addresses import Query
from browser.navigation import OWN, TABS, TOPIC_TABS, Tab
from browser.pages import page, required
from browser.pages.parts import authors
from browser.pages.parts.authors import Writer
from browser.pages.parts.paging import Paging
from browser.site import Name, Site
from modeling.parts.validation import Score

TOPICS, LEADING, WRITERS = 60, 5, 50


@dataclass(frozen=True)
class Field:
    topic: Name
    authors: list[Writer]


@dataclass(frozen=True)
class AuthorsPage:
    author_count: int
    topics: list[Field]
    validation: list[Score]
    paging: Paging


@dataclass(frozen=True)
class TopicAuthors:
    topic: Name
    total: int
    authors: list[Writer]
    paging: Paging


TABS.append(lambda site: Tab(OWN, "Authors", ("authors",)) if authors.shown(site) else None)
TOPIC_TABS.append(
    lambda site, number: Tab(OWN, "Authors", ("topics", number, "authors")) if authors.shown(site) else None
)
panels.OF_TOPIC["authors"] = lambda site, name: authors.writers(site, name.number - 1, LEADING) or None
panels.OF_DOCUMENT["credit"] = lambda site, row: authors.credits_of(site, row) or None
panels.OF_PASTED["authors"] = lambda site, text, shares: authors.likeliest(site, shares) or None


@page("authors/", "fit/authors.html")
def all_authors(site: Site, query: Query) -> AuthorsPage:
    part, listed = required(authors.shown(site)), [each for each in site.topics if not each.hidden]
    paging = Paging.of(query, len(listed), TOPICS)
    fields = [
        Field(each, authors.writers(site, each.number - 1, LEADING)) for each in listed[paging.start : paging.stop]
    ]
    return AuthorsPage(int(np.count_nonzero(part.texts)), fields, site.result.validation, paging)


@page("topics/<int:number>/authors/", "fit/topic_authors.html")
def topic_authors(site: Site, query: Query, number: int) -> TopicAuthors:
    name = site.topic(number)
    total = int(np.count_nonzero(authors.topic_words(site, number - 1) >= authors.LEAST_WORDS))
    paging = Paging.of(query, total, WRITERS)
    return TopicAuthors(name, total, authors.writers(site, number - 1, paging.stop, paging.start), paging)

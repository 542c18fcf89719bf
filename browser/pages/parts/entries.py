"""Documents as lists show them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from browser.markup import Excerpt
from browser.models import Document
from browser.pages.parts.shares import Share, leading
from browser.site import Site
from modeling.analysis import similarity

Quoter = Callable[[Document], Excerpt | None]


@dataclass(frozen=True)
class Entry:
    number: int
    title: str
    date: str | None
    authors: list[str]
    excerpt: str
    topics: list[Share]
    quoted: Excerpt = field(repr=False)


@dataclass(frozen=True)
class Ranked(Entry):
    share: float


@dataclass(frozen=True)
class Neighbour(Entry):
    distance: float
    common: list[Share]  # Each with the lesser of the two documents' shares.


Kind = TypeVar("Kind", bound=Entry)


def entries(
    site: Site, rows: np.ndarray, kind: type[Kind], quote: Quoter | None = None, **extras: Sequence[Any]
) -> list[Kind]:
    """`quote` picks an excerpt from a full text, if the visitor may see one. `extras` are the kind's own fields."""
    made = []
    for place, document in enumerate(site.documents(rows, whole=quote is not None)):
        quoted = (quote(document) if quote and document.text else None) or Excerpt(document.opening)
        topics = leading(site, site.result.doc_topic[document.number - 1], 3, least=0.1)
        own = {name: values[place] for name, values in extras.items()}
        date = document.date or None
        made.append(kind(document.number, str(document), date, document.authors, quoted.text, topics, quoted, **own))
    return made


def titles(site: Site, rows: np.ndarray) -> list[str]:
    """Of rows in rising order."""
    return Document.headings(site.fit.corpus_id, (rows + 1).tolist())


def neighbours(site: Site, shares: np.ndarray, allowed: np.ndarray, count: int = 10) -> list[Neighbour]:
    rows, distances = similarity.nearest(shares, site.result.doc_topic, site.index.roots, allowed, count)
    return as_neighbours(site, shares, rows, distances)


def as_neighbours(site: Site, shares: np.ndarray, rows: np.ndarray, distances: np.ndarray) -> list[Neighbour]:
    common = [leading(site, np.minimum(shares, site.result.doc_topic[row]), 3, least=0.05) for row in rows]
    return entries(site, rows, Neighbour, distance=distances.tolist(), common=common)

"""What a model of authors says of one author, one topic or one text. Nothing, where authors are withheld."""

from dataclasses import dataclass

import numpy as np

from browser.pages import required
from browser.pages.parts import groupings
from browser.pages.parts.shares import Share, leading
from browser.site import AUTHORS, Site
from modeling.analysis.ranking import top
from modeling.analysis.similarity import hellinger
from modeling.parts.authorship import Authorship

TOPICS, SIMILAR = 12, 10
LEAST_WORDS = 1  # On a topic, for an author to be listed under it.


@dataclass(frozen=True)
class Writer:
    """One of a topic's authors."""

    name: str
    words: int  # Put down to this author and this topic.
    share: float  # The topic's part of the author's interests.
    documents: int


@dataclass(frozen=True)
class Peer:
    name: str
    distance: float  # Hellinger.
    documents: int
    together: int  # Documents that the two wrote together.
    common: list[Share]  # Each with the lesser of the two shares.


@dataclass(frozen=True)
class Profile:
    words: int
    interests: list[Share]
    similar: list[Peer]


@dataclass(frozen=True)
class Credit:
    name: str
    share: float


def shown(site: Site) -> Authorship | None:
    return site.result.authorship if site.shows_authors else None


def topic_words(site: Site, topic: int) -> np.ndarray:
    part, prior = required(shown(site)), site.result.prior
    assert prior is not None
    return part.topic_words(topic, prior)


def writers(site: Site, topic: int, stop: int, start: int = 0) -> list[Writer]:
    """Those who wrote most on a topic."""
    if not (part := shown(site)):
        return []
    column, words = site.columns[AUTHORS], topic_words(site, topic)
    sizes = groupings.sizes(column)
    return [
        Writer(column.values[code], round(words[code]), float(part.roots[topic, code] ** 2), int(sizes[code]))
        for code in top(words, stop)[start:].tolist()
        if words[code] >= LEAST_WORDS
    ]


def profile(site: Site, code: int, rows: np.ndarray) -> Profile | None:
    """`rows` are the author's documents."""
    if not (part := shown(site)) or not part.texts[code]:
        return None
    interests, column = np.square(part.roots[:, code]), site.columns[AUTHORS]
    together = np.bincount(column.members[rows].indices, minlength=len(column.values))
    # One who has only ever written with this author is alike for that reason alone.
    apart = (groupings.sizes(column) > together) & (part.texts > 0)
    similar = _peers(site, interests, np.where(apart, part.affinity(interests), 0), together)
    return Profile(round(part.words[code]), leading(site, interests, TOPICS, 0.01), similar)


def likeliest(site: Site, shares: np.ndarray) -> list[Peer]:
    """The likeliest authors of a new text."""
    return _peers(site, shares, part.chances(shares), np.zeros_like(part.texts)) if (part := shown(site)) else []


def credits_of(site: Site, row: int) -> list[Credit]:
    """Only a joint work has any."""
    if not (part := shown(site)) or not site.result.modelled[row]:
        return []
    column = site.columns[AUTHORS]
    span = slice(*column.members.indptr[row : row + 2])
    codes, shares = column.members.indices[span], part.credit[span]
    return [Credit(column.values[codes[at]], float(shares[at])) for at in top(shares, TOPICS)] if len(codes) > 1 else []


def _peers(site: Site, shares: np.ndarray, scores: np.ndarray, together: np.ndarray) -> list[Peer]:
    column, codes = site.columns[AUTHORS], top(scores, SIMILAR)
    codes, sizes = codes[scores[codes] > 0], groupings.sizes(column)
    interests = np.square(required(shown(site)).roots[:, codes].T)
    return [
        Peer(column.values[code], gap, int(sizes[code]), int(together[code]), leading(site, np.minimum(shares, own), 2))
        for code, own, gap in zip(codes.tolist(), interests, hellinger(shares, interests).tolist(), strict=True)
    ]

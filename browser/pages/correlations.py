"""Which topics occur in the same documents."""

from dataclasses import dataclass, field

import numpy as np
from django.http import Http404

from browser import addresses
from browser.addresses import Query
from browser.navigation import OWN, TABS, Tab
from browser.pages import page
from browser.site import Name, Site
from modeling.analysis.ranking import top

LOWEST, HIGHEST = 0.05, 0.95  # Of the threshold.
MOST_LINKS = 600
LINKS_PER_TOPIC = 1.5  # At the threshold that a reader gets unasked.
OPPOSED = 8


@dataclass(frozen=True, slots=True)
class Link:
    first: Name
    second: Name
    correlation: float


@dataclass(frozen=True, slots=True)
class Node:
    topic: Name
    column: float
    row: float


@dataclass(frozen=True)
class CorrelationsPage:
    threshold: float
    topics: list[Node]
    links: list[Link]  # Those at the threshold or above, the strongest first.
    opposed: list[Link]  # The most negative.
    # So that the slider needs no server: every link that it can show, and the threshold below which some are missing.
    pool: list[Link] = field(repr=False)
    complete_from: float = field(repr=False)
    usual: float = field(repr=False)


TABS.append(lambda site: Tab(OWN, "Connections", ("correlations",)) if site.result.correlations else None)


@page("correlations/", "fit/correlations.html")
def correlations(site: Site, query: Query) -> CorrelationsPage:
    if not (part := site.result.correlations) or part.places is None:
        raise Http404
    listed, names = np.flatnonzero(site.listed), site.topics
    firsts, seconds = (listed[each] for each in np.triu_indices(len(listed), 1))
    values = part.matrix[firsts, seconds].round(2)  # As they are shown, so that the threshold agrees with them.

    def links(pairs: np.ndarray) -> list[Link]:
        return [Link(names[firsts[pair]], names[seconds[pair]], float(values[pair])) for pair in pairs.tolist()]

    pool = [link for link in links(top(values, MOST_LINKS)) if link.correlation >= LOWEST]
    usual = pool[: int(LINKS_PER_TOPIC * len(listed))][-1].correlation if pool else LOWEST
    usual = min(usual, HIGHEST)
    threshold = round(addresses.number(query.text("threshold") or str(usual), "threshold", LOWEST, HIGHEST), 2)
    return CorrelationsPage(
        threshold=threshold,
        topics=[Node(names[topic], *part.places[topic].tolist()) for topic in listed.tolist()],
        links=[link for link in pool if link.correlation >= threshold],
        opposed=[link for link in links(top(-values, OPPOSED)) if link.correlation <= -LOWEST],
        pool=pool,
        complete_from=pool[-1].correlation if (values >= LOWEST).sum() > len(pool) else 0,
        usual=usual,
    )

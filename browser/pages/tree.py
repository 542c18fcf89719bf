"""The tree of topics, two levels at a time."""

from dataclasses import dataclass

import numpy as np

from browser import panels
from browser.addresses import Query
from browser.navigation import OWN, TABS, Tab
from browser.pages import page, required
from browser.pages.parts.entries import Ranked, entries
from browser.pages.parts.paging import Paging
from browser.site import Name, Site
from modeling.analysis.ranking import top
from modeling.parts.tree import ROOT

LEVELS = 2
WORDS = 10
DOCUMENTS = 10


@dataclass(frozen=True, slots=True)
class Branch:
    number: int
    label: str
    words: list[str]
    document_count: int  # Those whose path passes through it.
    child_count: int
    children: list["Branch"]  # Empty on the lowest level that the page shows.


@dataclass(frozen=True)
class TreePage:
    ancestors: list[Name]  # From the root down.
    topic: Branch
    documents: list[Ranked]  # Those of the branch, by their share of its topic.
    paging: Paging


TABS.append(lambda site: Tab(OWN, "Tree", ("tree",)) if site.result.tree else None)
panels.OF_PASTED["leaf"] = lambda site, _, shares: part.path_of(shares)[-1] + 1 if (part := site.result.tree) else None


@page("tree/", "fit/tree.html")
@page("tree/<int:number>/", "fit/tree.html")
def tree(site: Site, query: Query, number: int | None = None) -> TreePage:
    part = required(site.result.tree)
    topic = part.children[ROOT][0] if number is None else site.topic(number).number - 1
    words = list(site.fit.topics.values_list("words", flat=True))

    def branch(at: int, levels: int) -> Branch:
        below = part.shown_children(at, site.listed)
        children = [branch(child, levels - 1) for child in below] if levels else []
        return Branch(at + 1, site.topics[at].label, words[at][:WORDS], int(part.sizes[at]), len(below), children)

    ancestors = [site.topics[each] for each in part.path_to(topic)[:-1] if site.listed[each]]
    shares = site.index.shares(topic)
    members = np.flatnonzero(shares) if part.parents[topic] != ROOT else np.empty(0, int)
    paging = Paging.of(query, len(members), DOCUMENTS)
    rows = members[top(shares[members] * site.index.evidence[members], paging.stop)[paging.start :]]
    listed = entries(site, rows, Ranked, share=site.result.doc_topic[rows, topic].tolist())
    return TreePage(ancestors, branch(topic, LEVELS), listed, paging)

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from browser import addresses, panels
from browser.addresses import Query
from browser.charts import time
from browser.charts.chart import Chart
from browser.models import Topic
from browser.navigation import TOPIC_TABS, Tab
from browser.pages import page
from browser.pages.parts import quoting
from browser.pages.parts.entries import Entry, Ranked, entries
from browser.pages.parts.paging import Paging
from browser.pages.parts.poles import Axis, axis
from browser.pages.parts.trends import Point, trend
from browser.site import Name, Site, per_fit
from modeling import TopicFit
from modeling.analysis import words
from modeling.analysis.ranking import top

WORDS = 20
DOCUMENTS = 10
RELATED = 5
STEPS = 10  # Of the relevance slider.


@dataclass(frozen=True, slots=True)
class Word:
    word: str
    weight: float  # Its probability in the topic.
    exclusivity: float  # The part of all its uses that falls to this topic.


@dataclass(frozen=True)
class Related:
    number: int
    label: str
    distance: float


@dataclass(frozen=True)
class Sentence:
    text: str
    document: int
    title: str


@dataclass(frozen=True)
class Summary:
    """As much of a topic as an embedded view shows."""

    number: int
    label: str
    share: float
    note: str
    words: list[Word]
    trend: list[Point]
    name: Name = field(repr=False)
    chart: Chart | None = field(repr=False)
    row: Topic = field(repr=False)


@dataclass(frozen=True)
class TopicPage(Summary):
    relevance: float
    frex: list[str]
    phrases: list[str]
    sentences: list[Sentence]
    related: list[Related]
    axis: Axis | None
    findings: dict[str, Any]
    documents: list[Ranked]
    paging: Paging
    # So that the slider needs no server: every word that it can show, and their order at each of its steps.
    pool: list[Word] = field(repr=False)
    orders: list[list[int]] = field(repr=False)


TOPIC_TABS.append(lambda site, number: Tab(10, "Summary", ("topics", number)))


@page("topics/<int:number>/embed/", "fit/embed.html", framed=True)
def summary(site: Site, query: Query, number: int) -> Summary:
    name, points = site.topic(number), trend(site.index.timeline, number - 1)
    row = site.fit.topics.get(number=number)
    chart = time.topic_trends(site, {name: points}) if points else None
    listed = _described(site, number - 1, top(site.result.topic_word[number - 1], WORDS))
    return Summary(number, name.label, name.share, row.note, listed, points, name, chart, row)


@page("topics/<int:number>/", "fit/topic.html")
def topic(site: Site, query: Query, number: int) -> TopicPage:
    brief, result, topic = summary(site, query, number), site.result, number - 1
    step = round(addresses.number(query.text("relevance") or "1", "relevance", 0, 1) * STEPS)
    pool, orders = _by_relevance(site, topic)
    shares = site.index.shares(topic)
    modelled = site.modelled_count
    paging = Paging.of(query, modelled, DOCUMENTS)
    scores = shares * site.index.evidence - ~result.modelled
    rows = top(scores, min(paging.stop, modelled))[paging.start :]
    return TopicPage(
        **vars(replace(brief, words=[pool[place] for place in orders[step]])),
        relevance=step / STEPS,
        frex=[result.vocabulary[word] for word in top(words.frex(result, topic, _totals(result)), 12)],
        phrases=brief.row.phrases if site.shows_text else [],
        sentences=_sentences(site, brief.row) if site.shows_text else [],
        related=related(site, topic),
        axis=axis(site, topic),
        findings=panels.OF_TOPIC(site, brief.name),
        documents=entries(
            site, rows, Ranked, quoting.of_topic(site, topic), share=result.doc_topic[rows, topic].tolist()
        ),
        paging=paging,
        pool=pool,
        orders=orders,
    )


def related(site: Site, topic: int) -> list[Related]:
    distances = site.index.topic_distances[topic]
    others = [other for other in np.argsort(distances, kind="stable").tolist() if other != topic and site.listed[other]]
    return [Related(other + 1, site.topics[other].label, float(distances[other])) for other in others[:RELATED]]


def _by_relevance(site: Site, topic: int) -> tuple[list[Word], list[list[int]]]:
    candidates = words.probable(site.result, topic)
    weights, overall = site.result.topic_word[topic, candidates], words.overall(site.result, site.index, candidates)
    ranked = np.array([top(words.relevance(weights, overall, step / STEPS), WORDS) for step in range(STEPS + 1)])
    pool, orders = np.unique(ranked, return_inverse=True)
    return _described(site, topic, candidates[pool]), [order.tolist() for order in orders.reshape(ranked.shape)]


def _described(site: Site, topic: int, ids: np.ndarray) -> list[Word]:
    weights, parts = site.result.topic_word[topic, ids], words.topics_of(site.result, site.index, ids)[:, topic]
    return list(map(Word, (site.result.vocabulary[each] for each in ids), weights.tolist(), parts.tolist()))


def _sentences(site: Site, row: Topic) -> list[Sentence]:
    sources = entries(site, np.array([number - 1 for number, _ in row.sentences], int), Entry)
    return [Sentence(text, each.number, each.title) for (_, text), each in zip(row.sentences, sources, strict=True)]


@per_fit
def _totals(result: TopicFit) -> np.ndarray:
    return result.topic_word.sum(0)

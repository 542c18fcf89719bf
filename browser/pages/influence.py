"""The documents whose words best foretold their topics' later language."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from browser.addresses import Query
from browser.charts import documents_in_time as charts
from browser.charts.chart import Chart
from browser.pages import page, required
from browser.pages.parts import axes, quoting
from browser.pages.parts.entries import Entry, entries
from browser.pages.parts.paging import Paging
from browser.pages.parts.shares import Share, leading
from browser.site import Name, Site
from modeling.analysis.ranking import top
from modeling.analysis.wording import taken_up, typical

DOCUMENTS = 10
WORDS = 8
MARKS = 150  # On the timeline, shared equally among the periods.


@dataclass(frozen=True)
class Influential(Entry):
    score: float
    rank: int
    foretold: list[Share]  # The listed topics on which it scores highest, each with its part of the positive scores.
    words: list[str]  # Those of its words that the topic then used more.


@dataclass(frozen=True)
class InfluencePage:
    topic: Name | None
    period: str | None
    total: int  # Those with a positive score.
    documents: list[Influential]
    paging: Paging
    axis: axes.Axis = field(repr=False)
    chart: Chart | None = field(repr=False)


@page("time/influence/", "fit/influence.html")
def influence(site: Site, query: Query) -> InfluencePage:
    number = query.whole("with", 0, high=site.fit.topic_count)
    part = required(site.result.influence)
    axis, topic = axes.usual(site), site.topic(number) if number else None
    scores = np.ascontiguousarray(part.scores[:, number - 1]) if topic else part.overall
    at = axis.asked(query, "period", -1)
    among = axis.timeline.members[at] if at >= 0 else np.arange(len(scores))
    among = among[scores[among] > 0]
    paging = Paging.of(query, len(among), DOCUMENTS)
    rows = among[top(scores[among], paging.stop)[paging.start :]]
    ranks = range(paging.start + 1, paging.start + len(rows) + 1)
    foretold = [leading(site, gains / gains.sum(), 3, least=0.15) for gains in np.maximum(part.scores[rows], 0)]
    quote = quoting.of_topic(site, number - 1) if topic else None
    words = [_words(site, row, number - 1 if topic else int(part.scores[row].argmax())) for row in rows.tolist()]
    own: dict[str, Any] = {"score": scores[rows].tolist(), "rank": ranks, "foretold": foretold, "words": words}
    listed = entries(site, rows, Influential, quote, **own)
    leaders = np.concatenate(typical(axis.timeline, scores, max(1, min(5, MARKS // len(axis.keys)))))
    marked = np.union1d(leaders[scores[leaders] > 0], rows)
    numbered = dict(zip(rows.tolist(), ranks, strict=True))
    chart = charts.influence(site, axis, topic, marked, scores[marked], numbered) if len(marked) else None
    return InfluencePage(topic, axis.keys[at] if at >= 0 else None, len(among), listed, paging, axis, chart)


def _words(site: Site, row: int, topic: int) -> list[str]:
    if not (site.shows_text and site.result.words_over_time):
        return []
    return [site.result.vocabulary[word] for word in taken_up(site.result, row, topic, WORDS)]

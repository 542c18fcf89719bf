from dataclasses import dataclass, field

import numpy as np

from browser.addresses import Query
from browser.charts import time
from browser.charts.chart import Chart
from browser.navigation import WORD_TABS, Tab
from browser.pages import page, required
from browser.pages.parts import axes, quoting
from browser.pages.parts.entries import Entry, entries
from browser.pages.parts.paging import Paging
from browser.pages.parts.shares import Share, leading
from browser.site import LEAST_SOURCES, Site
from modeling.analysis import words
from modeling.analysis.ranking import top

DOCUMENTS = 10
PER = 10_000


@dataclass(frozen=True)
class Using(Entry):
    count: int


@dataclass(frozen=True)
class Related:
    word: str
    score: float


@dataclass(frozen=True)
class Use:
    period: str
    count: int
    rate: float  # Per 10,000 counted words.
    documents: int  # All those of the period.


@dataclass(frozen=True)
class WordPage:
    word: str
    count: int | None  # None for a model that came without its counts.
    document_count: int | None
    topics: list[Share]  # How its uses divide among them.
    related: list[Related]
    documents: list[Using]
    trend: list[Use]
    paging: Paging
    chart: Chart | None = field(repr=False)


WORD_TABS.append(lambda site, word: Tab(10, "Summary", ("words", word)))


@page("words/<name:word>/", "fit/word.html")
def word(site: Site, query: Query, word: str) -> WordPage:
    result, index = site.result, site.index
    found = required(find(site, word))
    word, (rows, counts) = result.vocabulary[found], index.uses(found)
    # Which documents use a word is part of their text.
    paging = Paging.of(query, len(rows) if site.shows_text else 0, DOCUMENTS)
    best = top(counts, paging.stop if site.shows_text else 0)[paging.start :]
    others, scores = words.related(result, index, found, 16, LEAST_SOURCES)
    uses, chart = [], None
    if (timeline := index.timeline) and len(rows):
        axis, totals = axes.of_calendar(timeline), timeline.totals(rows, counts).astype(int)
        shown = np.flatnonzero(~axes.private(site, axis)).tolist()
        rates = PER * totals / timeline.lengths
        uses = [Use(axis.keys[at], int(totals[at]), float(rates[at]), int(timeline.sizes[at])) for at in shown]
        chart = time.word_use(site, word, shown, totals.tolist(), rates.tolist()) if shown else None
    return WordPage(
        word=word,
        count=int(index.word_counts[found]) if result.counted else None,
        document_count=len(rows) if result.counted else None,
        topics=leading(site, words.topics_of(result, index, np.array([found]))[0], 8),
        related=list(map(Related, (result.vocabulary[other] for other in others), scores.tolist())),
        documents=entries(site, rows[best], Using, quoting.of_word(site, found), count=counts[best].tolist()),
        trend=uses,
        paging=paging,
        chart=chart,
    )


def find(site: Site, typed: str) -> int | None:
    """The vocabulary's entry for a word as it might be typed: in any case, or in another of its forms."""
    corpus = site.result.corpus
    if typed in corpus.word_ids:
        return corpus.word_ids[typed]
    return next((word for start, end, word in corpus.locate(typed) if end - start == len(typed)), None)

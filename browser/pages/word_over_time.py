"""Which topics carry a word, and when."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import numpy as np

from browser.addresses import Query
from browser.charts import wording as charts
from browser.charts.chart import Chart
from browser.navigation import WORD_TABS, Tab
from browser.pages import page, required
from browser.pages.parts import axes, quoting
from browser.pages.parts.entries import Entry, entries
from browser.pages.topic_over_time import axis_of_words, has_words
from browser.pages.word import PER, find
from browser.site import Name, Site
from modeling.analysis import wording
from modeling.analysis.ranking import top

TOPICS = 9
LEAST_PART = 0.02
REIGNS = 6


@dataclass(frozen=True)
class Carrier:
    topic: Name
    share: float  # Of the word's uses, with every period weighing the same.
    rates: list[float]  # Per 10,000 words, in each period.


@dataclass(frozen=True)
class Reign:
    """A run of periods in which one topic carries more of the word than any other."""

    topic: Name
    first: str
    last: str
    share: float
    example: Entry | None
    name: str = field(repr=False)
    filter: dict[str, Any] = field(repr=False)


@dataclass(frozen=True)
class WordOverTime:
    word: str
    unit: str
    periods: list[str]
    rates: list[float]
    topics: list[Carrier]
    reigns: list[Reign]
    withheld: int  # Periods left out because their few texts are not public.
    axis: axes.Axis = field(repr=False)
    units: list[str] = field(repr=False)
    chart: Chart = field(repr=False)


@WORD_TABS.append
def _tab(site: Site, word: str) -> Tab | None:
    return Tab(20, "Over time", ("words", word, "time")) if has_words(site) and not site.offline else None


@page("words/<name:word>/time/", "fit/word_over_time.html")
def word_over_time(site: Site, query: Query, word: str) -> WordOverTime:
    (axis, units), result = axis_of_words(site, query), site.result
    found = required(find(site, word))
    word, private = result.vocabulary[found], axes.private(site, axis) & result.counted
    if result.counted:
        parts = (
            wording.carried(result, site.index, axis.timeline, found) / np.maximum(axis.timeline.lengths, 1)[:, None]
        )
    else:
        parts = wording.expected(result, axis.timeline, found)
    rates = PER * parts * ~private[:, None]
    shares = rates.sum(0) * site.listed / max(rates.sum(), 1e-30)
    peaks = rates.max(0) * site.listed
    carriers = [
        Carrier(site.topics[k], float(shares[k]), rates[:, k].tolist())
        for k in sorted(top(peaks, TOPICS).tolist(), key=lambda k: -shares[k])
        if peaks[k] > 2 * LEAST_PART * peaks.max()
    ]
    totals = rates.sum(1)
    chart = charts.among_topics(site, axis, word, {each.topic: np.array(each.rates) for each in carriers}, totals)
    reigns = _reigns(site, axis, found, rates)
    return WordOverTime(
        word, axis.unit, axis.keys, totals.tolist(), carriers, reigns, int(private.sum()), axis, units, chart
    )


def _reigns(site: Site, axis: axes.Axis, word: int, rates: np.ndarray) -> list[Reign]:
    """The weightiest runs, in order of time."""
    listed = rates * site.listed
    leaders, used = listed.argmax(1), np.flatnonzero(listed.any(1)).tolist()
    runs = [(int(topic), list(run)) for topic, run in groupby(used, lambda at: leaders[at])]
    weights = np.array([rates[run, topic].sum() for topic, run in runs])
    runs = [runs[n] for n in sorted(top(weights, REIGNS)) if weights[n] >= LEAST_PART * weights.sum()]
    quotable = site.shows_text and site.result.counted
    rows = np.array([_example(site, axis, word, *each) for each in runs if quotable], int)
    examples = iter(entries(site, rows, Entry, quoting.of_word(site, word)))
    return [
        Reign(
            site.topics[topic],
            axis.keys[run[0]],
            axis.keys[run[-1]],
            float(rates[run, topic].sum() / rates[run].sum()),
            next(examples, None),
            axis.name(run[0], run[-1]),
            axis.filter(run[0], run[-1]),
        )
        for topic, run in runs
    ]


def _example(site: Site, axis: axes.Axis, word: int, topic: int, run: list[int]) -> int:
    """The row that best joins the word and the topic in these periods."""
    rows, counts = site.index.uses(word)
    within = np.isin(axis.timeline.of_document[rows], run)
    return int(rows[within][(counts[within] * site.index.roots[topic][rows[within]] ** 2).argmax()])

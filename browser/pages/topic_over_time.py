"""A topic's words period by period, with the documents that use them."""

from dataclasses import dataclass, field

import numpy as np
from django.http import Http404

from browser.addresses import BadAddressError, Query
from browser.charts import wording as charts
from browser.charts.chart import Chart
from browser.charts.lines import COLOURS
from browser.navigation import TOPIC_TABS, Tab
from browser.pages import page
from browser.pages.parts import axes, quoting
from browser.pages.parts.entries import Ranked, entries
from browser.pages.word import find
from browser.site import Name, Site, per_fit
from modeling import TopicFit
from modeling.analysis import wording
from modeling.analysis.index import Index
from modeling.analysis.ranking import top

ROWS = 10
MOVED = 8
MOST_LINES = 8
DOCUMENTS = 4
VIEWS = {"frequent": "Most frequent", "distinctive": "Most distinctive"}


@dataclass(frozen=True)
class Column:
    period: str
    share: float
    words: list[str]
    scant: bool  # Whether the topic has too few words there to say much.


@dataclass(frozen=True)
class Moved:
    word: str
    early: float
    late: float


@dataclass(frozen=True)
class WordLine:
    word: str
    weights: list[float | None]  # Its part of the topic in each period; None where there is too little to say.


@dataclass(frozen=True)
class TopicOverTime:
    topic: Name
    kind: str  # "fitted" or "usage"
    unit: str
    periods: list[Column]
    period: str
    documents: list[Ranked]  # That period's most typical.
    lines: list[WordLine]
    unknown: list[str]  # Words asked for that are not in the vocabulary.
    early: list[str]
    late: list[str]
    rose: list[Moved]
    fell: list[Moved]
    axis: axes.Axis = field(repr=False)
    typical: dict[int, list[Ranked]] = field(repr=False)  # By position. A static site must hold every period's.
    units: list[str] = field(repr=False)
    view: str = field(repr=False)
    views: dict[str, str] = field(repr=False)
    spans: list[list[int]] = field(repr=False)
    chart: Chart | None = field(repr=False)
    colours: tuple[str, ...] = field(repr=False)
    links: dict[str, str] = field(repr=False)  # For each word shown, the address that charts it.


TOPIC_TABS.append(lambda site, number: Tab(20, "Over time", ("topics", number, "time")) if has_words(site) else None)


def has_words(site: Site) -> bool:
    return bool(axes.units(site)) and (site.result.counted or axes.usual(site).timeline.fitted)


def axis_of_words(site: Site, query: Query) -> tuple[axes.Axis, list[str]]:
    """With the sizes of period on offer, if there is a choice.

    Fitted words have their own. So do withheld texts, or a decade less nine years would spell out the tenth.
    """
    if not has_words(site):
        raise Http404
    usual = axes.usual(site)
    return (usual, []) if usual.timeline.fitted or not site.shows_text else (axes.chosen(site, query), axes.units(site))


@page("topics/<int:number>/time/", "fit/topic_over_time.html")
def topic_over_time(site: Site, query: Query, number: int) -> TopicOverTime:
    name, topic, (axis, units) = site.topic(number), number - 1, axis_of_words(site, query)
    result, timeline, vocabulary = site.result, axis.timeline, site.result.vocabulary
    found, view = _wording(result, site.index, axis, topic), query.choice("view", VIEWS)
    scant = wording.scant(result, timeline, topic, found.mass)
    unsaid = np.zeros_like(scant) if timeline.fitted else scant | axes.private(site, axis)
    scores = (found.weights if view == "frequent" else found.distinctive) * ~unsaid[:, None]
    columns = [
        Column(key, share, [vocabulary[found.words[at]] for at in top(row, ROWS) if row[at] > 1e-7], little)
        for key, share, row, little in zip(
            axis.keys, timeline.shares[topic].tolist(), scores, scant.tolist(), strict=True
        )
    ]
    secret = not timeline.fitted and any(axes.private(site, axis)[a : b + 1].all() for a, b in found.ends)
    rose, fell = ([], []) if secret else _moved(result, site.index, axis, topic)
    asked = {typed: find(site, typed) for typed in _typed(query)}
    plainest = (sorted(moves, key=lambda each: -abs(each.late - each.early))[:2] for moves in (rose, fell))
    usual = [each.word for moves in plainest for each in moves] or [vocabulary[word] for word in found.words[:3]]
    ids = [word for word in asked.values() if word is not None] or [result.corpus.word_ids[word] for word in usual]
    lines = [_line(site, axis, topic, word, found.mass, unsaid) for word in dict.fromkeys(ids)]
    at = axis.asked(query, "period", int((timeline.shares[topic] * ~scant).argmax()))
    typical = {each: _typical(site, axis, topic, each) for each in (range(len(columns)) if site.offline else [at])}
    spans, weights = found.ends.tolist(), {each.word: each.weights for each in lines}
    shown = {word for column in columns for word in column.words} | {each.word for each in (*rose, *fell)}
    kept = [each.word for each in lines] if asked else []
    return TopicOverTime(
        topic=name,
        kind="fitted" if timeline.fitted else "usage",
        unit=axis.unit,
        periods=columns,
        period=axis.keys[at],
        documents=typical[at],
        lines=lines,
        unknown=[typed for typed, word in asked.items() if word is None],
        early=[axis.keys[each] for each in spans[0]],
        late=[axis.keys[each] for each in spans[1]],
        rose=rose,
        fell=fell,
        axis=axis,
        typical=typical,
        units=units,
        view=view,
        views=VIEWS,
        spans=spans,
        chart=None if unsaid.all() else charts.in_topic(site, axis, name, weights, scant.tolist()),
        colours=COLOURS,
        links={word: _link(site, query, kept, word) for word in shown},
    )


def _typical(site: Site, axis: axes.Axis, topic: int, position: int) -> list[Ranked]:
    among, count = axis.timeline.members[position], DOCUMENTS // 2 if site.offline else DOCUMENTS
    rows = among[top(site.index.roots[topic][among] ** 2 * site.index.evidence[among], count)]
    return entries(site, rows, Ranked, quoting.of_topic(site, topic), share=site.result.doc_topic[rows, topic].tolist())


def _link(site: Site, query: Query, kept: list[str], word: str) -> str:
    if site.offline:
        return site.link("words", word)
    words = list(dict.fromkeys([*kept, word]))[-MOST_LINES:]
    return site.link(*query.segments, **query.but(add=None, word=words)) + "#lines"


def _typed(query: Query) -> list[str]:
    """The words of the address, and those typed into the box, between commas. The latest push out the earliest."""
    typed = [*query.given.get("word", []), *query.text("add").split(",")]
    if len(typed) > 5 * MOST_LINES:
        raise BadAddressError(f"A chart takes at most {MOST_LINES} words.")
    return list(dict.fromkeys(word.strip() for word in typed if word.strip()))[-MOST_LINES:]


def _line(site: Site, axis: axes.Axis, topic: int, word: int, mass: np.ndarray, unsaid: np.ndarray) -> WordLine:
    weights = wording.course(site.result, site.index, axis.timeline, topic, word, mass).tolist()
    return WordLine(site.result.vocabulary[word], [None if unsaid[at] else each for at, each in enumerate(weights)])


@per_fit
def _wording(result: TopicFit, index: Index, axis: axes.Axis, topic: int) -> wording.Wording:
    return wording.wording(result, index, axis.timeline, topic)


@per_fit
def _moved(result: TopicFit, index: Index, axis: axes.Axis, topic: int) -> tuple[list[Moved], list[Moved]]:
    found = _wording(result, index, axis, topic)
    moves = wording.moved(result, index, axis.timeline, topic, found, MOVED)
    rose, fell = ([Moved(result.vocabulary[word], early, late) for word, early, late in each] for each in moves)
    return rose, fell

"""Chosen topics on one chart, and those that rise, fall or burst."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from browser import addresses
from browser.addresses import BadAddressError, Query
from browser.charts import time as charts
from browser.charts.chart import Chart
from browser.charts.lines import COLOURS
from browser.navigation import TABS, Tab
from browser.pages import page
from browser.pages.parts import axes, courses, groupings
from browser.site import Name, Site, per_fit
from modeling import TopicFit
from modeling.analysis import movers
from modeling.analysis.index import Index

MOST_TOPICS = 8
LISTED = 6


@dataclass(frozen=True)
class Mover:
    topic: Name
    early: float
    late: float


@dataclass(frozen=True)
class Burst:
    topic: Name
    first: str
    last: str
    share: float
    before: float
    after: float
    name: str = field(repr=False)
    filter: dict[str, Any] = field(repr=False)


@dataclass(frozen=True)
class Time:
    controls: courses.Controls
    topics: list[Name]
    courses: list[courses.Course]
    early: list[str]  # The first and last of the periods that are compared with the late ones.
    late: list[str]
    rising: list[Mover]
    falling: list[Mover]
    bursts: list[Burst]
    left_out: int  # Modelled documents in no period.
    shaped: bool  # The dates shaped the topics, so the trends are partly built in.
    axis: axes.Axis = field(repr=False)
    spans: list[list[int]] = field(repr=False)
    units: list[str] = field(repr=False)
    columns: list[str] = field(repr=False)
    charts: list[Chart] = field(repr=False)
    full: bool = field(repr=False)  # Whether the chart has room for no more topics.
    colours: tuple[str, ...] = field(default=COLOURS, repr=False)


TABS.append(lambda site: Tab(20, "Time", ("time",)) if axes.units(site) else None)


@page("time/", "fit/time.html")
def time(site: Site, query: Query) -> Time:
    axis = axes.chosen(site, query)
    controls = courses.controls(site, query, axis)
    first, last = sorted((axis.asked(query, "from", 0), axis.asked(query, "to", len(axis.keys) - 1)))
    changes, bursting = _movers(site.result, site.index, axis, first, last)
    gains = (changes.shares[:, 1] - changes.shares[:, 0]) * (changes.clear & site.listed)
    rising, falling = (
        [Mover(site.topics[k], *changes.shares[k].tolist()) for k in np.argsort(-signed)[:LISTED] if signed[k] > 0]
        for signed in (gains, -gains)
    )
    bursts = [_burst(site, axis, each) for each in bursting if site.listed[each.topic]][:LISTED]
    leaders = [each.topic for each in rising[:1] + falling[:1]] + [each.topic for each in bursts[:1]]
    largest = [topic for topic in site.topics if not topic.hidden][:3] or site.topics[:1]
    topics = _asked(site, query) or list(dict.fromkeys(leaders)) or largest
    found, spans = courses.courses(site, axis, topics, controls), changes.spans.tolist()
    panes = [[each for each in found if each.topic == topic] for topic in topics] if controls.split else [found]
    return Time(
        controls,
        topics,
        found,
        [axis.keys[at] for at in spans[0]],
        [axis.keys[at] for at in spans[1]],
        rising,
        falling,
        bursts,
        left_out=axes.left_out(site, axis),
        shaped=axes.shaped(site),
        axis=axis,
        spans=spans,
        units=axes.units(site),
        columns=groupings.groupable(site),
        charts=[charts.shares(site, axis, pane, controls, 440 if len(panes) == 1 else 340) for pane in panes if pane],
        full=len(topics) == MOST_TOPICS,
    )


def _asked(site: Site, query: Query) -> list[Name]:
    given = dict.fromkeys(filter(None, query.given.get("topic", [])))
    if len(given) > MOST_TOPICS:
        raise BadAddressError(f"A chart takes at most {MOST_TOPICS} topics.")
    return [site.topic(addresses.whole(each, "topic", 1, site.fit.topic_count)) for each in given]


def _burst(site: Site, axis: axes.Axis, burst: movers.Burst) -> Burst:
    run, levels = (burst.first, burst.last), (burst.share, burst.before, burst.after)
    return Burst(
        site.topics[burst.topic], axis.keys[run[0]], axis.keys[run[1]], *levels, axis.name(*run), axis.filter(*run)
    )


@per_fit
def _movers(
    result: TopicFit, index: Index, axis: axes.Axis, first: int, last: int
) -> tuple[movers.Changes, list[movers.Burst]]:
    asked = result, index.roots, axis.timeline, first, last
    return movers.changes(*asked), movers.bursts(*asked)

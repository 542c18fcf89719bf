"""The periods that a page runs along: those of the calendar, or a fit's own, which may be merely named."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from django.http import Http404

from browser.addresses import BadAddressError, Query
from browser.site import LEAST_SOURCES, Site, per_fit
from modeling import TopicFit, dates, periods
from modeling.analysis import trends
from modeling.analysis.index import Index
from modeling.periods import Period

MOST_PERIODS = 400
OWN = "period"  # The unit of a fit's own periods, where they are not the calendar's.


@dataclass(frozen=True, eq=False)
class Axis:
    unit: str
    timeline: trends.Timeline
    places: np.ndarray  # (periods,): neighbours differ by 1, so that a gap shows
    keys: list[str]
    names: list[str]

    @cached_property
    def positions(self) -> dict[str, int]:
        return {key: position for position, key in enumerate(self.keys)}

    @property
    def plural(self) -> str:
        return "centuries" if self.unit == "century" else f"{self.unit}s"

    def name(self, first: int, last: int) -> str:
        """Of a run of periods."""
        start, end = self.names[first], self.names[last]
        if first == last:
            return start
        if self.unit == "century":
            return f"{start.partition('–')[0]}–{end.partition('–')[2]}"
        return f"{start}–{end}" if self.unit in periods.YEARS else f"{start} to {end}"

    def phrase(self, position: int) -> str:
        """A period's name after a word such as "from"."""
        return self.names[position] if self.unit == OWN else Period(self.unit, int(self.places[position])).phrase

    def filter(self, first: int, last: int | None = None) -> dict[str, Any]:
        """The parameters that list the documents of a period, or of a run of them."""
        last = first if last is None else last
        if self.unit == OWN:
            return {"slice": "-".join(dict.fromkeys([self.keys[first], self.keys[last]]))}
        return {"period": self.keys[first]} if first == last else {"from": self.keys[first], "to": self.keys[last]}

    def asked(self, query: Query, parameter: str, default: int) -> int:
        """The position of the period that a parameter names. One left from another size gives the nearest, if any."""
        if not (key := query.text(parameter)):
            return default
        if key in self.positions:
            return self.positions[key]
        try:
            start = Period.parse(key).start
        except ValueError as error:
            raise BadAddressError(f"“{parameter}” must be a period from {self.keys[0]} to {self.keys[-1]}.") from error
        if self.unit == OWN:
            return default
        code = np.array([dates.encode(start.isoformat())])
        return int(np.abs(self.places - periods.ordinals(code, self.unit)).argmin())


def units(site: Site) -> list[str]:
    """The sizes of period on offer, finest first. Empty for a fit that has no place in time."""
    return _units(site.result, site.index)


def usual(site: Site) -> Axis:
    """The fit's own periods if it has any, and otherwise the calendar's, at the size that suits the dates."""
    if not (unit := _usual_unit(site.result, site.index)):
        raise Http404
    return _axis(site.result, site.index, unit)


def chosen(site: Site, query: Query) -> Axis:
    return _axis(site.result, site.index, query.choice("unit", dict.fromkeys([usual(site).unit, *units(site)])))


def of_calendar(timeline: trends.Timeline) -> Axis:
    return _calendar(timeline.unit, timeline, timeline.ordinals)


def left_out(site: Site, axis: Axis) -> int:
    """How many modelled documents lie in no period."""
    return site.modelled_count - int(axis.timeline.sizes.sum())


def shaped(site: Site) -> bool:
    """Whether the dates were a covariate of the fit. Its topics then rise and fall partly because they were made to."""
    return bool(site.result.effects and any(each.source == "dates" for each in site.result.effects.covariates))


def private(site: Site, axis: Axis) -> np.ndarray:
    """The periods whose words this visitor may not see counted."""
    return np.zeros(len(axis.keys), bool) if site.shows_text else _too_small(site.result, axis.timeline)


@per_fit
def _too_small(result: TopicFit, timeline: trends.Timeline) -> np.ndarray:
    """A word's total less the periods shown is its count in the rest, so the rest must not be too small either."""
    sources = np.array([len(np.unique(result.corpus.sources[rows])) for rows in timeline.members])
    hidden = sources < LEAST_SOURCES
    outside = len(np.unique(result.corpus.sources[result.modelled & (timeline.of_document == periods.OUTSIDE)]))
    if 0 < outside + sources[hidden].sum() < LEAST_SOURCES:
        hidden[np.where(hidden, np.inf, sources).argmin()] = True
    return hidden


@per_fit
def _units(result: TopicFit, index: Index) -> list[str]:
    spans = periods.usable_units(result.corpus.dates[result.modelled])
    first = _usual_unit(result, index)
    offered = [unit for unit in periods.UNITS if unit == first or spans.get(unit, np.inf) <= MOST_PERIODS]
    return [*offered, OWN] if first == OWN else offered


@per_fit
def _usual_unit(result: TopicFit, index: Index) -> str:
    if _has_own(result):
        return (result.drift and result.drift.unit) or OWN
    return index.timeline.unit if index.timeline else ""


@per_fit
def _axis(result: TopicFit, index: Index, unit: str) -> Axis:
    if not (own := result.words_over_time) or not _has_own(result) or unit != _usual_unit(result, index):
        stored = index.timeline
        return of_calendar(stored if stored and stored.unit == unit else trends.timeline(result, index.roots, unit))
    timeline = trends.timeline(result, index.roots, trends.FITTED)
    if unit != OWN:
        return _calendar(unit, timeline, periods.ordinals(own.edges[timeline.ordinals, 0], unit))
    listed = timeline.ordinals.tolist()
    return Axis(unit, timeline, timeline.ordinals, [str(n + 1) for n in listed], [own.names[n] for n in listed])


def _has_own(result: TopicFit) -> bool:
    own = result.words_over_time
    return own is not None and len(np.setdiff1d(own.of_document[result.modelled], periods.OUTSIDE)) > 1


def _calendar(unit: str, timeline: trends.Timeline, places: np.ndarray) -> Axis:
    each = [Period(unit, place) for place in places.tolist()]
    return Axis(unit, timeline, places, [period.key for period in each], [period.name for period in each])

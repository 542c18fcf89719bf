"""A covariate's effect on a topic, as figures and as a sentence."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from browser import formats
from browser.formats import percent
from browser.site import AUTHORS, Name, Site
from modeling.parts.effects import Covariate, Effects, Kind

CLEAR, SUGGESTIVE, CHANCE, UNKNOWN = "clear", "suggestive", "chance", "unknown"
WEIGHTS = {
    CLEAR: "is more than chance would usually give, even to one of {} topics.",
    SUGGESTIVE: "is suggestive, but among {} topics one may well differ this much by chance.",
    CHANCE: "is no more than chance could give.",
}


@dataclass(frozen=True)
class Point:
    """A topic's expected share at one value of a covariate, with its 95% interval."""

    value: str
    share: float
    low: float
    high: float
    texts: int | None
    name: str = field(repr=False)
    place: float | None = field(repr=False)
    filter: dict[str, Any] = field(repr=False)  # The parameters that list its documents.


@dataclass(frozen=True)
class Finding:
    """The difference whose interval lies farthest from zero. That interval allows for its having been picked."""

    covariate: str
    topic: Name
    verdict: str
    sentence: str
    at: str | None = None  # The value at which the difference is found.
    gap: float | None = None
    low: float | None = None
    high: float | None = None
    strength: float = field(default=-1, repr=False)  # The highest ratio of a gap to its margin.


def shown(site: Site) -> list[Covariate]:
    """The covariates whose values this visitor may see."""

    def allowed(each: Covariate) -> bool:
        return site.shows(each.name) if each.source == "metadata" else each.source == "dates" or site.shows_authors

    return list(filter(allowed, site.result.effects.covariates)) if site.result.effects else []


def of_topic(site: Site, topic: Name) -> list[Finding]:
    return [findings(site, covariate, [topic])[0] for covariate in shown(site)]


def findings(site: Site, covariate: Covariate, topics: list[Name]) -> list[Finding]:
    effects, name = _effects(site), covariate.name
    shares, gaps = effects.shares[covariate.rows], effects.gaps[covariate.rows]
    looks = np.arange(len(gaps))[-1 if covariate.two_ended else 0 :]
    looks = looks[np.isfinite(gaps[looks]).any(1)]
    margins, strict = (
        effects.margins(covariate, max(len(looks), 1) * times)[looks] + 1e-12 for times in (1, len(site.topics))
    )
    strengths, clear = np.abs(gaps[looks]) / margins, (np.abs(gaps[looks]) > strict).any(0)
    names, made = _names(covariate), []
    for topic in topics:
        column = topic.number - 1
        if len(gaps) < 2 or np.isnan(strengths[:, column]).all():
            cause = (
                "too few texts have a value" if len(gaps) < 2 else "it cannot be told from those of other covariates"
            )
            made.append(Finding(name, topic, UNKNOWN, f"No effect of {name} is given: {cause}."))
            continue
        assured = np.abs(gaps[looks, column]) - margins[:, column]
        best = np.nanargmax(assured if np.nanmax(assured) > 0 else strengths[:, column])
        at, gap, margin = looks[best], float(gaps[looks[best], column]), float(margins[best, column])
        verdict = CLEAR if clear[column] else SUGGESTIVE if abs(gap) > margin else CHANCE
        difference = _difference(covariate, names, shares[:, column], at, gap, margin)
        sentence, ends = f"{difference} That {WEIGHTS[verdict].format(len(site.topics))}", (gap - margin, gap + margin)
        made.append(
            Finding(name, topic, verdict, sentence, names[at], gap, *ends, float(np.nanmax(strengths[:, column])))
        )
    return made


def points(site: Site, covariate: Covariate, topic: Name) -> list[Point]:
    effects, column, names = _effects(site), topic.number - 1, _names(covariate)
    shares, (low, high) = effects.shares[covariate.rows, column], effects.intervals(covariate)
    parameter = _parameter(site, covariate)
    return [
        Point(
            value,
            share=float(shares[at]),
            low=float(low[at, column]),
            high=float(high[at, column]),
            texts=covariate.texts[at] if covariate.texts else None,
            name=names[at],
            place=covariate.places[at] if covariate.places else None,
            filter={parameter: value} if parameter else {},
        )
        for at, value in enumerate(covariate.values)
        if np.isfinite(shares[at])
    ]


def in_points(share: float) -> str:
    """A difference between shares, in percentage points."""
    return formats.decimal(100 * share, 2 if abs(share) < 0.00995 else 1)


def _effects(site: Site) -> Effects:
    assert site.result.effects
    return site.result.effects


def _names(covariate: Covariate) -> list[str]:
    if covariate.kind == Kind.TIME and covariate.places:
        years = covariate.places[-1] - covariate.places[0]  # Over a long time, a day would be false precision.
        return [formats.date(iso[: 4 if years > 50 else 7 if years > 4 else 10]) for iso in covariate.values]
    if covariate.kind == Kind.NUMBER:
        return [value if len(value) < 6 else formats.number(float(value)) for value in covariate.values]
    return covariate.values


def _parameter(site: Site, covariate: Covariate) -> str:
    """That by which the list of documents is filtered to one value. A number may be spelled otherwise there."""
    if covariate.kind in (Kind.TIME, Kind.NUMBER):
        return "period" if covariate.kind == Kind.TIME else ""
    column = site.result.corpus.metadata[covariate.name] if covariate.source == "metadata" else site.columns[AUTHORS]
    return next(f"is.{name}" for name, each in site.columns.items() if each is column)


def _difference(covariate: Covariate, names: list[str], shares: np.ndarray, at: int, gap: float, margin: float) -> str:
    name, size = covariate.name, f"{in_points(abs(gap))} points {'more' if gap >= 0 else 'less'}"
    interval = f"(95% interval {in_points(abs(gap) - margin)} to {in_points(abs(gap) + margin)})"
    named = names if covariate.places else [f"“{each}”" for each in names]
    if not np.isfinite(shares[[0 if covariate.two_ended else at, at]]).all():
        return f"Where {name} is {named[at]}, it takes {size} {interval}."
    if covariate.kind == Kind.TIME:
        high, low = np.nanargmax(shares), np.nanargmin(shares)
        return (
            f"Its curve is highest around {named[high]} ({percent(shares[high])}) and lowest around {named[low]} "
            f"({percent(shares[low])}). Around {named[at]} it takes {size} than overall {interval}."
        )
    against = (
        f"and {percent(shares[0])} where it is {named[0]}: {size}" if covariate.two_ended else f"{size} than overall"
    )
    return f"It takes {percent(shares[at])} of the words where {name} is {named[at]}, {against} {interval}."

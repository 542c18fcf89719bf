"""How covariates shift the mix of topics: one covariate across the topics, and one topic across the covariates."""

from dataclasses import dataclass, field

from django.http import Http404

from browser import panels
from browser.addresses import Query
from browser.charts import effects as charts
from browser.charts.chart import Chart
from browser.navigation import OWN, TABS, TOPIC_TABS, Tab
from browser.pages import page, required
from browser.pages.parts import effects
from browser.pages.parts.effects import Finding, Point
from browser.pages.parts.paging import Paging
from browser.site import Name, Site
from modeling.parts.effects import Covariate

TOPICS = 30


@dataclass(frozen=True)
class Described:
    name: str
    kind: str
    missing: int  # Texts with no value.
    pooled: int  # Texts whose value is too rare for an estimate of its own.


@dataclass(frozen=True)
class EffectsPage:
    covariate: Described
    covariates: list[str]
    adjusted: bool  # Whether other covariates are held as they are. Some may be withheld.
    clear: int  # Topics with a clear effect.
    topics: list[Finding]  # The surest first.
    paging: Paging
    chart: Chart | None = field(repr=False)


@dataclass(frozen=True)
class Course:
    covariate: Described
    finding: Finding
    points: list[Point]
    chart: Chart | None = field(repr=False)


@dataclass(frozen=True)
class TopicEffects:
    topic: Name
    adjusted: bool
    effects: list[Course]


panels.OF_TOPIC["effects"] = lambda site, topic: effects.of_topic(site, topic) or None


@TABS.append
def _tab(site: Site) -> Tab | None:
    return next((Tab(OWN, "Effects", ("effects", each.name)) for each in effects.shown(site)), None)


@TOPIC_TABS.append
def _topic_tab(site: Site, number: int) -> Tab | None:
    return Tab(OWN, "Effects", ("topics", number, "effects")) if effects.shown(site) else None


@page("effects/<name:name>/", "fit/effects.html")
def covariate_effects(site: Site, query: Query, name: str) -> EffectsPage:
    shown = {each.name: each for each in effects.shown(site)}
    covariate = required(shown.get(name))
    found = effects.findings(site, covariate, [topic for topic in site.topics if not topic.hidden])
    paging, clear = Paging.of(query, len(found), TOPICS), sum(each.verdict == effects.CLEAR for each in found)
    found = sorted(found, key=lambda each: (each.verdict != effects.CLEAR, -each.strength))[paging.start : paging.stop]
    known = [each for each in found if each.gap is not None]
    chart = charts.across_topics(site, covariate, known) if known else None
    return EffectsPage(_described(covariate), list(shown), _adjusted(site), clear, found, paging, chart)


@page("topics/<int:number>/effects/", "fit/topic_effects.html")
def topic_effects(site: Site, query: Query, number: int) -> TopicEffects:
    topic, courses = site.topic(number), []
    for covariate, finding in zip(effects.shown(site), effects.of_topic(site, topic), strict=True):
        points = effects.points(site, covariate, topic) if finding.gap is not None else []
        chart = charts.of_topic(site, covariate, topic, points) if points else None
        courses.append(Course(_described(covariate), finding, points, chart))
    if not courses:
        raise Http404
    return TopicEffects(topic, _adjusted(site), courses)


def _described(covariate: Covariate) -> Described:
    return Described(covariate.name, covariate.kind, covariate.missing, covariate.pooled)


def _adjusted(site: Site) -> bool:
    return bool(site.result.effects and len(site.result.effects.covariates) > 1)

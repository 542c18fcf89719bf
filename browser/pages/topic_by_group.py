"""A topic's share in each group of a column, and the words with which each group speaks of it."""

from dataclasses import dataclass, field

import numpy as np

from browser.addresses import Query
from browser.charts import groups as charts
from browser.charts.chart import Chart
from browser.formats import percent
from browser.navigation import TOPIC_TABS, Tab
from browser.pages import page
from browser.pages.parts import effects, groupings
from browser.pages.parts.trends import interval
from browser.site import AUTHORS, LEAST_SOURCES, Name, Site
from modeling.analysis import words
from modeling.analysis.groups import margin_of_difference
from modeling.analysis.ranking import top

READ_DOCUMENTS = 3000  # In all, from each group's documents with the most of the topic.
CANDIDATES = 150
WORDS = 8
FEWEST_SOURCES = 5


@dataclass(frozen=True)
class GroupShare:
    name: str
    share: float
    low: float | None
    high: float | None
    documents: int
    sources: int
    margin: float = field(repr=False)
    words: list[str]
    favoured: list[str]
    group: groupings.Group = field(repr=False)


@dataclass(frozen=True)
class TopicByGroup:
    topic: Name
    column: str
    groups: list[GroupShare]
    finding: str
    shaped: bool  # The column shaped the topics, so the intervals are too narrow.
    left_out: int
    missing: int
    columns: list[str] = field(repr=False)
    chart: Chart = field(repr=False)


@TOPIC_TABS.append
def _tab(site: Site, number: int) -> Tab | None:
    """It opens on the column with the fewest values, which makes the plainest comparison."""
    plainest = min(
        groupings.groupable(site), key=lambda name: (name == AUTHORS, len(site.columns[name].values)), default=None
    )
    return Tab(30, "By group", ("topics", number, "by", plainest)) if plainest else None


@page("topics/<int:number>/by/<name:name>/", "fit/topic_by_group.html")
def topic_by_group(site: Site, query: Query, number: int, name: str) -> TopicByGroup:
    topic, groups = site.topic(number), groupings.groups(site.result, groupings.column_of(site, name), name)
    shares, grouping = site.index.shares(number - 1), groups.grouping
    estimate = grouping.estimate(shares)
    columns = (each.tolist() for each in (estimate.means, estimate.margins, grouping.sizes, grouping.sources))
    rows = [
        GroupShare(group.name, mean, *interval(mean, margin), size, sources, margin, used, favoured, group)
        for group, (used, favoured), mean, margin, size, sources in zip(
            groups.each, _words(site, number - 1, shares, groups), *columns, strict=True
        )
    ]
    if not groups.numeric:
        rows.sort(key=lambda row: -row.share)
    chart = charts.shares(site, topic, name, rows, along_number=groups.numeric)
    finding, shaped = _finding(site, name, rows), groupings.shaped(site, name)
    return TopicByGroup(
        topic, name, rows, finding, shaped, groups.left_out, groups.missing, groupings.groupable(site), chart
    )


def _finding(site: Site, column: str, groups: list[GroupShare]) -> str:
    """The extremes in a sentence. Only two groups get a verdict: among more, the extremes are picked by their luck."""
    measured = sorted((each for each in groups if each.sources >= FEWEST_SOURCES), key=lambda each: each.share)
    if len(measured) < 2:
        return ""
    least, most = measured[0], measured[-1]
    finding = (
        f"This topic takes {percent(most.share)} of the average {site.noun} where {column} is “{most.name}”, "
        f"and {percent(least.share)} where it is “{least.name}”."
    )
    if len(groups) > 2:
        return f"{finding} Those are the extremes among groups of {FEWEST_SOURCES} texts or more."
    if groupings.shaped(site, column):
        return finding
    pair, topics = (np.array([most.margin, least.margin]), np.array([most.sources, least.sources])), len(site.topics)
    gap, margin = most.share - least.share, margin_of_difference(*pair)
    strict = margin_of_difference(*pair, comparisons=topics)
    verdict = effects.CLEAR if gap > strict else effects.SUGGESTIVE if gap > margin else effects.CHANCE
    size, low, high = map(effects.in_points, (gap, gap - margin, gap + margin))
    weight = effects.WEIGHTS[verdict].format(topics)
    return f"{finding} The difference, {size} points (95% interval {low} to {high}), {weight}"


def _words(site: Site, topic: int, shares: np.ndarray, groups: groupings.Groups) -> list[list[list[str]]]:
    """For each group, the topic's words that it uses most, and those that it uses more than the others do."""
    if len(groups.each) < 2:
        return [[[], []] for _ in groups.each]
    candidates = words.probable(site.result, topic)[:CANDIDATES]
    members = map(groups.grouping.rows, range(len(groups.each)))
    read = [rows[top(shares[rows], READ_DOCUMENTS // len(groups.each))] for rows in members]
    uses = words.usage(site.result, topic, read, candidates)
    telling = (groups.grouping.sources >= (1 if site.shows_text else LEAST_SOURCES))[:, None]

    def best(scores: np.ndarray, least: float) -> list[str]:
        return [site.result.vocabulary[candidates[word]] for word in top(scores, WORDS) if scores[word] >= least]

    rankings = zip(uses * telling, words.distinctive(uses) * telling, strict=True)
    return [[best(used, 1.5), best(favoured, 2)] for used, favoured in rankings]

"""Topics' shares, and a word's use, over time."""

import numpy as np

from browser.charts import lines
from browser.charts.chart import Chart, Row, axis, plain, share_axis
from browser.charts.lines import Line, Mark
from browser.colours import colour
from browser.formats import counted, percent
from browser.pages.parts import axes, groupings
from browser.pages.parts.courses import Controls, Course
from browser.pages.parts.trends import Point
from browser.site import Name, Site

STACKED_TOPICS = 40


def topic_trends(site: Site, trends: dict[Name, list[Point]]) -> Chart:
    along = _calendar(site)
    return shares(site, along, [Course(topic, None, points) for topic, points in trends.items()], Controls(along.unit))


def shares(site: Site, along: axes.Axis, courses: list[Course], asked: Controls, height: int = 340) -> Chart:
    """A line for each of several topics, or for each group within one topic."""
    drawn, rows, unit = [], [], along.unit
    for place, course in enumerate(courses):
        name, marks = course.group or str(course.topic), []
        for p in course.points:
            link = site.link("documents", topic=course.topic.number, **p.filter)
            bounds = (p.low, p.high) if asked.intervals else (None, None)
            marks.append(Mark(p.position, p.share, _hover(site, name if len(courses) > 1 else "", p), link, *bounds))
            rows.append(Row([p.period, name, p.share, p.low, p.high, p.documents], link))
        own = Line(name, course.topic.colour, marks, short=str(course.topic.number))
        drawn.append(Line(name, lines.COLOURS[place], marks) if asked.split else own)
    single, top = len(courses) == 1 or asked.split, lines.ceiling(drawn)
    reach = f"{asked.smooth // 2} {along.plural}" if asked.smooth > 3 else unit
    pooling = f", pooled with those of the {reach} on each side"
    return Chart(
        title=f"Share of {f'“{courses[0].topic.label}”' if single else 'each topic'}, by {unit}"
        + (f" and {asked.split}" if asked.split else ""),
        note=f"The mean share in each {unit}’s {site.noun}s{pooling if asked.smooth > 1 else ''}. "
        + ("A band is a 95% interval, where there are two texts or more. " if asked.intervals else "")
        + f"Click a point to read them.{_omission(site, along)}{_built_in(site, asked.split)}",
        traces=lines.traces(along, drawn),
        layout=lines.layout(site, along, share_axis("Mean share", range=[0, top]))
        | {"annotations": lines.labels(along, drawn, top)},
        headings=[
            "Period",
            asked.split or "Topic",
            "Mean share",
            "Interval from",
            "Interval to",
            f"{site.noun.title()}s",
        ],
        rows=rows,
        height=height,
        legend=[] if single else [course.topic for course in courses],
    )


def word_use(site: Site, word: str, shown: list[int], counts: list[int], rates: list[float]) -> Chart:
    """Only the periods at the positions `shown` are drawn."""
    along, marks, rows = _calendar(site), [], []
    for at in shown:
        link = site.link("documents", word=word if site.shows_text else None, period=along.keys[at])
        hover = f"<b>{along.names[at]}</b><br>{rates[at]:.3g} per 10,000 words<br>{counted(counts[at], 'use')}"
        marks.append(Mark(at, rates[at], hover, link))
        rows.append(Row([along.keys[at], counts[at], rates[at], int(along.timeline.sizes[at])], link))
    withheld = " Periods with very few texts are left out, since those are not public." * (len(shown) < len(counts))
    return Chart(
        title=f"Use of “{word}”, by {along.unit}",
        note=f"Out of the words that the model counts, so not stop words. Click a {along.unit} to read it."
        f"{withheld}{_omission(site, along)}",
        traces=lines.traces(along, [Line(word, colour(1), marks)]),
        layout=lines.layout(site, along, axis("Uses per 10,000 words", rangemode="tozero")),
        headings=["Period", "Uses", "Per 10,000 words", f"{site.noun.title()}s in the period"],
        rows=rows,
        percentages=False,
    )


def stacked(site: Site) -> Chart:
    along = _calendar(site)
    timeline = along.timeline
    shown = np.flatnonzero(site.listed)[:STACKED_TOPICS]
    # Early topics lie at the bottom and late ones at the top, so that each band keeps to a smooth course.
    shown = shown[np.argsort(timeline.shares[shown] @ timeline.ordinals / timeline.shares[shown].sum(1))]
    names: list[Name | None] = [site.topics[topic] for topic in shown]
    shares = timeline.shares[shown]
    if len(shown) < len(site.topics):
        names, shares = [*names, None], np.vstack([shares, np.maximum(0, 1 - shares.sum(0))])
    bars = [
        lines.band_of_bars(
            along,
            name,
            row,
            list(map(percent, row)),
            [site.link("documents", topic=name and name.number, period=key) for key in along.keys],
            tallest=1,
        )
        for name, row in zip(names, shares, strict=True)
    ]
    columns = zip(timeline.periods, timeline.sizes.tolist(), shares.T.tolist(), strict=True)
    return Chart(
        title=f"Every {timeline.unit}, divided among the topics",
        note=f"Each band is a topic’s mean share of that {timeline.unit}’s {site.noun}s. Click a band to read them."
        + (f" The {len(shown)} largest listed topics are drawn, and the rest pooled." if None in names else "")
        + _omission(site, along)
        + _built_in(site),
        traces=[*bars, lines.sizes(along)],
        layout=lines.layout(site, along, share_axis("Mean share", range=[0, 1]), strip=0.08)
        | {"barmode": "stack", "hovermode": "closest"},
        headings=["Period", f"{site.noun.title()}s", *(str(name or "Other topics") for name in names)],
        rows=[
            Row([period.key, size, *cells], site.link("documents", period=period.key))
            for period, size, cells in columns
        ],
        height=620,
        legend=sorted(filter(None, names), key=lambda name: name.number),
    )


def _calendar(site: Site) -> axes.Axis:
    assert site.index.timeline, "only a fit with dates has charts of time"
    return axes.of_calendar(site.index.timeline)


def _omission(site: Site, along: axes.Axis) -> str:
    if not (count := axes.left_out(site, along)):
        return ""
    return f" It leaves out {counted(count, site.noun)} with no date, too vague a date, or one far from all the rest."


def _built_in(site: Site, split: str = "") -> str:
    given = ["the dates"] * axes.shaped(site) + [f"“{split}”"] * bool(split and groupings.shaped(site, split))
    if not given:
        return ""
    return f" The model was given {' and '.join(given)} while it found the topics, so this pattern is partly built in."


def _hover(site: Site, name: str, point: Point) -> str:
    interval = f" ({percent(point.low)} to {percent(point.high)})" if point.low is not None and point.high else ""
    heading = plain(point.name + (f" · {name}" if name else ""), 60)
    return f"<b>{heading}</b><br>{plain(percent(point.share) + interval)}<br>{counted(point.documents, site.noun)}"

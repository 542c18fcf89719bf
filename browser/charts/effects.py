"""Effects with their intervals."""

from browser.charts import dots
from browser.charts.chart import Chart, Row, Trace, axis, band, clickable, plain
from browser.colours import NEUTRAL
from browser.formats import percent
from browser.pages.parts.effects import CLEAR, Finding, Point, in_points
from browser.site import Name, Site
from modeling.parts.effects import Covariate, Kind

EXTREMES = 15  # Of many categories, a chart has this many from each end.


def across_topics(site: Site, covariate: Covariate, findings: list[Finding]) -> Chart:
    findings = sorted(findings, key=lambda each: -(each.gap or 0))
    links = [site.link("topics", each.topic.number, "effects") for each in findings]
    figures = [(100 * (each.gap or 0), 100 * (each.low or 0), 100 * (each.high or 0)) for each in findings]
    hovers = [f"<b>{plain(each.topic)}</b><br>{plain(each.at)}: {in_points(each.gap or 0)} points" for each in findings]
    labels = [
        plain(each.topic, 26) + ("" if covariate.two_ended else f"<br><i>{plain(each.at, 26)}</i>") for each in findings
    ]
    symbols = ["circle" if each.verdict == CLEAR else "circle-open" for each in findings]
    trace = dots.down(
        figures, NEUTRAL, color=[each.topic.colour for each in findings], symbol=symbols, line={"width": 2}
    )
    first, last = covariate.values[0], covariate.values[-1]
    title = {
        Kind.PAIR: f"Where {covariate.name} is “{last}”, against “{first}”",
        Kind.NUMBER: f"As {covariate.name} rises from {first} to {last}",
        Kind.CATEGORY: f"Where each topic stands out most, by {covariate.name}",
        Kind.TIME: "When each topic stands out most",
    }[Kind(covariate.kind)]
    picked = "" if covariate.two_ended else ", against the whole corpus and widened because each was picked from many"
    reach = 3 * max(abs(gap) for gap, _, _ in figures) + 0.01  # One enormous interval must not flatten the rest.
    ends = [min(0, *(low for _, low, _ in figures)), max(0, *(high for _, _, high in figures))]
    shown = [1.05 * max(ends[0], -reach) - 0.02 * reach, 1.05 * min(ends[1], reach) + 0.02 * reach]
    return Chart(
        title=title,
        note=f"Lines are 95% intervals{picked}. A filled dot is an effect that stays clear when all the topics are "
        "looked at. Click a dot for its topic’s own chart.",
        traces=[trace | clickable(hovers, links)],
        layout=dots.listing(labels, axis("Difference, in points", zeroline=True, zerolinecolor=NEUTRAL, range=shown)),
        headings=["Topic", "At", "Difference in points", "Interval from", "Interval to", "Verdict"],
        rows=[
            Row([str(each.topic), each.at, *own, each.verdict], link)
            for each, own, link in zip(findings, figures, links, strict=True)
        ],
        percentages=False,
        height=90 + (28 if covariate.two_ended else 40) * max(len(findings), 4),
    )


def of_topic(site: Site, covariate: Covariate, topic: Name, points: list[Point]) -> Chart:
    """A band along a number or time, and a list of dots otherwise."""
    points = points if covariate.places else sorted(points, key=lambda point: -point.share)
    links = [site.link("documents", topic=topic.number, **point.filter) for point in points]
    rows = [
        Row([point.name, point.share, point.low, point.high, *([point.texts] if covariate.texts else [])], link)
        for point, link in zip(points, links, strict=True)
    ]
    note = "The band is a 95% interval at each point." if covariate.places else "Lines are 95% intervals."
    if not covariate.places and len(points) > 2 * EXTREMES:
        note += f" These are the {EXTREMES} highest and lowest of {len(points)}; the table has them all."
        points, links = points[:EXTREMES] + points[-EXTREMES:], links[:EXTREMES] + links[-EXTREMES:]
    hovers = [
        f"<b>{plain(each.name)}</b><br>{plain(f'{percent(each.share)} ({percent(each.low)} to {percent(each.high)})')}"
        for each in points
    ]
    estimates = [(point.share, point.low, point.high) for point in points]
    measured = dots.shares("Expected share", estimates)
    if covariate.places:
        traces, height = _band(points, topic.colour, hovers, links), 320
        across = axis("Year" if covariate.kind == Kind.TIME else covariate.name, showgrid=False)
        layout = {"xaxis": across, "yaxis": measured, "hovermode": "x"}
    else:
        traces = [dots.down(estimates, topic.colour) | clickable(hovers, links)]
        layout = dots.listing([plain(point.name, 24) for point in points], measured)
        height = dots.height(len(points))
    headings = [covariate.name, "Expected share", "Interval from", "Interval to", *["Texts"] * bool(covariate.texts)]
    return Chart(
        f"Expected share of “{topic.label}”, by {covariate.name}", note, traces, layout, headings, rows, height=height
    )


def _band(points: list[Point], colour: str, hovers: list[str], links: list[str]) -> list[Trace]:
    places = [point.place for point in points]
    outline = {"x": places + places[::-1], "y": [each.high for each in points] + [each.low for each in points[::-1]]}
    line = {"x": places, "y": [point.share for point in points], "line": {"color": colour, "width": 2.2}}
    return [band(outline, colour), {"type": "scatter", "mode": "lines", **line, **clickable(hovers, links)}]

"""Single documents along periods: the nearest to one, and the most influential."""

import numpy as np

from browser.addresses import Query
from browser.charts import lines
from browser.charts.chart import Chart, Row, axis, clickable, plain
from browser.charts.lines import Line, Mark
from browser.colours import NEUTRAL
from browser.pages.parts import entries
from browser.pages.parts.axes import Axis
from browser.site import Name, Site
from modeling.periods import YEARS


def nearness(site: Site, query: Query, along: Axis, distances: dict[int, float], own: int, chosen: int) -> Chart:
    marks = [
        Mark(
            at,
            distance,
            f"<b>{plain(along.names[at])}</b><br>nearest at {distance:.2f}",
            site.link(*query.segments, **query.but(period=along.keys[at])) + "#look",
        )
        for at, distance in distances.items()
    ]
    places = along.places.tolist()
    across = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "layer": "below", "line": {"width": 0}}
    shaded = across | {"x0": places[chosen] - 0.5, "x1": places[chosen] + 0.5, "fillcolor": NEUTRAL, "opacity": 0.2}
    home = {"x": places[own], "yref": "paper", "y": 1, "yanchor": "top", "text": "▾ its own", "showarrow": False}
    home |= (
        {"text": "its own ▾", "xanchor": "right", "xshift": 6}
        if own > len(places) / 2
        else {"xanchor": "left", "xshift": -6}
    )
    return Chart(
        title=f"How near each {along.unit} comes",
        note=f"The distance to each {along.unit}’s nearest {site.noun}: the higher the line, the more alike. "
        f"Click a {along.unit} to read it.",
        traces=lines.traces(along, [Line("Nearest", lines.COLOURS[0], marks)]),
        layout=lines.layout(site, along, axis("Distance", range=[1.05, -0.15], tickvals=[0, 0.25, 0.5, 0.75, 1]))
        | {"shapes": [shaded], "annotations": [home] if own >= 0 else []},
        headings=["Period", "Distance to the nearest"],
        rows=[Row([along.names[mark.position], mark.value], mark.link) for mark in marks],
        percentages=False,
        height=270,
    )


def influence(
    site: Site, along: Axis, topic: Name | None, rows: np.ndarray, scores: np.ndarray, ranks: dict[int, int]
) -> Chart:
    """A dot for each of these rising rows. Those with `ranks` are the ones listed beneath, and bear their numbers."""
    assert site.result.influence
    periods, titles = along.timeline.of_document[rows], entries.titles(site, rows)
    leading = (site.result.influence.scores[rows] - 1e9 * ~site.listed).argmax(1).tolist()
    topics = [topic or site.topics[each] for each in leading]
    links = [
        site.link("documents", row + 1, topic=each.number) for row, each in zip(rows.tolist(), topics, strict=True)
    ]
    columns = list(
        zip(titles, [along.names[at] for at in periods], map(str, topics), scores.tolist(), links, strict=True)
    )
    coloured = {each for row, each in zip(rows.tolist(), topics, strict=True) if topic or row in ranks}
    dots = {
        "type": "scatter",
        "mode": "markers+text",
        "x": (along.places[periods] + _within(site, along, rows)).round(3).tolist(),
        "y": scores.tolist(),
        "text": [str(ranks.get(row, "")) for row in rows.tolist()],
        "textposition": [("middle right", "middle left")[ranks.get(row, 0) % 2] for row in rows.tolist()],
        "marker": {
            "color": [each.colour if each in coloured else NEUTRAL for each in topics],
            "size": [13 if row in ranks else 7 for row in rows.tolist()],
            "opacity": 0.85,
        },
        **clickable(
            [f"<b>{plain(title, 60)}</b><br>{plain(when)}<br>{plain(on, 60)}" for title, when, on, *_ in columns], links
        ),
        "cliponaxis": False,
    }
    return Chart(
        title=f"The {site.noun}s that foretold “{topic.label}”" if topic else f"The {site.noun}s that foretold most",
        note=f"Each {along.unit}’s highest scores"
        + ("" if topic else ", coloured by the topic that they foretold")
        + ". Numbered dots are listed below. Click one to read it.",
        traces=[dots, lines.sizes(along)],
        layout=lines.layout(site, along, axis("Influence score", range=[0, 1.12 * float(scores.max())]), strip=0.1)
        | {"hovermode": "closest"},
        headings=[site.noun.title(), "Period", "Topic", "Score"],
        rows=[Row(cells, link) for *cells, link in sorted(columns, key=lambda each: -each[3])],
        percentages=False,
        height=420,
        legend=[] if topic else sorted(coloured, key=lambda each: each.number),
    )


def _within(site: Site, along: Axis, rows: np.ndarray) -> np.ndarray:
    """How far each dot stands from the middle of its period: by its year in a long one, and scattered otherwise."""
    years, scatter = YEARS.get(along.unit, 1), 0.2 + 0.6 * (rows * 0.618 % 1)
    return (site.result.corpus.dates[rows] // 10_000 % years + scatter) / years - 0.5

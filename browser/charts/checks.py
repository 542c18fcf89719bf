from typing import TYPE_CHECKING

from browser.charts import dots
from browser.charts.chart import Chart, Row, axis, clickable, faint, plain
from browser.colours import NEUTRAL, colour
from browser.formats import percent
from browser.site import Name, Site
from modeling.analysis.specificity import REPLICATIONS
from modeling.result import Trace

if TYPE_CHECKING:
    from browser.pages.compare_fits import Flow
    from browser.pages.topic_checks import Dependence

MOST_DRAWN = 60  # Topics of the first fit.


def trace(record: Trace) -> Chart:
    line = {"type": "scatter", "mode": "lines", "x": record.steps, "y": record.values, "line": {"color": colour(1)}}
    return Chart(
        title="How the fit progressed",
        note="It should rise and level off. It is measured on the fit’s own text, so it is no test of prediction.",
        traces=[{**line, "hovertemplate": "Iteration %{x}: %{y:.3f}<extra></extra>"}],
        layout={"xaxis": axis("Iteration", showgrid=False), "yaxis": axis(record.measure)},
        headings=["Iteration", record.measure],
        rows=[Row([step, value], "") for step, value in zip(record.steps, record.values, strict=True)],
        percentages=False,
        height=240,
    )


def specificity(site: Site, topic: Name, dependence: "Dependence") -> Chart:
    words, by = dependence.words, dependence.by
    places, links = list(range(len(words))), [site.link("words", each.word) for each in words]
    chance = {
        "type": "bar",
        "name": "Shuffled",
        "orientation": "h",
        "y": places,
        "base": [each.shuffled_low for each in words],
        "x": [each.shuffled_high - each.shuffled_low for each in words],
        "width": 0.4,
        "marker": {"color": NEUTRAL, "opacity": 0.5},
        "hoverinfo": "skip",
    }
    observed = dots.down([(each.specificity, None, None) for each in words], topic.colour) | {"name": "Observed"}
    hovers = [f"<b>{plain(each.word)}</b>: {each.specificity:.2f}" for each in words]
    return Chart(
        title=f"How specific each top word is, by {by}",
        note=f"A grey bar is the range over {REPLICATIONS} shuffles of the topic’s words. A dot well to the right of "
        "its bar is a word that belongs to only part of the topic.",
        traces=[chance, observed | clickable(hovers, links)],
        layout=dots.listing([plain(each.word, 24) for each in words], axis("Specificity, in nats", rangemode="tozero")),
        headings=["Word", "Specificity", "Shuffled, lowest", "Shuffled, highest"],
        rows=[Row(list(vars(each).values()), link) for each, link in zip(words, links, strict=True)],
        percentages=False,
        height=80 + 22 * len(words),
    )


def flows(here: Site, there: Site, every: list["Flow"]) -> Chart:
    drawn = [flow for flow in every if flow.topic.number <= MOST_DRAWN]
    left, right = (list(dict.fromkeys(getattr(flow, side) for flow in drawn)) for side in ("topic", "other"))
    nodes = {
        "label": [plain(name, 32) for name in left + right],
        "color": [name.colour for name in left + right],
        "customdata": [site.link("topics", n.number) for site, side in ((here, left), (there, right)) for n in side],
        "hovertemplate": "%{label}<extra></extra>",
        "line": {"width": 0},
        "pad": 12,
        "thickness": 12,
    }
    bands = {
        "source": [left.index(flow.topic) for flow in drawn],
        "target": [len(left) + right.index(flow.other) for flow in drawn],
        "value": [flow.share for flow in drawn],
        "color": [faint(flow.topic.colour) for flow in drawn],
        "label": [
            f"{plain(percent(flow.of_topic))} of {plain(flow.topic)}<br>to {plain(flow.other)}" for flow in drawn
        ],
        "hovertemplate": "%{label}<extra></extra>",
    }
    first = f" Only the first {MOST_DRAWN} topics are drawn." if len(drawn) < len(every) else ""
    return Chart(
        title="Where each topic’s words go",
        note=f"“{here.fit.title}” is on the left, and “{there.fit.title}” on the right. A band is the words that both "
        f"its topics claim: a fan is a split, and a funnel a merge. Thin bands are left out.{first}",
        traces=[{"type": "sankey", "arrangement": "fixed", "node": nodes, "link": bands}],
        layout={},
        headings=[here.fit.title, there.fit.title, "Of all words", "Of the first", "Of the second"],
        rows=[
            Row([str(f.topic), str(f.other), f.share, f.of_topic, f.of_other], here.link("topics", f.topic.number))
            for f in every
        ],
        height=120 + 28 * max(len(left), len(right)),
    )

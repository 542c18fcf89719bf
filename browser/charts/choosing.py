"""How many topics: the numbers that an editor tried, or those that a fit passed through."""

from browser.charts.chart import Chart, Row, axis
from browser.colours import NEUTRAL, colour
from modeling.analysis.choosing import Recommendation
from modeling.analysis.held_out import Trial
from modeling.parts.growth import Growth

MEASURES = {
    "predictive": ("Prediction of unseen text", "Log probability per word", "The dashed line is with no topics."),
    "npmi": ("Coherence", "Mean NPMI", "How often a topic’s top words share a document."),
    "exclusivity": ("Exclusivity", "Mean exclusivity", "How far a topic’s top words are its own."),
}


def trials(tried: list[Trial], best: Recommendation) -> list[Chart]:
    return [_chart(tried, best, measure) for measure in MEASURES]


def growth(part: Growth) -> Chart:
    line = {"type": "scatter", "mode": "lines+markers", "x": part.steps, "y": part.topics, "line": {"color": colour(1)}}
    search = {"type": "rect", "x0": 0, "x1": part.searched, "y0": 0, "y1": 1, "yref": "paper", "layer": "below"}
    return Chart(
        title="The number of topics as the fit ran",
        note="In the shaded part, topics were split, and merged again where that did not pay. "
        "After it, they could only appear and vanish a word at a time.",
        traces=[{**line, "hovertemplate": "Sweep %{x}: %{y} topics<extra></extra>"}],
        layout={
            "xaxis": axis("Sweeps through the corpus", showgrid=False, rangemode="tozero"),
            "yaxis": axis("Topics", rangemode="tozero"),
            "shapes": [{**search, "fillcolor": NEUTRAL, "opacity": 0.15, "line": {"width": 0}}],
        },
        headings=["Sweep", "Topics"],
        rows=[Row([step, topics], "") for step, topics in zip(part.steps, part.topics, strict=True)],
        percentages=False,
    )


def _chart(tried: list[Trial], best: Recommendation, measure: str) -> Chart:
    title, unit, note = MEASURES[measure]
    numbers, values = [each.topics for each in tried], [getattr(each, measure) for each in tried]
    points = {
        "type": "scatter",
        "mode": "lines+markers",
        "x": numbers,
        "y": values,
        "line": {"color": colour(1)},
        "marker": {"size": [15 if number == best.topics else 7 for number in numbers], "opacity": 1},
        "hovertemplate": "%{x} topics: %{y:.3f}<extra></extra>",
        "cliponaxis": False,
    }
    baseline = {
        "type": "scatter",
        "mode": "lines",
        "x": numbers,
        "y": [each.baseline for each in tried],
        "line": {"color": NEUTRAL, "dash": "dash"},
        "hovertemplate": "No topics: %{y:.3f}<extra></extra>",
    }
    return Chart(
        title=title,
        note=f"Higher is better. {note}",
        traces=[points, baseline] if measure == "predictive" else [points],
        layout={"xaxis": axis("Number of topics", type="log", tickvals=numbers, showgrid=False), "yaxis": axis(unit)},
        headings=["Topics", unit],
        rows=[Row([number, round(value, 4)], "") for number, value in zip(numbers, values, strict=True)],
        percentages=False,
        height=260,
    )

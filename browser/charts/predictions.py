import numpy as np

from browser.charts.chart import Chart, Row, axis, clickable, faint, plain
from browser.colours import NEUTRAL, colour
from browser.pages.parts import entries
from browser.site import Site
from modeling.parts.response import Response

MOST_DOTS = 600


def held_out(site: Site, response: Response) -> Chart:
    """Predicted against true numbers, for the documents that were kept back."""
    drawn = np.unique(np.linspace(0, len(response.tested) - 1, MOST_DOTS).astype(int))
    rows, predicted = response.tested[drawn], response.tested_predicted[drawn].tolist()
    titles = entries.titles(site, rows)
    links, known = [site.link("documents", row + 1) for row in rows.tolist()], response.known[rows].tolist()
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": known,
        "y": [float(f"{each:.6g}") for each in predicted],
        "marker": {"color": faint(colour(1)), "size": 8, "line": {"color": colour(1), "width": 0.7}},
        **clickable([plain(title, 70) for title in titles], links),
    }
    ends = [min(*known, *predicted), max(*known, *predicted)]
    line = {"type": "scatter", "mode": "lines", "x": ends, "y": ends, "hoverinfo": "skip"}
    some = f" Of the {len(response.tested):,}, {len(rows):,} are drawn." if len(rows) < len(response.tested) else ""
    return Chart(
        title=f"Predicted and true {response.column}",
        note=f"Each dot is a {site.noun} that was kept back; click one to read it. "
        f"Perfect predictions would lie on the line.{some}",
        traces=[{**line, "line": {"color": NEUTRAL, "width": 1, "dash": "dot"}}, dots],
        layout={"xaxis": axis(f"True {response.column}"), "yaxis": axis("Predicted"), "hovermode": "closest"},
        headings=[site.noun.title(), "True", "Predicted"],
        rows=[Row(list(cells), link) for *cells, link in zip(titles, known, predicted, links, strict=True)],
        percentages=False,
        height=400,
    )

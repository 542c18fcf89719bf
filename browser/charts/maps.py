import numpy as np

from browser.charts.chart import Chart, Row, axis, clickable, plain
from browser.colours import NEUTRAL
from browser.pages.parts import entries
from browser.site import Site

LABELS = 40
LABEL_ROOM = (0.035, 0.045)  # How near two topics' numbers may stand, across and down.


def documents(site: Site) -> Chart:
    rows, places = site.index.mapped_rows, site.index.mapped_places.astype(float).round(3)
    leaders = site.result.doc_topic[rows].argmax(1)
    names = [site.topics[topic] for topic in leaders]
    titles = entries.titles(site, rows)
    links = [site.link("documents", number) for number in (rows + 1).tolist()]
    topics = ["Other topics" if name.hidden else str(name) for name in names]
    points = {
        "type": "scatter",
        "mode": "markers",
        "x": places[:, 0].tolist(),
        "y": places[:, 1].tolist(),
        "marker": {"color": [NEUTRAL if name.hidden else name.colour for name in names], "size": 7, "opacity": 0.85},
        **clickable(
            [f"<b>{plain(title, 70)}</b><br>{plain(topic)}" for title, topic in zip(titles, topics, strict=True)], links
        ),
    }
    labels = _labels(site, leaders, places)
    modelled = site.modelled_count
    sample = f"A random {len(rows):,} of the {modelled:,} are drawn. " if len(rows) < modelled else ""
    bare = axis("", visible=False, fixedrange=False)
    return Chart(
        title=f"{site.noun.title()}s with similar topics lie together",
        note=f"Each dot is a {site.noun}, in the colour of its largest topic; click one to read it, or drag to zoom. "
        f"{sample}The axes of this map (t-SNE) have no meaning, and long distances on it have little.",
        traces=[points],
        layout={"xaxis": bare, "yaxis": bare, "hovermode": "closest", "annotations": list(labels.values())},
        headings=[site.noun.title(), "Largest topic", "Across", "Up"],
        rows=[
            Row([title, topic, *place], link)
            for title, topic, place, link in zip(titles, topics, places.tolist(), links, strict=True)
        ],
        percentages=False,
        height=680,
        legend=[site.topics[topic] for topic in sorted(labels)],
    )


def _labels(site: Site, leaders: np.ndarray, places: np.ndarray) -> dict[int, dict[str, object]]:
    """Each large topic's number, where its documents are thickest, unless it would cover another."""
    labels: dict[int, dict[str, object]] = {}
    taken = np.empty((0, 2))
    for topic in np.unique(leaders).tolist():
        own = places[leaders == topic]
        middle = own[np.exp(-np.abs(own[:, None] - own[:100]).sum(2) / 0.04).sum(1).argmax()]
        if len(labels) < LABELS and site.listed[topic] and not (np.abs(taken - middle) < LABEL_ROOM).all(1).any():
            taken = np.vstack([taken, middle])
            ring = {"bordercolor": site.topics[topic].colour, "borderwidth": 2, "borderpad": 2, "showarrow": False}
            labels[topic] = {"x": float(middle[0]), "y": float(middle[1]), "text": f"<b>{topic + 1}</b>", **ring}
    return labels

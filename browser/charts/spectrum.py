"""Voters and topics along one line."""

import numpy as np

from browser.charts.chart import Chart, Row, Trace, axis, clickable, plain
from browser.colours import NEUTRAL
from browser.pages.parts import voters
from browser.site import Site

MOST_VOTERS, MOST_TOPICS = 1500, 30
NEAR = 0.02  # Of the line's length.
GOLDEN = 0.618034  # Its multiples spread most evenly.
VOTERS_HEIGHT, TOPIC_HEIGHT, FRAME_HEIGHT = 230, 21, 90
# For the largest parties; the others are grey. Of the two largest, the one further left gets the first.
MARKS = (("#3f7fc1", "circle"), ("#d9682f", "square"), ("#3a9b76", "diamond"), ("#a566b8", "triangle-up"))


def spectrum(site: Site) -> Chart:
    (part, _), line = voters.voting(site), voters.line(site.result)
    order = part.positions.argsort(kind="stable")
    drawn = [voters.voter(site, each) for each in order[:: -(-len(order) // MOST_VOTERS)].tolist()]
    places, support = voters.topic_places(site.result)
    topics = sorted(np.flatnonzero(site.listed)[:MOST_TOPICS].tolist(), key=places.__getitem__)
    names = [site.topics[topic] for topic in topics]
    links = [site.link("topics", name.number, "voters") for name in names]
    turn = 0.4 * line.low + 0.6 * line.high  # Beyond this, a label goes on the left.
    topic_marks = {
        "type": "scatter",
        "mode": "markers+text",
        "yaxis": "y2",
        "x": places[topics].round(3).tolist(),
        "y": list(range(len(topics))),
        "text": [f" {plain(name, 27)} " for name in names],
        "textposition": ["middle right" if places[k] < turn else "middle left" for k in topics],
        "marker": {"color": [name.colour for name in names], "size": 11},
        **clickable(
            [f"<b>{plain(site.topics[k])}</b><br>{support[k]:.0%} expected to vote yes" for k in topics], links
        ),
        "showlegend": False,
        "cliponaxis": False,
    }
    below = TOPIC_HEIGHT * (len(topics) + 1)
    split = below / (below + VOTERS_HEIGHT)
    some = f" {len(drawn):,} of the {len(order):,} voters are drawn." if len(drawn) < len(order) else ""
    some += f" The {MOST_TOPICS} largest topics are drawn." if site.listed.sum() > MOST_TOPICS else ""
    return Chart(
        title="Voters and topics on one spectrum",
        note="Above, each mark is a voter, near those who vote alike. Below, each topic stands at the mean position of "
        f"those expected to vote yes on a text about it, so one that everybody backs is near 0.{some}",
        traces=[*_swarms(site, drawn, line), topic_marks],
        layout={
            "xaxis": axis("Position (0 is the average voter)", range=[line.low, line.high], anchor="y2"),
            "yaxis": axis("Voters", domain=[split + 0.02, 1], showticklabels=False, showgrid=False),
            "yaxis2": axis("Topics", domain=[0, split], range=[len(topics), -1], showticklabels=False, showgrid=False),
            "hovermode": "closest",
            "showlegend": any(voters.parties(site.result)),
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        },
        headings=["Topic or voter", "Party", "Position"],
        rows=[
            *(Row([str(site.topics[k]), "", float(places[k])], link) for k, link in zip(topics, links, strict=True)),
            *(Row([each.name, each.party, each.position], site.link("voters", each.number)) for each in drawn),
        ],
        percentages=False,
        height=below + VOTERS_HEIGHT + FRAME_HEIGHT,
    )


def _swarms(site: Site, drawn: list[voters.Voter], line: voters.Line) -> list[Trace]:
    """`drawn` is in order of position. Each is lifted to a part of its number of neighbours, so crowds form heaps."""
    places, near = np.array([each.position for each in drawn]), NEAR * (line.high - line.low)
    crowds = places.searchsorted(places + near) - places.searchsorted(places - near) - 1
    heights = (np.sqrt(crowds) * (np.arange(len(drawn)) * GOLDEN % 1)).round(2).tolist()
    members, positions = voters.parties(site.result), voters.voting(site)[0].positions
    largest = [party for party in members if party][: len(MARKS)]
    largest[:2] = sorted(largest[:2], key=lambda party: positions[members[party]].mean())
    traces = []
    for party, (colour, symbol) in [*zip(largest, MARKS, strict=False), (None, (NEUTRAL, "circle"))]:
        own = [at for at, each in enumerate(drawn) if (each.party if each.party in largest else None) == party]
        trace = {
            "type": "scatter",
            "mode": "markers",
            "name": plain(party or "Others", 30),
            "x": [round(drawn[at].position, 3) for at in own],
            "y": [heights[at] for at in own],
            "marker": {"color": colour, "symbol": symbol, "size": 7, "opacity": 0.85},
            **clickable(
                [f"<b>{plain(drawn[at].name)}</b> {plain(drawn[at].party)}" for at in own],
                [site.link("voters", drawn[at].number) for at in own],
            ),
        }
        traces += [trace] if own else []
    return traces

"""What every chart along periods is made of. A period with no documents is a gap."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from browser.charts.chart import Trace, axis, band, clickable, faint, plain
from browser.colours import NEUTRAL
from browser.pages.parts.axes import OWN, Axis
from browser.site import Name, Site
from modeling.periods import Period

TICK_STEPS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
MONTH_TICK_STEPS = (1, 3, 6, 12, 24, 60, 120)
# For lines that are not topics. They differ in lightness as well as hue, and hold on light and dark.
COLOURS = ("#2b7bba", "#d9692a", "#2a9d7c", "#b85c9e", "#a88a12", "#7d6fd6", "#d1495b", "#6f8794")
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "cross", "star", "x")


@dataclass(frozen=True, slots=True)
class Mark:
    position: int  # Among the periods.
    value: float
    hover: str
    link: str
    low: float | None = None
    high: float | None = None
    hollow: bool = False


@dataclass(frozen=True)
class Line:
    name: str
    colour: str
    marks: list[Mark]
    short: str = ""  # Its label on a narrow chart, if its name would be too long there.


def traces(along: Axis, lines: list[Line]) -> list[Trace]:
    bands = [_band(along, line) for line in lines if any(mark.low is not None for mark in line.marks)]
    return [*bands, *(_line(along, line, SYMBOLS[n % len(SYMBOLS)]) for n, line in enumerate(lines)), sizes(along)]


def ceiling(lines: list[Line]) -> float:
    """An interval from two or three sources can be enormous, and must not flatten the line."""
    marks = [mark for line in lines for mark in line.marks]
    highest = max((mark.value for mark in marks), default=0) or 0.01
    return 1.12 * min(max([highest, *(mark.high or 0 for mark in marks)]), 1.4 * highest)


def labels(along: Axis, lines: list[Line], height: float) -> list[dict[str, Any]]:
    """Each line's name, on the line itself: at its peak, unless other lines or their names are in the way."""
    first, width = along.places[0], max(np.ptp(along.places), 1)
    levels = np.zeros((len(lines), len(along.places)))
    for level, line in zip(levels, lines, strict=True):
        level[[mark.position for mark in line.marks]] = [mark.value / height for mark in line.marks]
    made, taken = [], np.empty((0, 3))  # Each name's left, right and height, as fractions of the chart.
    for n, line in enumerate(lines):
        if len(lines) < 2 or not line.marks:
            continue
        at = [mark.position for mark in line.marks]
        across, up, room = (along.places[at] - first) / width, levels[n, at], min(0.05 + 0.022 * len(line.name), 0.3)
        anchors = (across > 0.3).astype(int) + (across > 0.7)
        left = (across - room * anchors / 2)[:, None]
        crowded = ((left < taken[:, 1]) & (left + room > taken[:, 0]) & (abs(up[:, None] - taken[:, 2]) < 0.09)).any(1)
        covered = np.delete(levels, n, 0).max(0)[at] > up
        best = (up / max(up.max(), 1e-9) - 0.3 * covered - 9 * crowded).argmax()
        taken = np.vstack([taken, [left[best, 0], left[best, 0] + room, up[best]]])
        made.append(
            {
                "x": int(along.places[at[best]]),
                "y": line.marks[best].value,
                "text": plain(line.name, 42),
                "name": line.short,
                "xanchor": ("left", "center", "right")[anchors[best]],
                "yanchor": "bottom",
                "yshift": 27 if crowded[best] else 5,
                "showarrow": False,
                "bordercolor": line.colour,
                "borderpad": 2,
                "opacity": 0.92,
            }
        )
    return made


def band_of_bars(
    along: Axis, topic: Name | None, values: np.ndarray, hovers: list[str], links: list[str], tallest: float
) -> Trace:
    """One topic's part of a stack of bars; None is all the other topics."""
    name, numbered = plain(topic or "Other topics"), (values > 0.045 * tallest) & (len(values) <= 40)
    return {
        "type": "bar",
        "name": name,
        "x": along.places.tolist(),
        "y": values.round(5).tolist(),
        "marker": {"color": topic.colour if topic else faint(NEUTRAL), "line": {"width": 0.5}},
        "text": [str(topic.number) if topic and room else "" for room in numbered],
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        **clickable(
            [f"<b>{name}</b><br>{plain(f'{a}: {b}')}" for a, b in zip(along.names, hovers, strict=True)], links
        ),
    }


def sizes(along: Axis) -> Trace:
    """The number of documents in each period, as a strip beneath the chart."""
    bars = {"x": along.places.tolist(), "y": along.timeline.sizes.tolist()}
    look = {"marker": {"color": NEUTRAL, "opacity": 0.5}, "hoverinfo": "skip", "showlegend": False}
    return {"type": "bar", "yaxis": "y2", **bars, **look}


def layout(site: Site, along: Axis, vertical: dict[str, Any], strip: float = 0.13) -> dict[str, Any]:
    first, last, most = int(along.places[0]), int(along.places[-1]), int(along.timeline.sizes.max())
    steps = MONTH_TICK_STEPS if along.unit == "month" else TICK_STEPS
    step = next((step for step in steps if (last - first) / step <= 6), (last - first) // 5)
    if along.unit == OWN:
        ticks, texts = along.places[::step].tolist(), [plain(name) for name in along.names[::step]]
    else:
        ticks = [tick for tick in range(first - first % step, last + 1, step) if tick >= first]
        texts = [Period(along.unit, tick).key for tick in ticks]
    title = f"{along.unit.title()} (grey bars: number of {site.noun}s)"
    ends = [first - 0.6, last + 0.6]
    return {
        "hovermode": "x",
        "bargap": 0.12,
        "xaxis": axis(title, range=ends, showgrid=False, anchor="y2", tickvals=ticks, ticktext=texts),
        "yaxis": vertical | {"domain": [strip + 0.07, 1]},
        "yaxis2": axis("", domain=[0, strip], showgrid=False, tickvals=[most], ticktext=[f"{most:,}"]),
    }


def _runs(along: Axis, marks: list[Mark]) -> list[list[Mark]]:
    """The stretches of neighbouring periods."""
    places = along.places.tolist()
    runs = groupby(enumerate(marks), lambda pair: places[pair[1].position] - pair[0])
    return [[mark for _, mark in run] for _, run in runs]


def _line(along: Axis, line: Line, symbol: str) -> Trace:
    marks = [mark for run in _runs(along, line.marks) for mark in (None, *run)][1:]
    symbols = [f"{symbol}-open" if mark and mark.hollow else symbol for mark in marks]
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "name": plain(line.name),
        "x": [mark and int(along.places[mark.position]) for mark in marks],
        "y": [mark and mark.value for mark in marks],
        **clickable([m.hover if m else None for m in marks], [m.link if m else None for m in marks]),
        "line": {"color": line.colour, "width": 2.2 if len(along.keys) < 100 else 1.6},
        "marker": {"size": 6 if len(along.keys) < 50 else 4 if len(along.keys) < 100 else 3, "symbol": symbols},
        "cliponaxis": False,
    }


def _band(along: Axis, line: Line) -> Trace:
    x: list[float | None] = []
    y: list[float | None] = []
    for run in _runs(along, [mark for mark in line.marks if mark.low is not None]):
        across = [float(along.places[mark.position]) for mark in run]
        if len(run) == 1:  # A period between two gaps needs some width to be seen.
            run, across = run * 2, [across[0] - 0.2, across[0] + 0.2]
        x += [*across, *across[::-1], None]
        y += [*(mark.high for mark in run), *(mark.low for mark in run[::-1]), None]
    return band({"x": x, "y": y}, line.colour)

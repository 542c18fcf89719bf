"""Estimates as dots with their intervals, most often down a list of names."""

from collections.abc import Sequence
from typing import Any

from browser.charts.chart import Trace, axis, share_axis

Estimate = tuple[float, float | None, float | None]  # With the ends of its interval, if it has one.


def down(estimates: Sequence[Estimate], colour: str, **marker: Any) -> Trace:
    """One on each line of a `listing`."""
    places = {"x": [value for value, _, _ in estimates], "y": list(range(len(estimates)))}
    return {**_dots(colour, marker), **places, "mode": "markers", "error_x": _intervals(estimates, colour)}


def along(places: Sequence[float | None], estimates: Sequence[Estimate], colour: str, **marker: Any) -> Trace:
    """Joined by a line, at their places along a number."""
    line = {"x": places, "y": [value for value, _, _ in estimates], "line": {"color": colour, "width": 1}}
    return {**_dots(colour, marker), **line, "mode": "lines+markers", "error_y": _intervals(estimates, colour)}


def listing(names: list[str], measured: dict[str, Any]) -> dict[str, Any]:
    """The layout with these names down its side."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": names, "ticklabelstandoff": 8}
    return {"xaxis": measured, "yaxis": axis("", range=[len(names) - 0.5, -0.5], **ticks), "hovermode": "y"}


def height(lines: int) -> int:
    return 80 + max(24 * lines, min(44 * lines, 240))


def shares(title: str, estimates: Sequence[Estimate]) -> dict[str, Any]:
    """Their axis. One enormous interval must not flatten the rest."""
    highest = max((value for value, _, _ in estimates), default=0)
    reach = max((high or value for value, _, high in estimates), default=0)
    return share_axis(title, range=[0, 1.05 * (min(reach, 2 * highest) or 0.01)])


def _dots(colour: str, marker: dict[str, Any]) -> Trace:
    return {"type": "scatter", "marker": {"color": colour, "size": 10, **marker}, "cliponaxis": False}


def _intervals(estimates: Sequence[Estimate], colour: str) -> dict[str, Any]:
    above = [0 if high is None else high - value for value, _, high in estimates]
    below = [0 if low is None else value - low for value, low, _ in estimates]
    return {"type": "data", "array": above, "arrayminus": below, "width": 0, "thickness": 2, "color": colour}

"""A chart is a plotly figure, as plain data, with the numbers behind it. static/js/charts.js draws it."""

import html
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from browser.site import Name
from browser.spreadsheets import rows_as_csv

Trace = dict[str, Any]


@dataclass(frozen=True)
class Row:
    cells: list[Any]
    link: str  # Where its first cell, like its mark, leads.


@dataclass(frozen=True)
class Chart:
    title: str
    note: str
    traces: list[Trace]
    layout: dict[str, Any]
    headings: list[str]
    rows: list[Row]
    percentages: bool = True  # Whether the fractions in its rows are shares.
    height: int = 340
    legend: list[Name] = field(default_factory=list)

    @property
    def data(self) -> dict[str, Any]:
        csv = "".join(rows_as_csv([self.headings, *(map(_rounded, row.cells) for row in self.rows)]))
        return {
            "title": self.title,
            "safeTitle": plain(self.title),
            "traces": self.traces,
            "layout": self.layout,
            "csv": csv,
        }


def plain(text: object, most: int = 120) -> str:
    """Users' text for a chart, which would otherwise read tags in it."""
    text = str(text)
    return html.escape(text if len(text) <= most else text[: most - 1] + "…", quote=False)


def axis(title: str, **settings: Any) -> dict[str, Any]:
    usual = {"fixedrange": True, "automargin": True, "zeroline": False, "exponentformat": "none"}  # Never "800µ".
    return {"title": {"text": plain(title)}, **usual, **settings}


def share_axis(title: str, **settings: Any) -> dict[str, Any]:
    return axis(title, tickformat="~%", rangemode="tozero", **settings)


def clickable(hovers: Sequence[str | None], links: Sequence[str | None]) -> Trace:
    """What each mark of a trace says when it is pointed at, and the address that a click on it opens."""
    return {"hovertext": hovers, "hoverinfo": "text", "customdata": links}


def band(outline: dict[str, Any], colour: str) -> Trace:
    """The shading of an interval, from the x and y of its outline."""
    shading = {"fill": "toself", "fillcolor": faint(colour), "hoverinfo": "skip", "showlegend": False}
    return {"type": "scatter", "mode": "none", **outline, **shading}


def faint(colour: str) -> str:
    return "rgba({}, {}, {}, 0.18)".format(*bytes.fromhex(colour[1:]))


def _rounded(cell: Any) -> Any:
    return float(f"{cell:.6g}") if isinstance(cell, float) else cell

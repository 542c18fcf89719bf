from typing import TYPE_CHECKING

from browser.charts import dots
from browser.charts.chart import Chart, Row, axis, clickable, plain
from browser.formats import counted, percent
from browser.site import Name, Site

if TYPE_CHECKING:
    from browser.pages.topic_by_group import GroupShare


def shares(site: Site, topic: Name, column: str, groups: list["GroupShare"], *, along_number: bool) -> Chart:
    """A dot and its interval for each group: along an axis for a number, and down a list otherwise."""
    links = [site.link("documents", topic=topic.number, **each.group.filter) for each in groups]
    hovers = [
        f"<b>{plain(each.name)}</b><br>{plain(percent(each.share))} of {counted(each.documents, site.noun)}"
        for each in groups
    ]
    estimates = [(each.share, each.low, each.high) for each in groups]
    symbols = ["circle-open" if each.low is None else "circle" for each in groups]
    measured = dots.shares("Mean share", estimates)
    if along_number:
        trace = dots.along([each.group.position for each in groups], estimates, topic.colour, symbol=symbols)
        layout = {"xaxis": axis(column, showgrid=False), "yaxis": measured}
    else:
        trace = dots.down(estimates, topic.colour, symbol=symbols)
        layout = dots.listing([plain(each.name, 24) for each in groups], measured)
    together = " Passages of one text are not counted as separate evidence." if site.noun == "passage" else ""
    return Chart(
        title=f"Share of “{topic.label}”, by {column}",
        note=f"Lines are 95% intervals; a hollow dot is a single text, and so has none.{together} "
        f"Click a dot to read its {site.noun}s.",
        traces=[trace | clickable(hovers, links)],
        layout=layout,
        headings=[column, "Mean share", "Interval from", "Interval to", f"{site.noun.title()}s", "Texts"],
        rows=[
            Row([g.name, g.share, g.low, g.high, g.documents, g.sources], link)
            for g, link in zip(groups, links, strict=True)
        ],
        height=360 if along_number else dots.height(len(groups)),
    )

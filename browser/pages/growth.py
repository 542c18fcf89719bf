"""How many topics a fit found for itself, and how it came to that number."""

from dataclasses import dataclass, field

from browser.addresses import Query
from browser.charts import choosing as charts
from browser.charts.chart import Chart
from browser.navigation import OWN, TABS, Tab
from browser.pages import page, required
from browser.site import Site
from modeling.parts.growth import Growth


@dataclass(frozen=True)
class GrowthPage:
    topic_count: int
    growth: Growth
    lately: list[int]  # The fewest and the most topics in the later half of the sampling.
    chart: Chart = field(repr=False)


TABS.append(lambda site: Tab(OWN, "How many", ("growth",)) if site.result.growth else None)


@page("growth/", "fit/growth.html")
def growth(site: Site, query: Query) -> GrowthPage:
    part = required(site.result.growth)
    half = (part.searched + part.steps[-1]) / 2
    late = [topics for step, topics in zip(part.steps, part.topics, strict=True) if step >= half]
    return GrowthPage(site.fit.topic_count, part, [min(late), max(late)], charts.growth(part))

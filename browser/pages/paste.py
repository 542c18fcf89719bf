"""The topics and nearest documents of any text. Nothing is stored."""

from dataclasses import dataclass, field
from typing import Any

from django.conf import settings
from markupsafe import Markup

from browser import panels
from browser.addresses import BadAddressError, Query
from browser.navigation import TABS, Tab
from browser.pages import page
from browser.pages.parts import texts
from browser.pages.parts.entries import Neighbour, neighbours
from browser.pages.parts.shares import Share, leading
from browser.site import Site
from modeling.analysis import reading


@dataclass(frozen=True)
class Pasted:
    counted_words: int = 0
    topics: list[Share] = field(default_factory=list)
    similar: list[Neighbour] = field(default_factory=list)
    findings: dict[str, Any] = field(default_factory=dict)
    text: str = field(default="", repr=False)
    palette: texts.Palette | None = field(default=None, repr=False)
    body: Markup = field(default_factory=Markup, repr=False)


TABS.append(lambda site: None if site.offline else Tab(60, "Try a text", ("paste",)))


@page("paste/", "fit/paste.html", posted=True)
def paste(site: Site, query: Query) -> Pasted:
    text = query.text("text")
    if len(text) > settings.MAX_PASTED_CHARACTERS:
        raise BadAddressError(
            f"That text has {len(text):,} characters; the most is {settings.MAX_PASTED_CHARACTERS:,}."
        )
    if not site.result.corpus.locate(text):
        return Pasted(text=text)
    shares = site.result.transform([text])[0]
    along = reading.tag(site.result, text, shares).topics
    palette = texts.palette(site, query, shares, along)
    similar = neighbours(site, shares, site.result.modelled)
    body = texts.coloured(site, query, text, shares, palette.topics)
    findings = panels.OF_PASTED(site, text, shares)
    return Pasted(len(along), leading(site, shares, len(shares), least=0), similar, findings, text, palette, body)

"""Render every page that can be reached from the overview, with the live site's own builders and templates."""

import shutil
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.http import QueryDict
from django.template.loader import render_to_string

from browser.addresses import Query, escape
from browser.exports.site import listing
from browser.exports.site.links import LIST, Address, OfflineSite
from browser.jobs.processes import helpers
from browser.models import Fit
from browser.pages.routes import all_pages, page_at
from modeling import ModelingError, machine
from modeling.progress import Progress, silent

BATCH = 50
PAGES_FOR_A_HELPER = 400  # A helper takes as long to start as to write a hundred or two.
MOST_HELPERS = 8
Pages = dict[str, Address]  # By file.


def write(fit: Fit, folder: Path, progress: Progress = silent) -> None:
    if fit.document_count > settings.MAX_STATIC_DOCUMENTS:
        raise ModelingError(
            f"A static site has a page for each document. This fit has {fit.document_count:,}, "
            f"and the limit (TOPICARIUM_MAX_STATIC_DOCUMENTS) is {settings.MAX_STATIC_DOCUMENTS:,}."
        )
    shutil.copytree(settings.ASSETS / "static", folder / "static")
    (folder / "static" / "plotly").mkdir()
    shutil.copyfile(settings.PLOTLY / "plotly.min.js", folder / "static" / "plotly" / "plotly.min.js")
    site = _site(fit)
    site.link()
    for number in range(1, fit.document_count + 1):
        site.link("documents", number)
    for word in site.result.vocabulary:
        site.link("words", word)
    site.base = "../"
    listing.write(site, (folder / LIST).parent)
    _render(site, folder, LIST, "fit/offline_list.html", Query(QueryDict(), ("search",)), None)
    _crawl(site, folder, progress)


def _crawl(site: OfflineSite, folder: Path, progress: Progress) -> None:
    """In rounds: each writes the pages that the last one's links were the first to reach."""
    known, done = (waiting := site.take_reached()).copy(), 0
    count = min(machine.threads(), MOST_HELPERS, len(known) // PAGES_FOR_A_HELPER)
    with helpers(count) as spread:
        work = partial(_write_as_helper, site.fit, folder) if count > 1 else partial(_write_pages, site, folder)
        while batches := list(_batches(waiting)):
            waiting = {}
            for batch, reached in zip(batches, spread(work, batches), strict=True):
                waiting |= (new := {file: address for file, address in reached.items() if file not in known})
                known |= new
                progress((done := done + len(batch)) / len(known), f"Writing {len(known):,} pages")


def _batches(pages: Pages) -> Iterator[Pages]:
    listed = list(pages.items())
    return (dict(listed[start : start + BATCH]) for start in range(0, len(listed), BATCH))


def _site(fit: Fit) -> OfflineSite:
    all_pages()  # Pages add their tabs as they are imported.
    return OfflineSite(fit, "")


_helpers_site = cache(_site)


def _write_as_helper(fit: Fit, folder: Path, pages: Pages) -> Pages:
    return _write_pages(_helpers_site(fit), folder, pages)


def _write_pages(site: OfflineSite, folder: Path, pages: Pages) -> Pages:
    """Returns the pages that they lead to."""
    for file, address in pages.items():
        page, parts = page_at("".join(f"{escape(segment)}/" for segment in address.segments))
        site.base, query = "../" * file.count("/"), Query(QueryDict(urlencode(address.parameters)), address.segments)
        _render(site, folder, file, page.template, query, page.build(site, query, **parts))
    return site.take_reached()


def _render(site: OfflineSite, folder: Path, file: str, template: str, query: Query, page: Any) -> None:
    context = {"site": site, "query": query, "page": page, "static": lambda name: f"{site.base}static/{name}"}
    (folder / file).parent.mkdir(parents=True, exist_ok=True)
    (folder / file).write_text(render_to_string(template, context), encoding="utf-8")

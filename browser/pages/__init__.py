"""A fit's pages. Each builder returns a dataclass, which the HTML, the JSON twin and the static site all render."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from django.http import Http404

Part = TypeVar("Part")
Builder = TypeVar("Builder", bound=Callable[..., Any])


@dataclass(frozen=True)
class Page:
    route: str
    template: str  # Empty if it has only JSON.
    build: Callable[..., Any]  # (site, query, **parts of the route)
    framed: bool  # Whether other sites may show it in a frame.
    posted: bool  # Whether its parameters may come as a POST, to keep them out of logs and histories.


PAGES: list[Page] = []


def page(route: str, template: str, *, framed: bool = False, posted: bool = False) -> Callable[[Builder], Builder]:
    def register(build: Builder) -> Builder:
        PAGES.append(Page(route, template, build, framed, posted))
        return build

    return register


def required(part: Part | None) -> Part:
    """A page about something that this fit lacks, or that this visitor may not see, does not exist."""
    if part is None:
        raise Http404
    return part

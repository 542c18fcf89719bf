"""The tabs of a fit, and of each of its topics, documents and words. Pages add their own."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, ParamSpec

from browser.site import Site

Subject = ParamSpec("Subject")
OWN = 15  # The rank of the tab that a model family adds: always second, so that it is always found there.


@dataclass(frozen=True)
class Tab:
    rank: int  # Lower ranks stand further left.
    title: str
    segments: tuple[object, ...]


class Tabs(list[Callable[Subject, Tab | None]], Generic[Subject]):
    """Each function gives its tab, or None where this fit or visitor has no use for it."""

    def __call__(self, *subject: Subject.args, **named: Subject.kwargs) -> dict[str, tuple[object, ...]]:
        """The address of each tab on offer, by its title."""
        offered = filter(None, (each(*subject, **named) for each in self))
        return {tab.title: tab.segments for tab in sorted(offered, key=lambda tab: tab.rank)}


TABS: Tabs[[Site]] = Tabs()
TOPIC_TABS: Tabs[[Site, int]] = Tabs()
DOCUMENT_TABS: Tabs[[Site, int]] = Tabs()
WORD_TABS: Tabs[[Site, str]] = Tabs()

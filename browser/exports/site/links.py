"""Where each page lies in a static site, and which pages there are."""

import hashlib
import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from django.utils.text import slugify

from browser.addresses import query_string
from browser.pages.parts import groupings
from browser.site import Site
from modeling.periods import Period

# A link with only these parameters gets a file. Any other is left in the address, for the page's script.
FILED = ("view", "sort", "page", "with")
LIST = "search/index.html"  # Searches and filters documents in the reader's browser.
FEWEST_FOR_A_PAGE = 3  # A value with fewer documents links to their list.
ANY_PAGE = ("page", "999999")  # A script puts a real number in its place: see components/reading.html.
REMEMBERED_LINKS, REMEMBERED_TEXTS = 50_000, 20_000
PLAIN = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9]{1,40}")  # Those names are devices on Windows.


@dataclass(frozen=True)
class Address:
    segments: tuple[str, ...]
    parameters: tuple[tuple[str, str], ...]


@dataclass
class OfflineSite(Site):
    """Makes relative links to files, and notes each page that they reach. `base` leads back to the top folder."""

    _reached: dict[str, Address] = field(default_factory=dict, init=False)  # By file.

    def __post_init__(self) -> None:
        self.offline = True
        self._remembered = lru_cache(REMEMBERED_LINKS, typed=True)(self._path)
        self.locate = lru_cache(REMEMBERED_TEXTS)(self.locate)  # type: ignore[method-assign]  # Each is quoted often.

    def link(self, /, *segments: object, **parameters: Any) -> str:
        if parameters and any(isinstance(value, list) for value in parameters.values()):
            return self.base + self._path(*segments, **parameters)
        return self.base + self._remembered(*segments, **parameters)

    def take_reached(self) -> dict[str, Address]:
        """The pages that links have led to since this was last asked. Some may have been reached before too."""
        reached, self._reached = self._reached, {}
        return reached

    def _path(self, /, *segments: object, **parameters: Any) -> str:
        given = {name: value for name, value in parameters.items() if value not in (None, "", [])}
        match segments:
            case ("groups", str(name), str(value)) if self._rare(name, value):
                return _listing({f"is.{name}": value})
            case ("documents",) | ("search",):
                return _listing(given)
        parts = tuple(map(str, segments))
        filed = tuple((name, str(_single(given.pop(name)))) for name in FILED if name in given)
        name = "-".join(f"{name}-{slugify(value)}" for name, value in filed) or "index"
        file = "".join([f"{_folder(part)}/" for part in parts]) + f"{name}.html"
        if ANY_PAGE not in filed:
            self._reached[file] = Address(parts, filed)
        return file + query_string(given)

    def _rare(self, name: str, value: str) -> bool:
        column = self.columns[name]
        return bool(groupings.sizes(column)[column.find(value)] < FEWEST_FOR_A_PAGE)


def _listing(filters: dict[str, Any]) -> str:
    if "period" in filters:  # So that the script need know nothing of calendars.
        filters["dates"] = _codes(filters["period"])
    return LIST + query_string(filters)


@lru_cache(maxsize=1 << 12)
def _codes(period: str) -> tuple[int, ...]:
    return tuple(Period.parse(period).codes)


def _single(value: Any) -> Any:
    return value[-1] if isinstance(value, list) else value


@lru_cache(maxsize=1 << 16)
def _folder(segment: str) -> str:
    """A name that every file system and host takes, and that no other segment shares even if case is ignored."""
    if PLAIN.fullmatch(segment):
        return segment
    return f"{slugify(segment)[:40] or 'x'}-{hashlib.sha256(segment.encode()).hexdigest()[:10]}"

"""Reading and writing the addresses of a fit's pages. An address holds the whole view."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any
from urllib.parse import quote, urlencode

from django.http import QueryDict

# Servers decode %2F before routing, and browsers resolve "." and "..", so those take a second escape.
UNSAFE = re.compile(r"[~/\\\x00-\x1f]|^\.(?=\.?$)")


class BadAddressError(Exception):
    """A parameter that cannot be understood. The message says which, and why."""


@lru_cache(maxsize=1 << 14)
def escape(segment: object) -> str:
    if isinstance(segment, str):
        return quote(UNSAFE.sub(lambda found: f"~{ord(found[0]):02X}", segment), safe="")
    return str(segment)


def unescape(segment: str) -> str:
    return re.sub(r"~([0-7][0-9A-F])", lambda found: chr(int(found[1], 16)), segment)


def query_string(parameters: dict[str, Any]) -> str:
    """As `urlencode` with `doseq` writes it, but for empty values, and several times sooner: a chart has hundreds."""
    pairs = [
        _pair(name, str(each))
        for name, value in parameters.items()
        if value is not None and value != ""
        for each in ([value] if isinstance(value, str) or not hasattr(value, "__len__") else value)
    ]
    return f"?{'&'.join(pairs)}" if pairs else ""


@lru_cache(maxsize=1 << 12)
def _pair(name: str, value: str) -> str:
    return urlencode({name: value})


class Query:
    """A page's parameters, each checked as it is read."""

    def __init__(self, parameters: QueryDict, segments: tuple[str, ...] = ()) -> None:
        self.segments = segments
        self.given = {name: values for name, values in parameters.lists() if any(values) and name != "format"}

    def text(self, name: str) -> str:
        return self.given.get(name, [""])[-1].strip()

    def choice(self, name: str, choices: Iterable[str]) -> str:
        """One of the choices; the first by default."""
        choices = list(choices)
        if (chosen := self.text(name) or choices[0]) not in choices:
            raise BadAddressError(f"“{name}” must be one of: {', '.join(choices)}.")
        return chosen

    def whole(self, name: str, default: int, low: int = 1, high: int = 10**9) -> int:
        return whole(self.text(name), name, low, high) if self.text(name) else default

    def but(self, /, **changes: Any) -> dict[str, Any]:
        """These parameters with some changed, back on the first page unless that is one of them."""
        return {**self.given, "page": None, **changes}


def whole(text: str, name: str, low: int, high: int) -> int:
    if not re.fullmatch(r"[0-9]{1,10}", text) or not low <= int(text) <= high:
        raise BadAddressError(f"“{name}” must be a whole number from {low:,} to {high:,}.")
    return int(text)


def number(text: str, name: str, low: float = -math.inf, high: float = math.inf) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not (math.isfinite(value) and low <= value <= high):
        raise BadAddressError(f"“{name}” must be a number{f' from {low} to {high}' if math.isfinite(low) else ''}.")
    return value

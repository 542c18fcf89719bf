"""Narrowing a fit's documents by the parameters of an address. Different parameters must all hold.

q=words            topic=3&share=20 (repeatable)     period=1790s, from=1800, to=1850-06
is.COLUMN=value (repeatable: any of them)            has.COLUMN=text, min.COLUMN=1, max.COLUMN=5
word=WORD          unmodelled=1                    slice=3, slice=3-5 (a fit's own periods)
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

import numpy as np

from browser import addresses, search
from browser.addresses import BadAddressError, Query
from browser.pages.parts.groupings import containing, entry_rows
from browser.site import Name, Site
from modeling.column import Column
from modeling.periods import Period

MOST_CONDITIONS = 40
TESTS = {"is": ":", "has": " contains", "min": " at least", "max": " at most"}


@dataclass(frozen=True)
class Condition:
    description: str
    parameter: str = field(repr=False)
    passes: np.ndarray = field(repr=False)  # (documents,) of bool
    undo: dict[str, Any] = field(repr=False)  # The parameters to change to drop it.


class Selection:
    def __init__(self, site: Site, query: Query) -> None:
        if sum(map(len, query.given.values())) > MOST_CONDITIONS:
            raise BadAddressError(f"A list takes at most {MOST_CONDITIONS} filters.")
        self.site, self.query, self.size = site, query, site.fit.document_count
        self.search = search.Search.parse(query.text("q"))
        self.matches: np.ndarray | None = None  # The search's, best first.
        self.word: int | None = None
        pairs = zip_longest(query.given.get("topic", []), query.given.get("share", []), fillvalue="")
        self.topics = [self._topic(topic, share) for topic, share in pairs if topic]
        self.conditions = [*self._by_text(), *self._by_topic(), *self._by_date(), *self._by_slice(), *self._by_column()]

    def passing(self, ignoring: str = "") -> np.ndarray:
        passes = np.ones(self.size, bool)
        for condition in self.conditions:
            if condition.parameter != ignoring:
                passes &= condition.passes
        return passes

    def _condition(self, parameter: str, description: str, passes: np.ndarray) -> Condition:
        return Condition(description, parameter, passes, {parameter: None})

    def _among(self, rows: np.ndarray) -> np.ndarray:
        passes = np.zeros(self.size, bool)
        passes[rows] = True
        return passes

    def _topic(self, topic: str, share: str) -> tuple[Name, float]:
        number = addresses.whole(topic, "topic", 1, self.site.fit.topic_count)
        return self.site.topic(number), addresses.number(share or "0", "share", 0, 100)

    def _by_text(self) -> Iterator[Condition]:
        site = self.site
        if typed := self.query.text("q"):
            folder = site.fit.corpus.path / "search"
            self.matches, _ = search.ranked(folder, self.search, site.searched_fields, self.size, self.size)
            yield self._condition("q", f"Matching {typed}", self._among(self.matches))
        if word := self.query.text("word"):
            if not site.shows_text:
                raise BadAddressError("These texts are not public, so neither is which of them use a word.")
            if (found := site.result.corpus.word_ids.get(word)) is None:
                raise BadAddressError(f"“{word}” is not in this fit’s vocabulary.")
            self.word = found
            yield self._condition("word", f"Using “{word}”", self._among(site.index.uses(found)[0]))
        if self.query.text("unmodelled"):
            yield self._condition("unmodelled", "Not modelled", ~site.result.modelled)

    def _by_topic(self) -> Iterator[Condition]:
        for topic, least in self.topics:
            others = [pair for pair in self.topics if pair[0] != topic]
            undo = {"topic": [each.number for each, _ in others], "share": [f"{share:g}" for _, share in others]}
            enough = self.site.index.roots[topic.number - 1] >= np.sqrt(np.float32(least / 100))
            description = f"At least {least:g}% of topic {topic}" if least else f"Topic {topic}"
            yield Condition(description, "topic", enough & self.site.result.modelled, undo)

    def _by_date(self) -> Iterator[Condition]:
        codes = self.site.result.corpus.dates
        for parameter, lead in (("period", ""), ("from", "From "), ("to", "Up to ")):
            if not (key := self.query.text(parameter)):
                continue
            try:
                period = Period.parse(key)
                first, last = period.codes
            except ValueError as error:
                raise BadAddressError(
                    f"“{key}” is not a period. Write it like 1790s, 1790, 1790-01 or 1790-01-08."
                ) from error
            passes = (codes >= (1 if parameter == "to" else first)) & (
                codes <= (10**9 if parameter == "from" else last)
            )
            if period.unit == "week":  # It may straddle two months, and a bare month is in no week.
                passes &= (codes % 100 > 0) | (parameter != "period")
            yield self._condition(parameter, lead + period.name, passes)

    def _by_slice(self) -> Iterator[Condition]:
        if not (given := self.query.text("slice")):
            return
        if not (own := self.site.result.words_over_time):
            raise BadAddressError("This fit has no periods of its own, so it takes no “slice”.")
        ends = sorted({addresses.whole(end, "slice", 1, len(own.names)) - 1 for end in given.split("-", 1)})
        passes = (own.of_document >= ends[0]) & (own.of_document <= ends[-1])
        yield self._condition("slice", " to ".join(own.names[end] for end in ends), passes)

    def _by_column(self) -> Iterator[Condition]:
        for parameter, given in self.query.given.items():
            test, dot, name = parameter.partition(".")
            if dot and test in TESTS:
                if not (column := self.site.columns.get(name)):
                    raise BadAddressError(f"There is no column called “{name}”.")
                passes = self._among(entry_rows(column)[_values(column, test, name, given)[column.members.indices]])
                yield self._condition(parameter, f"{name}{TESTS[test]} {' or '.join(given)}", passes)


def _values(column: Column, test: str, name: str, given: list[str]) -> np.ndarray:
    """Which of a column's values pass."""
    if test == "is":
        return np.isin(np.arange(len(column.values)), [code for code in map(column.find, given) if code is not None])
    if test == "has":
        return containing(column, given[-1])
    if column.numbers is None:
        raise BadAddressError(f"The column “{name}” does not hold numbers.")
    bound = addresses.number(given[-1], f"{test}.{name}")
    return column.numbers >= bound if test == "min" else column.numbers <= bound

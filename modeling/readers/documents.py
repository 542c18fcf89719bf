"""From a row of cells to a document, once the columns are known."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property

from modeling.document import Document
from modeling.readers import dates, names
from modeling.readers.choices import Choices, Question
from modeling.readers.guessing import Sampled, author_separator
from modeling.readers.questions import (
    after_year_question,
    century_question,
    order_question,
    settle_dates,
    settle_numbers,
)
from modeling.readers.table import COUNTS, FULL_TEXT, Row
from modeling.readers.values import MISSING, number_reader, one_line

_PLACES = re.compile(r"country|iso|region|continent|nation")  # Where "NA" is Namibia or North America.


class DocumentMaker:
    def __init__(
        self, choices: Choices, columns: dict[str, Sampled], dated: Iterable[Row], every_row: Iterable[Row]
    ) -> None:
        """`dated` settles how dates are written. `every_row` is read only if one such as 2008/09 is met, and once."""
        self._every_row = every_row
        self.text, self.title, self.date = choices.text or (), choices.title or None, choices.date or None
        self.authors, self.id = choices.authors or None, choices.id or None
        self.taken = {*self.text, self.title, self.date, self.authors, self.id}
        self.choices, on_dates = settle_dates(dated, choices)
        others = {name: column.values for name, column in columns.items() if name not in self.taken}
        marks, on_numbers = settle_numbers(others, choices)
        self.doubts = [each for each in on_dates if each.choice != "after_year" or not self.after_year] + on_numbers
        self.counted = any(names.key(name) in map(names.key, (COUNTS, FULL_TEXT)) for name in self.text)
        self.separator = author_separator(columns[self.authors].values if self.authors else [])
        self.numbers = {name: number_reader(mark) for name, mark in marks.items()}
        self.coded = {
            name
            for name, column in columns.items()
            if _PLACES.search(column.key) and column.share(lambda value: len(value) == 2 and value.isupper()) > 0.9
        }
        self.month, self.day = (
            next((name for name, column in columns.items() if column.key in spellings), None)
            for spellings in (names.MONTH, names.DAY)
        )

    @property
    def questions(self) -> list[Question]:
        """The doubts that the choices do not answer."""
        return [doubt for doubt in self.doubts if getattr(self.choices, doubt.choice) is None]

    def __call__(self, row: Row) -> Document:
        metadata = {}
        for name, value in row.cells.items():
            if name not in self.taken and ((value := value.strip()) not in MISSING or self.is_code(name, value)):
                metadata[name] = self.numbers[name](value) if name in self.numbers else _tidy(value)
        written = row.cell(self.date)
        date = written and self.iso(row, written)
        if written and not date:
            metadata[f"{self.date} as written"] = written
        parts = filter(None, map(row.cell, self.text))
        counts = row.counts if self.counted else None
        return Document(
            "" if counts is not None else "\n\n".join(parts),
            one_line(row.cell(self.title)),
            one_line(row.cell(self.id)),
            date,
            self.people(row.cell(self.authors)) if self.authors else (),
            metadata,
            0,
            counts,
        )

    def people(self, listed: str) -> tuple[str, ...]:
        people = self.separator.split(unicodedata.normalize("NFC", listed))
        return tuple({" ".join(words): None for words in map(str.split, people) if words})

    def is_code(self, name: str, value: str) -> bool:
        return value == "NA" and name in self.coded

    @cached_property
    def after_year(self) -> str | None:
        """What the whole column shows of dates such as 2010/11."""
        return dates.after_year(row.cell(self.date) for row in self._every_row)

    def is_two_years(self, row: Row, value: str) -> bool:
        meaning = self.choices.after_year or self.after_year
        if not meaning and (question := after_year_question(row, value)):
            raise question.error()
        return meaning == "year"

    def iso(self, row: Row, value: str) -> str:
        written = dates.parse(value)
        if written is None:
            return ""
        if not written.day and (year := dates.first_of_two_years(value)) and self.is_two_years(row, value):
            written = dates.Written(year)
        elif self.month and not written.month and (month := row.cell(self.month)):
            fuller = dates.parse(" ".join([f"{written.year:04}", *map(_whole, (month, row.cell(self.day)))]))
            written = fuller if fuller and fuller.orders else written
        if written.short_year and self.choices.years_from is None and written.orders:
            raise century_question(row, value, written).error()
        order = self.choices.date_order
        if written.either_order and order is None:
            if len(written.orders) == 2:
                raise order_question(row, value, written).error()
            order = min(written.orders, default=None)
        return written.iso(order or "mdy", self.choices.years_from or 0)


def _tidy(value: str) -> str:
    if value in ("TRUE", "True", "FALSE", "False"):
        return value.lower()
    return value if value.isascii() else "\n".join(map(one_line, value.split("\n")))


def _whole(number: str) -> str:
    return number.removesuffix(".0")

"""Dates as people write them, each kept at its own precision."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

_MONTH_NAMES = (
    "january januar jänner janvier enero gennaio janeiro januari январь января",
    "february februar février febrero febbraio fevereiro februari февраль февраля",
    "march märz maerz mrz mars marzo março maart март марта",
    "april avril abril aprile апрель апреля",
    "may mai mayo maggio maio mei май мая",
    "june juni juin junio giugno junho июнь июня",
    "july juli juillet julio luglio julho июль июля",
    "august août agosto augustus август августа",
    "september septembre septiembre settembre setembro сентябрь сентября",
    "october oktober octobre octubre ottobre outubro октябрь октября",
    "november novembre noviembre novembro ноябрь ноября",
    "december dezember décembre diciembre dicembre dezembro декабрь декабря",
)
_MONTHS = {
    name[:length]: month
    for month, spellings in enumerate(_MONTH_NAMES, 1)
    for name in spellings.split()
    for length in (3, 4, None)
    if name[:length] != "jui"
}
LAST_YEAR = 2999  # Tables write 9999 for "unknown".
_TIME = re.compile(
    r"(?:t|\b)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?\s*(?:[ap]\.?m\.?)?\s*(?:z|utc|gmt)?\s*(?:[-+]\d\d?:?(?:\d\d)?\b)?"
    r"|(?<=\d{8})t\d{4,6}.*"
)
_YEAR_AND_NUMBER = re.compile(r"(\d{4})\s*[-/–—.]\s*(\d\d?)")
_IN_NAME = (  # Left to be compiled when it is used, since that is slow.
    r"(?<!\d)(?:{year}[-_. ]{two}[-_. ]{two}|{two}[-_. ]{two}[-_. ]{year}|{year}[01]\d[0-3]\d"
    r"|(?:{two}[-_. ]*)?{month}[-_., ]*(?:{two}[-_., ]+)?{year}|{year}[-_. ]*{month}(?:[-_. ]*{two})?"
    r"|{year}[-_][01]\d|(?!1[0-3]){year})(?!\d)".format(  # Alone, 1001 is more likely a serial number.
        year=r"(?:1[0-9]|20)\d\d",
        two=r"\d\d?",
        month=rf"(?<![^\W\d_])(?:{'|'.join(_MONTHS)})(?![^\W\d_])",
    )
)


class Written(NamedTuple):
    """A date's parts, before what it leaves open has been settled."""

    year: int
    month: int = 0
    day: int = 0
    either_order: bool = False  # Day and month were both numbers, here taken as month first.
    short_year: bool = False

    @property
    def is_open(self) -> bool:
        return self.either_order or self.short_year

    @property
    def orders(self) -> set[str]:
        """The orders in which it makes a date."""
        return {order for order in ("dmy", "mdy") if self.iso(order, 1950)}

    @lru_cache(1 << 16)  # noqa: B019 (it is a tuple of numbers)
    def iso(self, order: str, first_year: int) -> str:
        """Empty if there is no such day. A two-digit year falls in the hundred years from `first_year`."""
        year = first_year + (self.year - first_year) % 100 if self.short_year else self.year
        month, day = (self.day, self.month) if self.either_order and order == "dmy" else (self.month, self.day)
        if year > LAST_YEAR:
            return ""
        try:
            return date(year, month or int(not day), day or 1).isoformat()[: 10 if day else 7 if month else 4]
        except (ValueError, OverflowError):
            return ""


def parse(value: str) -> Written | None:
    if len(value) > 60:
        return None
    return _parse(value[:10] if value[4:5] == value[7:8] == "-" and value[10:11] in ("T", " ") else value)


@lru_cache(1 << 16)
def _parse(value: str) -> Written | None:
    text = _TIME.sub(" ", unicodedata.normalize("NFKC", value).lower()).strip()
    if number := re.fullmatch(r"(\d{3,14})(?:[.,]0+)?|(\d{5}|\d{9,10})[.,]\d+", text):
        return _from_number(number[1] or number[2])
    if re.search(r"\bb\.?c", text):
        return None
    numbers = re.findall(r"\d+", re.sub(r"q[1-4]\b|\b[1-4]q", "", text))
    months = [_MONTHS[word] for word in re.findall(r"[^\W\d_]+", text) if word in _MONTHS]
    years = [position for position, digits in enumerate(numbers) if len(digits) == 4]
    parts = [int(digits) for digits in numbers]
    if any(len(digits) not in (1, 2, 4) for digits in numbers) or not parts:
        return None
    if len(years) == len(parts) == 2 and 0 <= parts[1] - parts[0] < 100:  # A span, dated by its start.
        return Written(parts[0])
    if len(years) > 1:
        return None
    if months:
        if not years and len(numbers[-1]) != 2:
            return None
        year = parts.pop(years[0] if years else -1)
        day = parts[0] if len(parts) == 1 else 0
        return Written(year, months[-1 if len(months) > 1 and "," in text else 0], day, short_year=not years)
    if (
        len(parts) == 2 and years and re.search(r"[^\W\d_年月년월г]", text)
    ):  # "week 5 2020", or a month that we do not know.
        return Written(parts[years[0]])
    match parts, years:
        case [year], [0]:
            return Written(year)
        case [year, month], [0]:
            return Written(year, month if month <= 12 else 0)  # "1914-18" is a span.
        case [month, year], [1]:
            return Written(year, month)
        case [year, month, day], [0]:
            return Written(year, month, day)
        case [first, second, year], [2] | [] if first and second and len(numbers[2]) > 1:
            return Written(year, first, second, first != second, short_year=not years)
    return None


def _from_number(digits: str) -> Written | None:
    number = int(digits)
    match len(digits):
        case 3 | 4:
            return Written(number)
        case 6:
            return Written(*divmod(number, 100))
        case 8 | 14:
            return Written(int(digits[:4]), int(digits[4:6]), int(digits[6:8]))
        case 5:  # A spreadsheet's count of days.
            day = date(1899, 12, 30) + timedelta(number)
        case 9 | 10 | 12 | 13:  # Unix time, in seconds or milliseconds.
            day = date(1970, 1, 1) + timedelta(seconds=number // (1 if len(digits) <= 10 else 1000))
        case _:
            return None
    return Written(day.year, day.month, day.day)


def first_of_two_years(value: str) -> int | None:
    """2008 for "2008/09", which alone could as well be September."""
    found = _YEAR_AND_NUMBER.fullmatch(value)
    return int(found[1]) if found and found[2] == f"{(int(found[1]) + 1) % 100:02}" else None


def after_year(values: Iterable[str]) -> str | None:
    """Whether a column's values of that shape end in a "month" or a "year". None if the column does not show it."""
    years = set()
    for value in values:
        if year := first_of_two_years(value):
            years.add(year)
        elif (found := _YEAR_AND_NUMBER.fullmatch(value)) and 1 <= int(found[2]) <= 12:
            return "month"
    return "year" if len(years) > 1 else None


def date_in_name(path: str) -> str:
    """The date in a file's name, or else in its folders, as text for `parse`."""
    *folders, name = path.lower().split("/")
    for place in (name, "-".join(folders)):
        found = [match[0].replace("_", "-") for match in re.finditer(_IN_NAME, place)]
        for text in sorted(found, key=len, reverse=True):
            if (written := parse(text)) and written.orders:
                return text
            if year := re.search(r"\d{4}", text):
                return year[0]
    return ""

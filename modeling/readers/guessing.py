"""Which column is which, from their names and a sample of their values."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from modeling.errors import ModelingError
from modeling.readers import dates, names
from modeling.readers.choices import Choices
from modeling.readers.table import COUNTS, Row

_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")


def word_count(text: str) -> int:
    """Roughly: a word of Chinese, Japanese or Thai is taken as two characters."""
    return len(text.split()) + (0 if text.isascii() else len(_UNSPACED.findall(text)) // 2)


@dataclass
class Sampled:
    name: str
    values: list[str]  # Those that are not missing.

    @cached_property
    def key(self) -> str:
        return names.key(self.name)

    @cached_property
    def volume(self) -> int:
        """How many words its distinct values hold."""
        return sum(word_count(value[:5000]) for value in set(self.values) if re.search(r"[^\W\d_]{2}", value))

    @property
    def is_prose(self) -> bool:
        distinct = len(set(self.values))
        return self.volume >= 5 * distinct > 0 and distinct > len(self.values) / 2

    @property
    def example(self) -> str:
        return max(self.values[:5], key=len, default="")

    def share(self, test: Callable[[str], object]) -> float:
        top = self.values[:200]
        return sum(map(bool, map(test, top))) / max(1, len(top))


def columns_of(rows: Iterable[Row]) -> dict[str, Sampled]:
    columns: dict[str, Sampled] = {}
    for row in rows:
        for name in row.cells:
            if name not in columns:
                columns[name] = Sampled(name, [])
            if value := row.cell(name):
                columns[name].values.append(value)
    return columns


def guess(tables: list[dict[str, Sampled]], columns: dict[str, Sampled], given: Choices) -> Choices:
    """Fill in the columns that were not given, and spell the given ones as the files do."""
    text = None if given.text is None else tuple(dict.fromkeys(_find(name, columns) for name in given.text))
    roles = {role: getattr(given, role) for role in ("title", "date", "authors", "id")}
    roles = {role: name and _find(name, columns) for role, name in roles.items()}
    free = [column for column in columns.values() if column.values and column.name not in (text or ())]
    free = [column for column in free if column.name not in roles.values()]
    guesses = {
        "title": _named(free, names.TITLE),
        "date": _date(free),
        "authors": _named(free, names.AUTHORS),
        "id": _named(free, names.ID) or _first_as_id(columns, free),
    }
    roles = {role: guesses[role] if name is None else name for role, name in roles.items()}
    if text is None:
        text = _text_of_all(tables, taken=set(roles.values()))
    return replace(given, text=text, **roles)


def _find(name: str, columns: dict[str, Sampled]) -> str:
    for spelling in (name, f"column {name}"):
        if spelling in columns:
            return spelling
        if found := next((column for column in columns.values() if column.key == names.key(spelling)), None):
            return found.name
    listed = ", ".join(f"“{column}”" for column in list(columns)[:40])
    raise ModelingError(f"There is no column “{name}”. Choose from {listed}.")


def _named(columns: Iterable[Sampled], spellings: list[str]) -> str:
    fitting = [column for column in columns if column.key in spellings]
    return min(fitting, key=lambda column: spellings.index(column.key)).name if fitting else ""


def _date(columns: list[Sampled]) -> str:
    def is_date(value: str) -> bool:
        written = dates.parse(value)
        return bool(written and written.orders)

    def is_plainly_date(value: str) -> bool:
        if value.isdigit():
            return len(value) == 4 and "1400" < value < "2100"
        return is_date(value) and bool(re.search(r"(?<![\d.,])\d{4}\b|\d\.\d\d?\.\d{4}|\d/\d\d?/\d\d", value))

    dated = [column for column in columns if column.share(is_date) >= 0.5]
    fullest = max((len(column.values) for column in dated), default=0)
    hinted = [column for column in dated if re.search(r"(?<!up)(?<!candi)date|datum|year(?!s)", column.key)]
    plain = [column for column in hinted if column.share(is_plainly_date) >= 0.8] or [
        column
        for column in dated
        if column.share(is_plainly_date) >= 0.95
        and column.share(lambda value: len(value) < 33 and len(value.split()) < 7) == 1
        and (column.key.startswith("column") or column.share(str.isdigit) < 0.5)
        and column.key not in names.ID + names.TITLE + names.TEXT
    ]
    well_filled = [column for column in dated if len(column.values) >= fullest / 2]
    # Without a header, a column that never repeats is more likely the ids.
    plain.sort(key=lambda column: len(set(column.values)) == len(column.values) and column.key.startswith("column"))
    named = _named(well_filled, names.DATE) or _named(dated, names.DATE)
    if years := next((set(column.values) for column in dated if column.name == named), None):
        # Full dates of the very same years say more than a column of years.
        finer = (column for column in plain if column.share(str.isdigit) == 0 and _years(column) == years)
        return next((column.name for column in finer if column in well_filled), named)
    return plain[0].name if plain else ""


def _years(column: Sampled) -> set[str]:
    return {str(written.year) for written in map(dates.parse, column.values) if written}


def _first_as_id(columns: dict[str, Sampled], free: list[Sampled]) -> str:
    """As in MALLET's `name TAB label TAB text`, or a survey's `participant_id`."""
    first = next(iter(columns.values()))
    named = first.name == "column 1" or re.search(r"(?:[\W_][Ii]d|I[dD])$", first.name)
    unique = len(set(first.values)) == len(first.values) and first.share(lambda value: " " not in value) == 1
    return first.name if named and unique and len(columns) > 1 and first in free and _date(free) != first.name else ""


def _text_of_all(tables: list[dict[str, Sampled]], taken: set[str]) -> tuple[str, ...]:
    """The wordiest table decides. Another adds its own column only if that is plainly named as text."""
    chosen: list[str] = []
    if any(COUNTS in table for table in tables):
        # Counts beside a table of texts were most likely made from it, so taking both would double the corpus.
        tables = [table for table in tables if _named(table.values(), names.TEXT) and _is_large(table)]
        if not tables:
            return (COUNTS,)
    for table in sorted(tables, key=lambda table: -sum(column.volume for column in table.values())):
        columns = [column for column in table.values() if column.volume]
        if not chosen:
            free = [column for column in columns if column.name not in taken]
            chosen += _text(free) or _last_resort(table.values(), free, taken)
        elif not any(name in table for name in chosen) and (named := _named(columns, names.TEXT)):
            chosen.append(named)
    return tuple(chosen)


def _is_large(table: dict[str, Sampled]) -> bool:
    return any(len(column.values) >= 10 for column in table.values())


def _text(columns: list[Sampled]) -> list[str]:
    if not columns:
        return []
    most = max(column.volume for column in columns)
    for spellings, least in ((names.TEXT, 0.02), (names.PERHAPS_TEXT, 0.5)):
        if named := [column for column in columns if column.key in spellings and column.volume >= least * most]:
            return [_named(named, spellings)]
    prose = [column for column in columns if column.is_prose]
    most_prose = max((column.volume for column in prose), default=0)
    fullest = max(len(column.values) for column in columns)
    # An open question that few people answered holds little, but is as much text as the others.
    return [column.name for column in prose if column.volume >= 0.15 * most_prose or len(column.values) < fullest / 4]


def _last_resort(columns: Collection[Sampled], free: list[Sampled], taken: set[str]) -> list[str]:
    """A column named as the text may fill up further down. Failing that, titles say more than a few labels do."""
    if empty := _named((column for column in columns if not column.values and column.name not in taken), names.TEXT):
        return [empty]
    fitting = free + [column for column in columns if column.key in names.TITLE and column.volume]
    if wordy := fitting or [column for column in columns if column.volume]:
        return [max(wordy, key=lambda column: column.volume).name]
    return []


def author_separator(values: list[str]) -> re.Pattern[str]:
    """One for the whole column, because a comma may stand between two authors or inside one name."""
    if not any(";" in value for value in values):
        if any(
            re.search(r"[A-Z]\., \w+ .*[A-Z]\.$", value) and ", " not in value.partition("., ")[0] for value in values
        ):
            return re.compile(r"(?<=\.), ")  # Scopus: "Lee A., Chen B."
        if any(re.search(r", .+ and .+, ", value) for value in values):
            return re.compile(r" and ")  # BibTeX: "Lee, Ann and Chen, Bo"
        listed = [re.split(r",? and |, ", value) for value in values if ", " in value]
        if listed and all(" " in part for parts in listed for part in parts):
            return re.compile(r",? and |, | & ")  # "Ann Lee, Bo Chen"
    return re.compile(r"[;|\n]")

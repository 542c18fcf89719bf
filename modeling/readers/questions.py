"""Settling how dates and numbers are written from the files themselves, and asking where they cannot say."""

from collections.abc import Iterable
from dataclasses import replace

from modeling import dates as date_codes
from modeling.readers import dates
from modeling.readers.choices import Choices, Question
from modeling.readers.table import Row
from modeling.readers.values import decimal_marks


def settle_dates(rows: Iterable[Row], choices: Choices) -> tuple[Choices, list[Question]]:
    """One value such as 25/03/2020 settles the order of its whole column, unless another contradicts it."""
    proven: set[str] = set()
    questions: dict[str, Question] = {}
    seen: set[str] = set()
    for row in rows:
        if (value := row.cell(choices.date)) in seen or not (written := dates.parse(value)):
            continue
        if len(seen) < 100_000:
            seen.add(value)
        if "after_year" not in questions and (question := after_year_question(row, value)):
            questions["after_year"] = question
        if not written.is_open:
            continue
        if len(orders := written.orders) == 1:
            proven |= orders
        if written.short_year and "years_from" not in questions and orders:
            questions["years_from"] = century_question(row, value, written)
        if written.either_order and len(orders) == 2 and "date_order" not in questions:
            questions["date_order"] = order_question(row, value, written)
    if len(proven) == 1:
        choices = replace(choices, date_order=choices.date_order or proven.pop())
        questions.pop("date_order", None)
    return choices, list(questions.values())


def order_question(row: Row, value: str, written: dates.Written) -> Question:
    def meaning(order: str) -> str:
        return date_codes.spelled(date_codes.encode(written.iso(order, 1950))).rpartition(" ")[0]

    answers = {"dmy": f"day first: {meaning('dmy')}", "mdy": f"month first: {meaning('mdy')}"}
    return Question("date_order", f"Does the day or the month come first in “{value}” ({row.place})?", answers)


def century_question(row: Row, value: str, written: dates.Written) -> Question:
    answers = {str(start): f"{start} to {start + 99}" for start in (1950, 1900, 1800)}
    return Question("years_from", f"The year in “{value}” ({row.place}) has two digits. When are these from?", answers)


def after_year_question(row: Row, value: str) -> Question | None:
    """For 2010/11. Unless its column shows otherwise, 2010-11 is November, as ISO has it; and so is 2010.11."""
    year = dates.first_of_two_years(value)
    if not year or not 1 <= (month := (year + 1) % 100) <= 12 or "-" in value or "." in value:
        return None
    answers = {"month": date_codes.spelled(year * 10_000 + month * 100), "year": f"the year from {year} to {year + 1}"}
    return Question("after_year", f"Does “{value}” ({row.place}) end in a month or a year?", answers)


def settle_numbers(columns: dict[str, list[str]], choices: Choices) -> tuple[dict[str, str], list[Question]]:
    """The decimal mark of each column of numbers. One that could go either way follows the others."""
    possible = {name: decimal_marks(values) for name, values in columns.items() if values}
    proven = {min(marks) for marks in possible.values() if len(marks) == 1}
    usual = {"point": ".", "comma": ","}.get(choices.decimal or "") or (min(proven) if len(proven) == 1 else "")
    settled = {name: min(marks) if len(marks) == 1 else usual for name, marks in possible.items() if marks}
    for name, marks in possible.items() if len(proven) != 1 else ():
        if len(marks) == 2 and (value := next((value for value in columns[name] if "," in value), None)):
            answers = {"point": f"it is {value.replace(',', '')}", "comma": f"it is {value.replace(',', '.')}"}
            text = f"Is the comma in “{value}” (column “{name}”) between thousands, or before decimals?"
            return settled, [Question("decimal", text, answers)]
    return settled, []

"""What the owner of the files may say about them, and what they are asked."""

from dataclasses import dataclass

from modeling.errors import ModelingError


@dataclass(frozen=True)
class Choices:
    """How to read the files. None leaves a choice to be guessed, and "" says that there is no such column."""

    text: tuple[str, ...] | None = None
    title: str | None = None
    date: str | None = None
    authors: str | None = None
    id: str | None = None
    header: bool | None = None  # Whether a table's first row names its columns.
    date_order: str | None = None  # "dmy" or "mdy"
    years_from: int | None = None  # Two-digit years fall in the hundred years that start here.
    decimal: str | None = None  # "point" or "comma"
    after_year: str | None = None  # Whether 2010/11 ends in a "month" or a "year".

    def __post_init__(self) -> None:
        if self.date_order not in (None, "dmy", "mdy"):
            raise ModelingError(f"The date order must be dmy or mdy, not “{self.date_order}”.")
        if self.decimal not in (None, "point", "comma"):
            raise ModelingError(f"The decimal mark must be point or comma, not “{self.decimal}”.")
        if self.after_year not in (None, "month", "year"):
            raise ModelingError(f"What follows the year must be month or year, not “{self.after_year}”.")
        if self.years_from is not None and not 1 <= self.years_from <= 9900:
            raise ModelingError(f"Two-digit years must start from a year such as 1950, not {self.years_from}.")


@dataclass(frozen=True)
class Question:
    """What the files leave open, and only their owner can say."""

    choice: str  # The field of `Choices` that answers it.
    text: str
    answers: dict[str, str]  # Each value, and what it would mean.

    def error(self) -> ModelingError:
        flag = "--" + self.choice.replace("_", "-")
        options = " or ".join(f"{flag} {value} ({meaning})" for value, meaning in self.answers.items())
        return ModelingError(f"{self.text} Answer with {options}.")

"""The one shape that every format is read into: rows of named cells."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from modeling.errors import ModelingError
from modeling.readers.decoding import open_text
from modeling.readers.files import File
from modeling.readers.limits import Limits
from modeling.readers.values import MISSING

HAS_DOCTYPE = "Its XML has a DOCTYPE, which could make it expand without limit. Open it and save a fresh copy."
# The columns that stand for the text in a row that has only counts, and show a few of its words.
COUNTS, FULL_TEXT = "word counts", "fullText"


class Row(NamedTuple):
    file: str
    number: int  # As a spreadsheet or editor shows it. 0 for a whole file.
    cells: dict[str, str]  # Empty if the row is blank.
    problem: str = ""  # Why it cannot be read.
    counts: dict[str, int] | None = None

    @property
    def place(self) -> str:
        return f"{self.file}, row {self.number:,}" if self.number else self.file

    def cell(self, column: str | None) -> str:
        """Empty if the value is missing, or there is no such column."""
        value = self.cells.get(column, "").strip() if column else ""
        return "" if value in MISSING else value


class UnreadableError(ModelingError):
    """Why one file cannot be read, and what to do. It is reported, and the other files go on."""


class Table:
    """A source of rows that can be read more than once."""

    def __init__(self, file: File, limits: Limits) -> None:
        self.file, self.limits, self.name = file, limits, file.name
        self.size = file.size  # Its weight in the progress of the whole.
        self.done = 0.0  # The fraction that `rows` has read.

    def rows(self) -> Iterator[Row]:
        raise NotImplementedError

    def rough_rows(self) -> int:
        """A quick count where one can be had, so that too many rows are refused before they are read."""
        return 0

    def facts(self) -> Iterator[Row]:
        """The rows, perhaps without their text where that is slow to get."""
        return self.rows()

    def lines(self) -> Iterator[str]:
        """The file's lines without NUL. One too long for a document is refused before it can fill the memory."""
        longest = 6 * self.limits.document_characters  # JSON may spell a character in six.
        with open_text(self.file.path) as stream:
            while block := stream.read(1 << 16):
                rest = stream.readline(longest)
                if len(rest) == longest:
                    raise self.limits.refusal("document_characters", self.name)
                self.done = stream.buffer.tell() / self.size
                *whole, last = (block + rest).replace("\0", "").split("\n")
                for line in whole:
                    yield line + "\n"
                if last:
                    yield last


@contextmanager
def unreadable_as(reason: str) -> Iterator[None]:
    """Parsers of binary formats raise all manner of errors on a damaged file, so none is singled out."""
    try:
        yield
    except ModelingError:
        raise
    except Exception as error:
        raise UnreadableError(reason) from error

"""One import: a quick look at the files, then a stream of their documents."""

from collections.abc import Iterable, Iterator
from copy import copy
from statistics import median

from modeling.document import Document
from modeling.errors import ModelingError
from modeling.progress import Progress, silent
from modeling.readers import dates
from modeling.readers.aligning import Aligner
from modeling.readers.choices import Choices, Question
from modeling.readers.documents import DocumentMaker
from modeling.readers.files import File
from modeling.readers.formats import fitted
from modeling.readers.grid import Grid
from modeling.readers.guessing import columns_of, guess, word_count
from modeling.readers.limits import Limits
from modeling.readers.report import NOTE, Report
from modeling.readers.sampling import take_samples
from modeling.readers.screening import screened
from modeling.readers.sorting import sort_files
from modeling.readers.table import Row
from modeling.readers.text_files import TextFiles

LONG_TEXT_WORDS, PASSAGE_WORDS = 1500, 250


class Reading:
    """Making one looks at the first rows. `choices`, `columns`, `sample` and `questions` then make a preview."""

    def __init__(
        self,
        files: list[File],
        choices: Choices | None = None,
        limits: Limits | None = None,
        *,
        known_columns: Iterable[str] = (),
        every_date: bool = False,
    ) -> None:
        """Columns take the spelling of any `known_columns`. `every_date` looks for questions past the first rows."""
        given, self.limits = choices or Choices(), limits or Limits.from_environment()
        self.files = sort_files(fitted.without_model(files), self.limits, given.header)
        self.report, self._aligner = Report(), Aligner(known_columns)
        self._samples = take_samples(self.files, self._aligner)
        by_table = {table: columns_of(rows) for table, rows in self._samples.items()}
        self.columns = columns_of(row for rows in self._samples.values() for row in rows)
        guessed = guess(list(by_table.values()), self.columns, given)
        if not guessed.text:
            raise ModelingError(f"No column of {self._name} holds words. Check that it is the right file.")
        self.tables = [table for table, columns in by_table.items() if any(name in columns for name in guessed.text)]
        self.sample = [row for table in self.tables for row in self._samples[table]]
        grid = next((table for table in self.tables if isinstance(table, Grid)), None)
        self.has_header = grid and grid.header  # None if no file is of a kind that could lack one.
        self.make = DocumentMaker(guessed, self.columns, self._dated_rows(guessed, every_date), self._facts())
        self.choices, self.doubts = self.make.choices, self.make.doubts

    @property
    def questions(self) -> list[Question]:
        """The doubts that the choices do not answer."""
        return self.make.questions

    @property
    def typical_words(self) -> int:
        text = self.choices.text or ()
        return int(median(sum(word_count(row.cells.get(name, "")) for name in text) for row in self.sample[:100]))

    @property
    def suggested_passage_words(self) -> int | None:
        """A length of passage, if the texts are so long that each would mix most topics."""
        return PASSAGE_WORDS if self.typical_words > LONG_TEXT_WORDS else None

    def documents(self, progress: Progress = silent, known: Iterable[Document] = ()) -> Iterator[Document]:
        """Whole documents, filling `report` as they pass. Duplicates of each other or of `known` are left out."""
        if self.questions:
            raise self.questions[0].error()
        report = self.report = self._opening_report()
        yield from screened(self._all_rows(progress), self.make, known, self.limits, report)
        if not report.counts["modelled"]:
            raise ModelingError(f"There is no new document in {self._name}: {report.summary()}.")

    def left_out(self) -> list[tuple[str, str]]:
        """The files that give no documents because they cannot be read or lack the text, each with the reason."""
        wanted, used = " or ".join(f"“{name}”" for name in self.choices.text or ()), set(self.tables)
        lacking = [table for table in self._samples if table not in used]
        files = [file for table in lacking for file in (table.files if isinstance(table, TextFiles) else [table])]
        joinable = ", and none that gives the names of the files of text" if self.files.texts in used else ""
        return self.files.unreadable + [(file.name, f"It has no column {wanted}{joinable}.") for file in files]

    @property
    def _name(self) -> str:
        tables = self.files.tables
        return tables[0].name if len(tables) == 1 and not self.files.texts else "these files"

    def _facts(self) -> Iterator[Row]:
        """Every row's cells, from copies of the tables so that a reading under way keeps its progress."""
        yield from self.sample
        for table in map(copy, self.tables):
            yield from self._aligner.rows(table, facts_only=True)

    def _dated_rows(self, choices: Choices, every_date: bool) -> Iterator[Row]:
        """The first rows of each table, and all of them where those leave the order or the century open."""
        for table in self.tables if choices.date else ():
            yield from self._samples[table]
            written = (dates.parse(row.cell(choices.date)) for row in self._samples[table])
            doubtful = isinstance(table, TextFiles) or any(each and each.is_open for each in written)
            if every_date or (doubtful and not choices.date_order):
                yield from self._aligner.rows(table, facts_only=True)

    def _opening_report(self) -> Report:
        report = Report()
        for name, reason in self.left_out():
            report.add("unreadable", name, 0, reason)
        for name, role in self.files.aside:
            report.add("aside", name, 0, role)
        for row in self.files.texts.mismatches() if self.files.texts else ():
            report.add(NOTE, row.file, row.number, row.problem)
        return report

    def _all_rows(self, progress: Progress) -> Iterator[Row]:
        total, before, count = sum(table.size for table in self.tables) or 1, 0, 0
        for table in self.tables:
            if count + table.size > self.limits.rows:
                self.limits.check("rows", count + table.rough_rows(), table.name)
            reported = -1.0
            for row in self._aligner.rows(table):
                count += 1
                if table.done != reported:
                    self.limits.check("rows", count, table.name)
                    reported = table.done
                    progress(min(1.0, (before + reported * table.size) / total), "Reading the documents")
                yield row
            self.limits.check("rows", count, table.name)
            before += table.size

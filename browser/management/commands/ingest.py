from argparse import ArgumentParser, BooleanOptionalAction
from contextlib import ExitStack
from dataclasses import fields
from itertools import chain
from typing import Any

from browser import names, reports
from browser.formats import counted
from browser.jobs import corpora, standby
from browser.jobs.tasks import ingest
from browser.management import side_tables
from browser.management.base import ProductCommand, find_corpus
from browser.management.commands.fit import fit_and_print
from browser.models import Corpus, Fit
from browser.uploads import Upload
from modeling import ModelingError, families, machine
from modeling.options import Options
from modeling.readers import Choices, Reading
from modeling.readers.report import summary
from modeling.readers.side import Ids
from modeling.text import languages

LISTED_ENTRIES = 12


class Command(ProductCommand):
    help = "Add a corpus from tables, text files, folders or archives. What is not given is guessed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("paths", nargs="+", metavar="PATH")
        add("--name", required=True, metavar="CORPUS", help="The corpus's name, which is part of its address.")
        add("--add", action="store_true", help="Add to the corpus of that name. Its fits do not change.")
        add_choices(parser)
        add("--language", default="", metavar="xx", help="A code such as de, if detection gets it wrong.")
        add("--passage-words", type=int, default=0, metavar="N", help="Split long texts into passages of this size.")
        side_tables.add_flags(parser)
        add("--topics", type=int, metavar="K", help="Then fit this many topics, as `fit` would.")

    def handle(
        self, *, paths: list[str], name: str, add: bool, language: str, passage_words: int, **given: Any
    ) -> None:
        existing = find_corpus(name) if add else None
        if existing and (language or passage_words):
            raise ModelingError("Added documents take the corpus's own language and passage size. Leave those out.")
        if not existing:
            names.free_slug(name, None)
        choices, topics = choices_from(given), given["topics"]
        if topics is not None:
            Options(topics=topics)  # A number that will be refused is refused now.
        with ExitStack() as stack:
            upload = Upload.new()
            stack.callback(upload.discard)
            upload.stage(paths)
            if topics and machine.most_threads() > 1 and not Fit.objects.exists():  # Perhaps nothing is compiled yet.
                stack.enter_context(standby.compiling())
            reading = ingest.look(upload, choices, existing)
            self.print_columns(reading, choices)
            job = ingest.job(upload, reading, existing or name, language=language, passage_words=passage_words)
            with side_tables.staged(given) as tables:
                if tables:  # A table that cannot be used stops the import before it begins.
                    side_tables.check(self, tables, ids_after(reading, existing))
                self.run_job(job)
                side_tables.run(self, find_corpus(name), tables)
            corpus = find_corpus(name)
            self.print_outcome(corpus, reading)
            if topics:
                fit_and_print(self, corpus, "", families.DEFAULT, {"topics": topics})

    def print_columns(self, reading: Reading, given: Choices) -> None:
        roles = reports.roles(reading)
        for role in ("text", "title", "date", "authors", "id"):
            guessed = " (guessed)" if getattr(given, role) is None else ""
            self.stdout.write(f"{role + ':':10}{', '.join(roles.get(role, ['none']))}{guessed}")
        if others := [name for name in reading.columns if not any(name in taken for taken in roles.values())]:
            self.stdout.write(f"metadata: {', '.join(others[:20])}{', …' if len(others) > 20 else ''}")

    def print_outcome(self, corpus: Corpus, reading: Reading) -> None:
        record, prepared = reports.read(corpus.path)[0], corpus.prepared
        self.stdout.write(f"language: {languages.NAMES.get(prepared.language, 'unknown')}")
        self.stdout.write(f"Rows and files: {summary(record.counts)}.")
        notable = [entry for entry in record.entries if entry.outcome != "blank"]
        notable.sort(key=lambda entry: entry.outcome != "unreadable")
        for entry in notable[:LISTED_ENTRIES]:
            self.stdout.write(f"  {entry.where()}: {entry.reason}")
        if len(notable) > LISTED_ENTRIES:
            self.stdout.write(f"  The rest are in the import report, at {corpus.report_url}.")
        size = counted(corpus.document_count, "passage" if corpus.passage_words else "document")
        self.stdout.write(f"{corpus.slug} has {size} and {counted(len(prepared.vocabulary), 'different word')}.")
        if not corpus.passage_words and (words := reading.suggested_passage_words):
            self.stdout.write(f"These texts are long. Importing with --passage-words {words} gives sharper topics.")


def ids_after(reading: Reading, existing: Corpus | None) -> Ids:
    """The ids that the corpus will have. Their rows serve only to tell the texts apart."""
    stored = [corpora.whole_documents(existing) if existing else () for _ in range(2)]
    documents = chain(stored[0], reading.documents(known=stored[1]))
    return Ids((row, each.id, each.title) for row, each in enumerate(documents))


def add_choices(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--text", action="append", metavar="COL", help="The column of text. Repeat it to join several.")
    for role in ("title", "date", "authors", "id"):
        add(f"--{role}", metavar="COL", help=f'The column that holds the {role}, or "" for none.')
    add("--header", action=BooleanOptionalAction, help="Whether a table's first row names its columns.")
    add("--date-order", choices=["dmy", "mdy"], help="Whether 01/02/2020 has the day or the month first.")
    add("--years-from", type=int, metavar="YEAR", help="Two-digit years fall in the century that starts here.")
    add("--decimal", choices=["point", "comma"], help="The decimal mark, which settles numbers like 1,200.")
    add("--after-year", choices=["month", "year"], help="Whether 2010/11 ends in a month or a year.")


def choices_from(given: dict[str, Any]) -> Choices:
    return Choices(**{each.name: given[each.name] for each in fields(Choices)})

"""Which rows become documents. The report learns the fate of each."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product

from modeling.document import Document
from modeling.readers.documents import DocumentMaker
from modeling.readers.limits import Limits
from modeling.readers.report import NOTE, Report
from modeling.readers.table import Row

# The UTF-8 of common letters, and the first two bytes of curly quotation marks and dashes, of Thai and of Devanagari.
_COMMON = [*map(str.encode, "éèàüóäáãöışłąčšėаоαοايי的の이"), b"\xe2\x80", b"\xe0\xb8", b"\xe0\xa4"]
_MISTAKEN_FOR = (*(f"cp125{digit}" for digit in "0123567"), "iso8859-2", "koi8-r", "mac-roman")
_TOTALS = ("total", "totals", "grand total", "sum", "summe", "gesamt")


def screened(
    rows: Iterable[Row], make: DocumentMaker, known: Iterable[Document], limits: Limits, report: Report
) -> Iterator[Document]:
    """Duplicates of each other or of `known` are left out."""
    seen = set(map(_identity, known))
    for row in rows:
        if row.problem:
            report.add("unreadable", row.file, row.number, row.problem)
            continue
        if not row.cells:
            report.add("blank", row.file, row.number, "The row is blank, or repeats the header.")
            continue
        document = make(row)
        if not document.text and not row.counts and next(iter(row.cells.values())).strip(" :").lower() in _TOTALS:
            report.add("aside", row.file, row.number, "It is a row of totals.")
            continue
        if len(document.text) > limits.document_characters:
            raise limits.refusal("document_characters", row.place)
        if (identity := _identity(document)) and identity in seen:
            same = "id" if document.id else "title, date"
            report.add("duplicate", row.file, row.number, f"An earlier document has the same {same} and text.")
            continue
        seen.add(identity)
        if not document.date and row.cell(make.date):
            report.add(NOTE, row.file, row.number, "Its date could not be read, so it was kept without one.")
        if not document.text.isascii():
            for note in _notes_on_characters(document.text):
                report.add(NOTE, row.file, row.number, note)
        content = hash(document.text) if document.counts is None else hash(tuple(document.counts.items()) or "")
        report.keep(row, content, hash(document.id))
        yield document


def _identity(document: Document) -> int:
    """What makes two rows one document, or 0 if nothing can: two people may well give the same answer."""
    if document.counts is not None:
        return hash(document.id) if document.id else 0
    if document.id:
        return hash((document.id, document.text))
    return hash((document.title, document.date, document.text)) if document.title and document.text else 0


def _notes_on_characters(text: str) -> Iterator[str]:
    if "\ufffd" in text:
        yield "Some of its characters could not be read, and show as “�”."
    if any(form in text for first, forms in _garbled_forms().items() if first in text for form in forms):
        yield "Its accents look garbled, as in “cafÃ©”. Export it again as UTF-8."


@cache
def _garbled_forms() -> dict[str, set[str]]:
    """What common letters turn into, by first character, since one character is found far sooner than several."""
    forms: dict[str, set[str]] = {}
    for letter, encoding in product(_COMMON, _MISTAKEN_FOR):
        if not (form := letter.decode(encoding, "replace")).isalpha() and "\ufffd" not in form:  # Letters may be meant.
            forms.setdefault(form[0], set()).add(form)
    return forms

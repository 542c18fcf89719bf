"""Deciding what each file is, and which files belong together."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from modeling.readers.decoding import open_text
from modeling.readers.files import File, natural_order
from modeling.readers.formats import dtm, ldac, matrix_market, plain, trec, uci, workbook
from modeling.readers.formats.counts import Companions, Counts, MatrixReader
from modeling.readers.formats.delimited import Delimited, is_tabbed
from modeling.readers.formats.json_records import JsonLines, json_table
from modeling.readers.formats.parquet import Parquet
from modeling.readers.limits import Limits
from modeling.readers.table import Table, UnreadableError
from modeling.readers.text_files import READERS, TextFiles

WORKBOOKS, JSON = (".xlsx", ".xlsm", ".xls", ".ods"), (".json", ".jsonl", ".ndjson")
_ADVICE = {
    (".doc", ".odt", ".rtf", ".pages", ".epub"): "This kind of document is not read. Save it as .docx or plain text.",
    (".pkl", ".pickle", ".joblib", ".index"): "A pickle can run code, so it is never opened. Export it as CSV.",
    (".rds", ".rdata", ".rda", ".sav", ".dta", ".numbers"): "This kind of table is not read. Export it as CSV.",
    (".xlsb",): "This kind of workbook is not read. Save it as .xlsx or CSV.",
    (".rar", ".7z"): "This kind of archive is not read. Unpack it, or pack it as a zip.",
    (".zip", ".gz", ".tar"): "The archive is damaged or cut short. Pack or download it again.",
    (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".gif"): "It is a picture. Run text recognition (OCR) on it first.",
}
_UNKNOWN = "This kind of file is not read. Save it as CSV, Excel, JSON, plain text, HTML, PDF or Word."


@dataclass
class Sorted:
    tables: list[Table] = field(default_factory=list)
    texts: TextFiles | None = None  # It is among the tables too.
    unreadable: list[tuple[str, str]] = field(default_factory=list)  # A file's name, and why.
    aside: list[tuple[str, str]] = field(default_factory=list)  # Files that hold no documents, and what they are.


def sort_files(files: list[File], limits: Limits, header: bool | None = None) -> Sorted:
    result, texts = Sorted(), []
    matrices = {file: reader for file in files if not file.problem and (reader := matrix_reader(file))}
    others = [file for file in files if file not in matrices and not file.problem]
    used: dict[File, str] = {}
    for file, reader in matrices.items():
        try:
            companions = _companions(file, others, limits, used)
            result.tables.append(Counts(file, limits, reader(file, limits), companions))
        except UnreadableError as error:
            result.unreadable.append((file.name, str(error)))
    used |= dict.fromkeys(_parts_of_pages(files), "A browser saved it along with a page.")
    for file in files:
        if file in used:
            result.aside.append((file.name, used[file]))
        elif len(files) > 1 and re.fullmatch(r"(?i)read[ _-]?me|licen[cs]e|copying", file.stem):
            result.aside.append((file.name, "It describes the other files."))
        elif file not in matrices:
            try:
                found = tables_in(file, limits, header)
            except UnreadableError as error:
                result.unreadable.append((file.name, str(error)))
                continue
            result.tables += found or []
            texts += [file] if found is None else []
    tabbed = [table for table in result.tables if isinstance(table, Delimited) and table.file.suffix == ".txt"]
    # Among files of prose, one with tabs is one more: a list of clauses, say.
    if len(texts) > len(tabbed) and (prose := {table for table in tabbed if not table.has_known_header()}):
        result.tables = [table for table in result.tables if table not in prose]
        texts = sorted(texts + [table.file for table in prose], key=natural_order)
    if texts:
        result.texts = TextFiles(texts, limits)
        _join_metadata(result, result.texts)
    return result


def matrix_reader(file: File) -> MatrixReader | None:
    """The reader for a file of word counts. These go by many names, so the content decides."""
    head = file.head(256).removeprefix(b"\xef\xbb\xbf")
    return next((layout.read for layout in (matrix_market, uci, ldac) if layout.matches(head)), None)


def _companions(matrix: File, others: list[File], limits: Limits, used: dict[File, str]) -> Companions:
    def nearest(pattern: str, role: str) -> File | None:
        fitting = [file for file in others if re.search(pattern, file.base_name, re.IGNORECASE)]
        best = max(fitting, key=lambda file: _likeness(file.name, matrix.name), default=None)
        if best:
            used[best] = f"It gives the {role} of {matrix.name}."
        return best

    vocabulary = nearest(r"vocab|dict|wordids|terms|^words|tokens", "vocabulary")
    titles, sequence = nearest(r"dmap|titles", "titles"), nearest(r"seq\.(dat|txt)$", "time slices")
    if not vocabulary and len(rest := [file for file in others if file not in used]) == 1:
        vocabulary = nearest(r"\.(txt|dat)$", "vocabulary") if b" " not in rest[0].head() else None
    return Companions(vocabulary, titles, {dtm.SLICE: dtm.slices(sequence, limits)} if sequence else {})


def _parts_of_pages(files: list[File]) -> Iterator[File]:
    pages = {file.name.rpartition(".")[0] for file in files if file.suffix in (".html", ".htm") and not file.problem}
    for file in files if pages else ():
        if (saved := re.match(r"(.*?)[_.-](?:files|Dateien|fichiers|archivos)/", file.name)) and saved[1] in pages:
            yield file


def _likeness(one: str, other: str) -> int:
    """Files that were saved together start or end alike: "docword.kos.txt" and "vocab.kos.txt"."""
    pairs = zip(one, other, strict=False), zip(one[::-1], other[::-1], strict=False)
    return sum(len(list(takewhile(lambda pair: pair[0] == pair[1], each))) for each in pairs)


def tables_in(file: File, limits: Limits, header: bool | None) -> list[Table] | None:
    """The tables in a file, or None if it is one document."""
    if file.problem:
        raise UnreadableError(file.problem)
    head, suffix = file.head(), file.suffix
    if not head and suffix not in READERS:
        raise UnreadableError("The file is empty. Save or download it again.")
    if suffix in WORKBOOKS and head.startswith((b"PK", b"\xd0\xcf")):
        return workbook.sheets(file, limits, header) or _refuse("The workbook's sheets are empty.")
    if suffix == ".parquet" or head.startswith(b"PAR1\x15"):
        return [Parquet(file, limits)]
    if suffix in JSON:
        return [json_table(JsonLines(file, limits))]
    if suffix in (".csv", ".tsv", ".tab") or (suffix == ".xls" and is_tabbed(file)):  # Some "Excel" exports are TSV.
        return [Delimited(file, limits, header)] if is_text(file) else _refuse(_not_text(suffix))
    if suffix in WORKBOOKS:
        _refuse("It is not a workbook, whatever its name says. Open it and save a fresh copy as .xlsx or CSV.")
    if trec.matches(head):
        return [trec.Trec(file, limits)]
    if suffix in (".txt", ".dat", "") and b"\t" in head and is_tabbed(file) and is_text(file):
        return [Delimited(file, limits, header)]
    if suffix in READERS or not re.fullmatch(r"\.[a-z][a-z0-9]{0,7}|\.7z", suffix):  # "Letter to J. Smith" has none.
        return None
    return _refuse(next((advice for suffixes, advice in _ADVICE.items() if suffix in suffixes), _UNKNOWN))


def is_text(file: File) -> bool:
    with open_text(file.path) as stream:
        return not plain.is_binary(stream.read(2000))


def _not_text(suffix: str) -> str:
    return f"It is not a text table, though its name ends in {suffix}. Open it and save it again as CSV."


def _refuse(reason: str) -> list[Table]:
    raise UnreadableError(reason)


def _join_metadata(result: Sorted, texts: TextFiles) -> None:
    for table in list(result.tables):
        try:
            if not isinstance(table, Counts) and texts.join(table):
                result.tables.remove(table)
                result.aside.append((table.name, f"It gives the metadata of {len(texts.joined):,} files."))
        except UnreadableError:
            continue  # It is reported when it is read as documents.
    result.tables.append(texts)

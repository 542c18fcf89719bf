"""Full-text search, with one tantivy index for each corpus."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import regex
import tantivy
from tantivy import Occur, Query

from modeling.document import Document

MAX_QUERY_CHARACTERS = 300
BOOSTS = {"title": 2.0, "authors": 2.0}
# Scripts written without spaces are indexed by the character, so a word in them is found as a phrase.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]"
# It is given `_spaced` text. tantivy's own tokenizer for patterns would take five times as long.
ANALYSER = (
    tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.whitespace())
    .filter(tantivy.Filter.lowercase())
    .filter(tantivy.Filter.ascii_fold())
    .build()
)
BEYOND_ASCII = re.compile(r"([^\0-\x7f][^a-z]*)")
CLAUSE = regex.compile(r'(?<!\S)(-?)(?:["“”„«]([^"“”»]*)["“”»]?|(\S+))')
Entry = tuple[Document, str]  # With the excerpt that readers may get of it.


@dataclass(frozen=True)
class Search:
    """What a reader typed: words and "phrases" that must all appear, `OR` between choices, and `-` to exclude."""

    wanted: list[list[list[str]]]  # All of these, any of those, each a run of terms.
    unwanted: list[list[str]]

    @classmethod
    def parse(cls, typed: str) -> "Search":
        search, alternative = cls([], []), False
        for minus, phrase, word in CLAUSE.findall(typed[:MAX_QUERY_CHARACTERS]):
            if word in ("OR", "AND"):
                alternative = word == "OR" and bool(search.wanted)
            elif run := terms(phrase or word):
                if minus:
                    search.unwanted.append(run)
                elif alternative:
                    search.wanted[-1].append(run)
                else:
                    search.wanted.append([run])
                alternative = False
        return search

    def spans(self, text: str, most: int) -> list[tuple[int, int]]:
        """Where the first few wanted words and phrases stand in a text."""
        runs = sorted((run for choices in self.wanted for run in choices), key=len, reverse=True)
        folded = _folded(text)
        edge = rf"(?:(?<!{LETTER})|(?!{LETTER}))"
        pattern = "|".join(r"[^\p{L}\p{N}]*".join(map(regex.escape, run)) for run in runs)
        matches = regex.finditer(f"(?V1){edge}(?:{pattern}){edge}", folded) if runs else ()
        return [match.span() for _, match in zip(range(most), matches, strict=False)]


def terms(text: str) -> list[str]:
    return ANALYSER.analyze(_spaced(text))


@contextmanager
def indexing(entries: Iterable[Entry], folder: Path) -> Iterator[Iterator[Document]]:
    """Yield the documents, to be indexed as they pass.

    The index is written out during whatever the block does after the last of them.
    """
    schema = tantivy.SchemaBuilder()
    schema.add_integer_field("row", indexed=True, fast=True)
    for name in ("title", "authors", "excerpt", "text"):
        schema.add_text_field(name, tokenizer_name="words")
    folder.mkdir(parents=True)
    index = tantivy.Index(schema.build(), str(folder))
    index.register_tokenizer("words", ANALYSER)
    endings: list[Future[None]] = []

    def passing() -> Iterator[Document]:
        writer = index.writer(heap_size=128_000_000, num_threads=1)
        for row, (document, excerpt) in enumerate(entries):
            writer.add_document(_entry(row, document, excerpt))
            yield document
        endings.append(aside.submit(_finish, writer))

    with ThreadPoolExecutor(1) as aside:
        yield passing()
    endings[0].result()


def ranked(folder: Path, search: Search, fields: list[str], rows: int, most: int) -> tuple[np.ndarray, int]:
    """The best matches among the first `rows` documents, and how many match in all."""
    if not search.wanted:
        return np.empty(0, int), 0
    index = _open(folder)
    searcher = index.searcher()

    def anywhere(runs: list[list[str]]) -> Query:
        def within(field: str, run: list[str]) -> Query:
            if len(run) == 1:
                return Query.term_query(index.schema, field, run[0])
            return Query.phrase_query(index.schema, field, list(run))

        options = [Query.boost_query(within(field, run), BOOSTS.get(field, 1.0)) for field in fields for run in runs]
        return Query.boolean_query([(Occur.Should, option) for option in options])

    clauses = [(Occur.Must, anywhere(choices)) for choices in search.wanted]
    clauses += [(Occur.MustNot, anywhere([run])) for run in search.unwanted]
    if searcher.num_docs > rows:  # Documents added since the fit was made.
        later = Query.range_query(index.schema, "row", tantivy.FieldType.Integer, rows, searcher.num_docs)
        clauses.append((Occur.MustNot, later))
    found = searcher.search(Query.boolean_query(clauses), max(1, min(most, rows)))
    return np.array(searcher.fast_field_values("row", [address for _, address in found.hits]), int), found.count  # type: ignore[attr-defined]


@lru_cache(maxsize=16)
def _open(folder: Path) -> tantivy.Index:
    index = tantivy.Index.open(str(folder))
    index.config_reader("manual")  # It never changes, so nothing need watch it.
    return index


def _entry(row: int, document: Document, excerpt: str) -> tantivy.Document:
    entry = tantivy.Document()
    entry.add_integer("row", row)
    entry.add_text("title", _spaced(document.title))
    entry.add_text("authors", _spaced(" ".join(document.authors)))
    entry.add_text("excerpt", _spaced(excerpt.removesuffix("…")))
    entry.add_text("text", _spaced(document.text or " ".join(document.counts or ())))
    return entry


def _finish(writer: tantivy.IndexWriter) -> None:
    writer.commit()
    writer.wait_merging_threads()


class _Spacing(dict[int, str]):
    """A table for `str.translate`, filled as characters are met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        alone, within = (regex.match(pattern, character, regex.V1) for pattern in (f"[{UNSPACED}]", LETTER))
        return self.setdefault(code, f" {character} " if alone else character if within else " ")


_SPACING = _Spacing()


def _spaced(text: str) -> str:
    """The terms of a text, with only spaces between. Its ASCII goes apart, since that translates far sooner."""
    if text.isascii():
        return text.translate(_SPACING)
    return "".join([part.translate(_SPACING) for part in BEYOND_ASCII.split(unicodedata.normalize("NFC", text))])


def _folded(text: str) -> str:
    """The text as the index spells it, where that leaves every character in its place."""
    if text.isascii():
        return text.lower()
    spellings = {ord(letter): terms(letter) for letter in set(text)}
    return text.translate({code: found[0] for code, found in spellings.items() if found and len(found[0]) == 1})

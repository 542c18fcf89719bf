"""The files that lie beside a model in any layout: its vocabulary, counts and titles."""

import csv
from collections import Counter
from dataclasses import replace

from modeling.document import Document
from modeling.errors import ModelingError
from modeling.exchange.matrices import read_array
from modeling.exchange.model import Model
from modeling.exchange.pile import Pile
from modeling.readers import File
from modeling.readers.formats.counts import lines_of, read_vocabulary
from modeling.readers.sorting import matrix_reader
from modeling.readers.table import UnreadableError
from modeling.readers.values import one_line
from modeling.text import given

VOCABULARY = r"(.*[._-])?vocab(ulary)?([._-].*)?", r"(.*[._-])?(dict(ionary)?|terms|words|wordids|tokens)(\.\w+)?"


def take_vocabulary(pile: Pile) -> list[str] | None:
    if not (file := pile.take("the vocabulary", *map(pile.named, VOCABULARY))):
        return None
    if file.suffix == ".npy":
        return [
            word.decode(errors="replace") if isinstance(word, bytes) else str(word) for word in read_array(file).flat
        ]
    if file.suffix != ".csv":
        return read_vocabulary(file)
    words = [cells[-1] for cells in csv.reader(lines_of(file)) if cells]
    return words[1:] if words and words[0].lower() in ("0", "x", "word", "term", "vocab", "vocabulary") else words


def add_vocabulary(pile: Pile, model: Model) -> None:
    words, listed = model.topic_word.shape[1], model.vocabulary or take_vocabulary(pile)
    if listed is None:  # It may go by any name, as long as it is a list of single words.
        lists = [file for file in pile.named(r".*\.(txt|dat)")[:10] if b" " not in file.head()]
        file = pile.take("the vocabulary", [file for file in lists if len(lines_of(file)) == words])
        listed = read_vocabulary(file) if file else None
    if listed is None:
        model.remarks.append("It came without a vocabulary, so each word is shown by its number, from word0.")
        listed = [f"word{number}" for number in range(words)]
    if len(listed) < words or (len(listed) > words and not model.spare_words):
        raise ModelingError(
            f"The topics have {words:,} words, but the vocabulary lists {len(listed):,}. "
            "Give the vocabulary that the model was fitted with, one word a line."
        )
    seen: Counter[str] = Counter()
    model.vocabulary = []
    for number, word in enumerate(listed[:words]):
        seen[word := one_line(word) or f"word{number}"] += 1
        model.vocabulary.append(word if seen[word] == 1 else f"{word} ({seen[word]})")


def add_counts(pile: Pile, model: Model) -> None:
    shape = len(model.doc_topic), model.topic_word.shape[1]
    readers = {file: reader for file in pile.files if not file.problem and (reader := matrix_reader(file))}
    name = "The table of counts"
    if model.counts is None and (file := pile.take("the word counts", list(readers))):
        try:
            model.counts, name = readers[file](file, pile.limits), file.name
        except UnreadableError as error:
            raise ModelingError(f"{file.name}: {error}") from error
    if (counts := model.counts) is None:
        return
    if counts.shape[0] != shape[0] or counts.indices.max(initial=0) >= shape[1]:
        raise ModelingError(
            f"{name} has {counts.shape[0]:,} documents and {counts.shape[1]:,} words, but the model has "
            f"{shape[0]:,} and {shape[1]:,}. Give the counts that it was fitted to."
        )
    counts.resize(shape)
    model.counts = given.counts(counts)


def add_titles(pile: Pile, model: Model) -> None:
    if not (file := pile.take("the titles", pile.named(r"(.*[._-])?(dmap|titles)(\.(dat|txt))?"))):
        return
    if not any(document.title or document.passage for document in model.documents):
        add_lines(model, file, "title")


def add_lines(model: Model, file: File, field: str) -> None:
    """Give each document one line of a file, as its title or its text."""
    lines, rows = lines_of(file), len(model.doc_topic)
    if len(lines) < rows or any(lines[rows:]):
        raise ModelingError(
            f"{file.name} has {len(lines):,} lines, but the model has {rows:,} documents. "
            f"Give one {field} a line, in the model's order."
        )
    documents = model.documents or [Document("")] * rows
    model.documents = [replace(each, **{field: line}) for each, line in zip(documents, lines, strict=False)]  # type: ignore[arg-type]

"""Word counts without text: what the LDA-C, UCI, Matrix Market and DTM readers share."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from modeling.readers.decoding import read_text
from modeling.readers.files import File
from modeling.readers.limits import Limits
from modeling.readers.table import COUNTS, Row, Table, UnreadableError
from modeling.readers.values import storable

MatrixReader = Callable[[File, Limits], sparse.csr_array]


@dataclass
class Companions:
    """The files that go with a matrix of counts."""

    vocabulary: File | None = None
    titles: File | None = None
    columns: dict[str, list[str]] = field(default_factory=dict)


class Counts(Table):
    def __init__(self, file: File, limits: Limits, matrix: sparse.csr_array, companions: Companions) -> None:
        super().__init__(file, limits)
        self.matrix, self.columns = matrix, dict(companions.columns)
        highest = int(matrix.indices.max(initial=-1)) + 1
        self.vocabulary = read_vocabulary(companions.vocabulary) if companions.vocabulary else None
        if self.vocabulary is not None and len(self.vocabulary) < highest:
            raise UnreadableError(
                f"It uses {highest:,} words, but its vocabulary lists {len(self.vocabulary):,}. "
                "Give the vocabulary that was saved with it."
            )
        if companions.titles:
            self.columns["title"] = _listed(companions.titles)
        for name, values in self.columns.items():
            if len(values) != matrix.shape[0]:
                raise UnreadableError(
                    f"It has {matrix.shape[0]:,} documents, but there is a {name} for {len(values):,}. "
                    "Give the files that were saved together."
                )

    def rows(self) -> Iterator[Row]:
        bounds = self.matrix.indptr.tolist()
        word = self.vocabulary.__getitem__ if self.vocabulary else "word{}".format
        for row in range(self.matrix.shape[0]):
            self.done, span = row / self.matrix.shape[0], slice(bounds[row], bounds[row + 1])
            words, times = list(map(word, self.matrix.indices[span].tolist())), self.matrix.data[span].tolist()
            counts = dict(zip(words, times, strict=True))
            if len(counts) < len(words):  # The vocabulary lists some word twice.
                counts = dict.fromkeys(words, 0)
                for name, count in zip(words, times, strict=True):
                    counts[name] += count
            cells = {name: values[row] for name, values in self.columns.items()}
            yield Row(self.name, row + 1, {COUNTS: " ".join(list(counts)[:50]), **cells}, "", counts)


def count_matrix(rows: np.ndarray, words: np.ndarray, values: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """From triples whose ids start at 0."""
    if not (np.isfinite(values) & (values >= 0) & (values < 2**31) & (values == np.rint(values))).all():
        raise UnreadableError("Its values are not whole counts: they may be tf-idf weights. Export the raw counts.")
    if len(rows) and not (0 <= rows.min() <= rows.max() < shape[0] and 0 <= words.min() <= words.max() < shape[1]):
        raise UnreadableError("It has a document or word number outside the range that it declares. Export it again.")
    matrix = sparse.csr_array((values.astype(np.int32), (rows.astype(np.int64), words.astype(np.int64))), shape=shape)
    matrix.eliminate_zeros()
    return matrix


def read_vocabulary(file: File) -> list[str]:
    """One word a line, or gensim's text dictionary of `id TAB word TAB frequency`."""
    lines = _listed(file)
    entries = (
        [re.fullmatch(r"(\d+)\t([^\t]*)(?:\t\d+)?", line) for line in lines[lines[0].isdigit() :]] if lines else []
    )
    if entries and all(entries):
        by_id = {int(entry[1]): entry[2] for entry in entries if entry}
        return [by_id.get(number) or f"word{number}" for number in range(min(max(by_id) + 1, 10 * len(by_id)))]
    return [line.split("\t")[0] or f"word{number}" for number, line in enumerate(lines)]


def lines_of(file: File) -> list[str]:
    return [line.strip() for line in storable(read_text(file.path)).removesuffix("\n").split("\n")]


def _listed(file: File) -> list[str]:
    """Its lines, without any blank ones at the end."""
    lines = lines_of(file)
    while lines and not lines[-1]:
        lines.pop()
    return lines
